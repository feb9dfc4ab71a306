"""Generated regions that differ from their data, or whose marks are amiss."""

from sphinx_dynamo.links.sources import all_uses
from sphinx_dynamo.model.finding import ERROR, Finding, Unchecked
from sphinx_dynamo.regions.uses import marks_among
from sphinx_dynamo.rules.registry import declare, whole_project
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.regions.generate import check_regions
lazy from sphinx_dynamo.regions.links import link_speller

declare(
    "generated-stale",
    ERROR,
    "A generated region that differs from its data.",
    example="A matrix gained a row, and the README's copy lacks it.",
    fix="Run `sphinx-dynamo generate`.",
)
declare(
    "generated-invalid",
    ERROR,
    "A region mark that is unclosed or not understood.",
    example="An opening mark with no `<!-- /sphinx-dynamo -->` after it.",
    fix="Correct the mark.",
)


@whole_project
def regions(docs: Docs) -> list[Finding | Unchecked]:
    marks = marks_among(all_uses(docs))
    return check_regions(docs.project, marks, link_speller(docs)) if marks else []
