"""The directives that region marks stand for."""

from collections.abc import Iterable

from sphinx_dynamo.links.sources import all_uses
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.regions.marks import region_uses


def marks_among(uses: Iterable[Use]) -> list[Use]:
    """The region marks, in order. One in a file that several pages include counts once."""
    marks = {use.place: use for use in uses if use.name == "mark"}
    return [marks[place] for place in sorted(marks)]


@stored
def view_uses(docs: Docs) -> list[Use]:
    """Every directive and role, and the directive that each region stands for."""
    uses = all_uses(docs)
    marks = marks_among(uses)
    return [use for use in uses if use.name != "mark"] + (region_uses(marks) if marks else [])
