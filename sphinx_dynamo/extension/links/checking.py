"""Judges the whole site on every build, so that an incremental one says what a clean one would."""

from functools import partial

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.formats import advice, one_line
from sphinx_dynamo.engine.ignores import without_commented
from sphinx_dynamo.engine.policy import apply_settings
from sphinx_dynamo.engine.results import project_results, site_results
from sphinx_dynamo.extension.configuration import UPDATE_BASELINE
from sphinx_dynamo.extension.garbage_collection import collector_paused
from sphinx_dynamo.extension.links.built_site import BuiltSite, built_site
from sphinx_dynamo.extension.links.conditions import links_into_omitted_content
from sphinx_dynamo.extension.links.destinations import destination_of
from sphinx_dynamo.extension.links.duplicate_warnings import DuplicateWarningFilter
from sphinx_dynamo.extension.links.late_output import LateOutput
from sphinx_dynamo.extension.links.publishing import refusals
from sphinx_dynamo.extension.links.redirect_pages import write_redirect_pages
from sphinx_dynamo.extension.links.rewriting import RewriteLinks
from sphinx_dynamo.extension.state import Destination, builds
from sphinx_dynamo.links.reachability import site_graph
from sphinx_dynamo.links.sources import resolve_source, site_sources
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, Finding, InputError
from sphinx_dynamo.model.spelling import count_of

logger = logging.getLogger(__name__)


@collector_paused()
def _resolve_links(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Returns the pages to write again because a link of theirs leads somewhere new."""
    site, changed = built_site(app), []
    for source in site_sources(site.docs, site):
        record, docname = site.record(source.page), site.pages[source.page]
        links = resolve_source(site.docs, source).links
        record.destinations = [destination_of(site, *resolved) for resolved in links]
        _note_copies(env, docname, record.destinations)
        if record.written.get(str(app.outdir)) != record.destinations:
            changed.append(docname)
        record.written[str(app.outdir)] = record.destinations
    _break_cycles(site)
    return changed


def _break_cycles(site: BuiltSite) -> None:
    """Sphinx would recurse through a cycle of toctrees until it crashed."""
    for _, cycle in site_graph(site.docs, site).cycles():
        parent, child = (site.pages[page] for page in cycle[-2:])
        if child in (listed := site.env.toctree_includes.get(parent, [])):
            listed.remove(child)
            site.env.reread_always.add(parent)


def _note_copies(env: BuildEnvironment, docname: str, new: list[Destination | None]) -> None:
    """With the dependency, a changed or deleted file has its page read and written again."""
    for kind, target, *_ in filter(None, new):
        if kind in ("download", "image"):
            (env.dlfiles if kind == "download" else env.images).add_file(docname, target)
            env.note_dependency(env.srcdir / target, docname=docname)


def _write_redirects(app: Sphinx, exception: Exception | None) -> None:
    if exception is None:
        write_redirect_pages(built_site(app))


@collector_paused()
def _finish(late: LateOutput, app: Sphinx, exception: Exception | None) -> None:
    site = built_site(app)
    try:
        if exception is None:
            found = [finding for finding in _findings(site) if not late.answers(site, finding)]
            findings = _new_findings(site, found)
            for finding in findings:
                _log(site, finding)
            if any(finding.level == ERROR for finding in findings):
                app.statuscode = 1
    finally:
        builds[app.env].finish()
        site.cache.clear()


def _findings(site: BuiltSite) -> list[Finding]:
    docs = site.docs
    results = site_results(docs, site) + project_results(docs)
    findings = [result for result in results if isinstance(result, Finding)]
    findings += links_into_omitted_content(site)
    findings += refusals(
        (*resolved, destination)
        for source in site_sources(docs, site)
        for resolved, destination in zip(
            resolve_source(docs, source).links, site.record(source.page).destinations, strict=False
        )
    )
    return apply_settings(
        without_commented(docs, findings) + builds[site.env].problems, site.site_index().settings
    )


def _new_findings(site: BuiltSite, findings: list[Finding]) -> list[Finding]:
    project, path = site.project, site.project.settings.baseline
    try:
        entries = baseline.current_entries(project, path)
    except InputError as error:
        return findings + apply_settings(error.findings, site.project.settings)
    if site.app.config[UPDATE_BASELINE]:
        build = paths.join(site.sources.own_folder, "conf.py")
        kept = [entry for entry in entries if entry.build != build]
        added = baseline.entries_for(baseline.subtract(findings, kept, site.docs)[0], build)
        baseline.write_baseline(project.disk, path, entries := kept + added)
        logger.info("recorded %s in %s", count_of(len(added), "finding"), path)
    new, stale = baseline.subtract(findings, entries, site.docs)
    mended = [entry for entry in stale if site.site_index().page_at(entry.path)]
    for finding in baseline.stale_findings(project.disk, path, mended):
        logger.info("%s", one_line(f"{path}:{finding.line}: {finding.message}"))
    return new


def _log(site: BuiltSite, finding: Finding) -> None:
    message = "; ".join(filter(None, (finding.message, advice(finding))))
    file = one_line(site.project.disk.absolute(finding.path))
    log = logger.error if finding.level == ERROR else logger.warning
    log(
        "%s",
        one_line(message),
        type="dynamo",
        subtype=finding.rule,
        location=f"{file}:{finding.line}:{finding.column}",
    )


def setup_checking(app: Sphinx) -> None:
    DuplicateWarningFilter(app).install()
    app.add_post_transform(RewriteLinks)
    app.connect("env-updated", _resolve_links, priority=900)
    late = LateOutput()
    app.connect("html-page-context", late.note_page)
    app.connect("build-finished", _write_redirects, priority=400)  # rediraffe looks for our pages
    app.connect("build-finished", partial(_finish, late), priority=1000)
