"""Faults in support matrices, and in the directives that show them."""

from sphinx_dynamo.links.data_files import with_link_findings
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, Use
from sphinx_dynamo.model.finding import ERROR
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.regions.uses import view_uses
from sphinx_dynamo.rules.registry import Result, declare, whole_project
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.matrix.checks import check_matrices
lazy from sphinx_dynamo.matrix.links import matrix_links

declare(
    "matrix-invalid",
    ERROR,
    "A matrix, or a use of one, that breaks the format.",
    example="A cell says `yse`, or names a column that the matrix lacks.",
    fix="Correct the line that the finding names.",
)
declare(
    "matrix-drift",
    ERROR,
    "A matrix whose rows differ from its `rows_from`.",
    example="The registry gained a model, and nothing gives that model's cells.",
    fix="Run `check --fix` to add the row as unknown, then fill it in. Remove a row that is gone.",
)


@whole_project
def matrices(docs: Docs) -> list[Result]:
    if not (uses := _matrix_uses(docs)):
        return []
    return with_link_findings(docs, check_matrices(docs.project, uses), links_in_matrices(docs))


def links_in_matrices(docs: Docs) -> list[tuple[Origin, Link]]:
    """Each is read by the rules of the site that holds its file, or else of one that shows it."""
    uses = _matrix_uses(docs)
    showing = [site for site in docs.sites if any(use.site == site.root for use in uses)]

    def site_of(file: str) -> SiteIndex | None:
        holding = [site for site in docs.sites if paths.is_under(file, site.root)]
        return next(iter(holding or showing), None)

    found = matrix_links(docs.project, uses) if uses else []
    return [(Origin(file, "", site_of(file)), link) for file, link in found]


def _matrix_uses(docs: Docs) -> list[Use]:
    return [use for use in view_uses(docs) if use.name in ("support-matrix", "role:support")]
