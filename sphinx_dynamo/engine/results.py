"""Runs the registered checks, and keeps each one's results for as long as they hold."""

from typing import NamedTuple

from sphinx_dynamo.engine.policy import apply_settings
from sphinx_dynamo.model.finding import Finding, Unchecked, Verified
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.site_index import Adapter, Source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.engine.ignores import unused_ignores, without_commented
lazy from sphinx_dynamo.links.sources import other_sources, resolve_source, site_sources
lazy from sphinx_dynamo.rules.registry import Result, registry


class Results(NamedTuple):
    """All that the rules say about a repository, before any baseline is applied."""

    findings: dict[str, list[Finding]]
    """By the path of the baseline that may excuse them."""
    unchecked: list[Unchecked]
    verified: list[Verified]
    empty_sites: list[str]
    """The configuration file of each site in which no page was found."""


@stored
def all_results(docs: Docs) -> Results:
    """A site's findings get the levels of its own settings. A file that two sites show is
    reported by the first."""
    empty = [site.config_file for site in docs.sites if not site_sources(docs, site.adapter)]
    results, seen = Results({}, [], [], empty), set[tuple[object, ...]]()
    unsilenced: list[Finding] = []

    def add(found: list[Result], settings: Settings, counts: bool = True) -> None:
        findings = [f for f in found if isinstance(f, Finding) and f[:4] not in seen]
        seen.update(finding[:4] for finding in findings)
        own = results.findings.setdefault(settings.baseline, [])
        own += apply_settings(without_commented(docs, findings), settings) if counts else []
        unsilenced.extend(findings)
        results.unchecked.extend(result for result in found if isinstance(result, Unchecked))
        results.verified.extend(result for result in found if isinstance(result, Verified))

    for site in docs.sites:
        add(site_results(docs, site.adapter), site.settings, counts=not site.unknown.policy)
    add(_other_results(docs) + project_results(docs), docs.project.settings)
    if not any(site.unknown.policy for site in docs.sites):
        unused = list(unused_ignores(docs, unsilenced, results.unchecked))
        own = results.findings[docs.project.settings.baseline]
        own += apply_settings(unused, docs.project.settings)
    return results._replace(
        unchecked=sorted(set(results.unchecked), key=lambda each: (each.place, each))
    )


@stored
def site_results(docs: Docs, adapter: Adapter) -> list[Result]:
    """The results for one site and for its pages."""
    found = [r for source in site_sources(docs, adapter) for r in source_results(docs, source)]
    return found + [r for name in registry().site_checks for r in _site_check(docs, adapter, name)]


def project_results(docs: Docs) -> list[Result]:
    """The results of the checks that run once, such as those of catalogs."""
    return [result for name in registry().project_checks for result in _project_check(docs, name)]


@stored
def source_results(docs: Docs, source: Source) -> list[Result]:
    resolved = resolve_source(docs, source)
    return [result for check in registry().source_checks for result in check(docs, resolved)]


@stored
def _other_results(docs: Docs) -> list[Result]:
    found = [result for source in other_sources(docs) for result in source_results(docs, source)]
    return found + site_results(docs, docs.host.adapter)


@stored
def _site_check(docs: Docs, adapter: Adapter, name: str) -> list[Result]:
    return list(registry().site_checks[name](docs, adapter.site_index()))


@stored
def _project_check(docs: Docs, name: str) -> list[Result]:
    return list(registry().project_checks[name](docs))
