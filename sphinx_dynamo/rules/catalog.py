"""Faults in recipe catalogs, and in the directives that show them."""

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.links.data_files import with_link_findings
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import ERROR, Finding
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.regions.uses import view_uses
from sphinx_dynamo.rules.registry import Result, declare, whole_project
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.catalog.checks.claims import check_claims
lazy from sphinx_dynamo.catalog.checks.entries import check_catalogs
lazy from sphinx_dynamo.catalog.format.paths import catalog_paths

declare(
    "catalog-invalid",
    ERROR,
    "A catalog, or a use of one, that breaks the format.",
    example="`index.yaml` lists a recipe that has no file.",
    fix="Correct the line that the finding names.",
)
declare(
    "catalog-drift",
    ERROR,
    "The catalog contradicts the file that a recipe deploys.",
    example="A recipe says `count: 4`, and its manifest asks for 16 GPUs.",
    fix="Correct whichever of the two is wrong.",
)


@whole_project
def catalogs(docs: Docs) -> list[Result]:
    uses = [use for use in view_uses(docs) if "recipe" in use.name]
    if not (uses or has_catalog(docs.project)):
        return []
    findings = check_catalogs(docs.project, uses)
    counts = [result for result in check_claims(docs.project) if not isinstance(result, Finding)]
    return [*with_link_findings(docs, findings, links_in_catalogs(docs)), *counts]


def links_in_catalogs(docs: Docs) -> list[tuple[Origin, Link]]:
    found = catalog_paths(docs.project) if has_catalog(docs.project) else []
    return [(Origin(file), link) for file, link in found]
