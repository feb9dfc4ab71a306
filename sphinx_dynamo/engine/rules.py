"""Runs the rules: for one site, as a build does, or for the whole repository."""

from collections.abc import Iterator

from sphinx_dynamo.engine.data import check_data
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.prefetch import head_start
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.links.symlinks import check_symlinks
from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.model.finding import Finding, restore_findings
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.rules.redirects import RedirectCheck, unreadable_definitions
from sphinx_dynamo.sites.published import lost_since, merge_base, unknown_past
from sphinx_dynamo.sites.site import Origin, Site


def check_site(survey: Survey, site: Site, base: str | None) -> list[Finding]:
    """Links, navigation and redirects. The pages of the commit `base` must still answer."""
    findings = [
        f for reading in survey.site_readings(site) for f in survey.report(reading).findings
    ]
    findings += survey.standing(site).findings()

    def check_definition() -> list[Finding]:
        return list(_check_definition(survey, site, base))

    if site.is_built:
        return findings + check_definition()
    return findings + restore_findings(
        site.stored(f"definition:{base}:{survey.is_fixing}", check_definition)
    )


def _check_definition(survey: Survey, site: Site, base: str | None) -> Iterator[Finding]:
    yield from site.problems()
    for file, link in site.definition_links():
        outcome = survey.resolver.resolve(link, Origin(file, "", site))
        # Fern reports a missing asset itself, but cannot say where it went.
        if outcome.finding and (link.kind != LinkKind.PATH or outcome.finding.edits):
            yield outcome.finding
    if (site.redirects.is_known or survey.is_fixing) and not unreadable_definitions(site):
        found = RedirectCheck(site, lost_since(site, base), site.project.history.trace).findings()
        if site.redirects.is_known:
            yield from (*found, *unknown_past(site, base))
        else:  # only a build can judge them, but a move needs its redirect as it does in `mv`
            yield from (finding for finding in found if finding.edits)
    yield from check_symlinks(survey.resolver, filter(site.would_be_page, site.tree.symlinks))


def check_repository(survey: Survey, since: str | None) -> Iterator[tuple[Settings, list[Finding]]]:
    """Every finding that counts, grouped by the settings that govern it."""
    project = survey.project
    bases = {site: merge_base(project, since or site.settings.since) for site in survey.sites}
    head_start(survey, bases)
    on_sites: set[Finding] = set()
    for site, base in bases.items():
        found = check_site(survey, site, base)
        on_sites.update(found)
        yield site.settings, [] if site.is_left_to_build else levelled(found, site.settings)
    findings = [f for reading in survey.other_readings() for f in survey.report(reading).findings]
    findings += survey.dangling_symlinks()
    findings += check_data(survey, survey.uses())
    yield project.settings, levelled(set(findings) - on_sites, project.settings)
