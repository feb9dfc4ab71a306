"""The rules for catalogs, matrices and generated regions, and the links written in their YAML.

Their modules load slowly, so each is imported only once something is known to use it.
"""

from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind, Use
from sphinx_dynamo.model.finding import Finding, restore_findings
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Origin, Site
lazy from sphinx_dynamo.catalog.checks.entries import check_catalogs
lazy from sphinx_dynamo.catalog.format.paths import catalog_paths
lazy from sphinx_dynamo.engine.region_links import link_speller
lazy from sphinx_dynamo.matrix.checks import check_matrices
lazy from sphinx_dynamo.matrix.links import matrix_links
lazy from sphinx_dynamo.regions.generate import check_regions
lazy from sphinx_dynamo.regions.marks import region_uses

_MATRIX_USES = ("support-matrix", "role:support", "recipe-matrix")


def with_regions(uses: Sequence[Use]) -> list[Use]:
    """Directives and roles, and the directive that each region mark stands for."""
    marks = marks_among(uses)
    others = [use for use in uses if use.name != "mark"]
    if not marks:
        return others
    return others + region_uses(marks)


def marks_among(uses: Sequence[Use]) -> list[Use]:
    return [
        use for _, use in sorted({use.place: use for use in uses if use.name == "mark"}.items())
    ]


def data_links(survey: Survey, uses: Sequence[Use]) -> Iterator[tuple[Origin, Link]]:
    project = survey.project
    if any(use.name in _MATRIX_USES or use.name.startswith("recipe") for use in uses):
        shown_on = {use.site for use in uses if use.name in _MATRIX_USES}
        for file, link in matrix_links(project, uses):
            yield Origin(file, "", _site_for(survey.sites, file, shown_on)), link
    if has_catalog(project):
        yield from ((Origin(file), link) for file, link in catalog_paths(project))


def _site_for(sites: Sequence[Site], file: str, shown_on: set[str | None]) -> Site | None:
    holders = [site for site in sites if paths.is_under(file, site.root)]
    return next(iter(holders or [site for site in sites if site.root in shown_on]), None)


def check_data(survey: Survey, written: Sequence[Use]) -> list[Finding]:
    def check() -> list[Finding]:
        uses = with_regions(written)
        findings = _check_formats(survey.project, uses)
        lines = {(finding.path, finding.line): n for n, finding in enumerate(findings)}
        for origin, link in data_links(survey, uses):
            if link.kind != LinkKind.PATH:
                findings += filter(None, [survey.resolver.resolve(link, origin).finding])
            elif (number := lines.get((origin.file, link.line))) is not None:
                findings[number] = _with_repair(findings[number], survey, link, origin)
        if marks := marks_among(written):
            findings += check_regions(survey.project, marks, link_speller(survey))
        return findings

    if any(site.is_built for site in survey.sites) and any(
        u.name in (*_MATRIX_USES, "mark") for u in written
    ):
        return check()  # their links depend on the build's ids, which the cache does not track
    return restore_findings(survey.project.cache.stored(f"data:{written}", check))


def _check_formats(project: Project, uses: list[Use]) -> list[Finding]:
    findings: list[Finding] = []
    if has_catalog(project) or any("recipe" in use.name for use in uses):
        findings += check_catalogs(project, uses)
    if any(use.name in _MATRIX_USES for use in uses):
        findings += check_matrices(project, uses)
    return findings


def _with_repair(finding: Finding, survey: Survey, link: Link, origin: Origin) -> Finding:
    repair = survey.resolver.resolve(link, origin).finding
    if repair is None or repair.fix is None:
        return finding
    return finding._replace(
        message=f"{finding.message} ({repair.message})", fix=repair.fix, edits=repair.edits
    )
