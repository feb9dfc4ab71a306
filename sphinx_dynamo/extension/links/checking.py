"""Judges the whole site on every build, so that an incremental one says what a clean one would."""

from functools import partial

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.data import check_data
from sphinx_dynamo.engine.formats import advice, count_of, one_line
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.rules import check_site
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.extension.configuration import UPDATE_BASELINE
from sphinx_dynamo.extension.links.built_site import BuiltSite, built_site
from sphinx_dynamo.extension.links.conditions import links_into_omitted_content
from sphinx_dynamo.extension.links.destinations import destination_of
from sphinx_dynamo.extension.links.duplicate_warnings import DuplicateWarningFilter
from sphinx_dynamo.extension.links.late_output import LateOutput
from sphinx_dynamo.extension.links.publishing import refusals
from sphinx_dynamo.extension.links.redirect_pages import write_redirect_pages
from sphinx_dynamo.extension.links.rewriting import RewriteLinks
from sphinx_dynamo.extension.state import Destination
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, Finding, InputError, UsageError
from sphinx_dynamo.model.settings import setting_place
from sphinx_dynamo.sites.published import merge_base
from sphinx_dynamo.sites.sphinx.sources import own_folder

logger = logging.getLogger(__name__)


def _survey(site: BuiltSite) -> Survey:
    return site.once("survey", lambda: Survey(site.project, [site]))


def _resolve_links(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Returns the pages to write again because a link of theirs leads somewhere new."""
    site, changed = built_site(app), []
    survey = _survey(site)
    for reading in survey.site_readings(site):
        page = reading.origin.page
        record, docname = site.record(page), site.pages()[page]
        record.destinations = [
            destination_of(site, *resolved) for resolved in survey.resolved(reading)
        ]
        _note_copies(env, docname, record.destinations)
        if record.written.get(str(app.outdir)) != record.destinations:
            record.written[str(app.outdir)] = record.destinations
            changed.append(docname)
    _break_cycles(site)
    return changed


def _break_cycles(site: BuiltSite) -> None:
    """Sphinx would recurse through a cycle of toctrees until it crashed."""
    for _, cycle in _survey(site).standing(site).cycles():
        parent, child = (site.pages()[page] for page in cycle[-2:])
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
        site.project.close()


def _findings(site: BuiltSite) -> list[Finding]:
    survey, findings, base = _survey(site), [], None
    try:
        base = merge_base(site.project, site.settings.since)
    except UsageError as error:
        place = setting_place("since", site.tree, site.conf_path)
        findings.append(place.finding("setting-invalid", str(error), "since"))
    findings += check_site(survey, site, base)
    findings += links_into_omitted_content(survey, site)
    findings += refusals(
        (*resolved, destination)
        for reading in survey.site_readings(site)
        for resolved, destination in zip(
            survey.resolved(reading), site.record(reading.origin.page).destinations, strict=False
        )
    )
    uses = [use for reading in survey.site_readings(site) for use in survey.report(reading).uses]
    findings += check_data(survey, uses)
    return levelled(findings + site.project.setting_problems, site.settings)


def _new_findings(site: BuiltSite, findings: list[Finding]) -> list[Finding]:
    project, path = site.project, site.settings.baseline
    try:
        entries = baseline.current_entries(project, path)
    except InputError as error:
        return findings + levelled(error.findings, site.settings)
    if site.app.config[UPDATE_BASELINE]:
        build = paths.join(own_folder(site, site.conf), "conf.py")
        kept = [entry for entry in entries if entry.build != build]
        added = baseline.entries_for(baseline.subtract(findings, kept)[0], build)
        baseline.write_baseline(project.tree, path, entries := kept + added)
        logger.info("recorded %s in %s", count_of(len(added), "finding"), path)
    new, stale = baseline.subtract(findings, entries)
    mended = [entry for entry in stale if site.page_at(entry.path)]
    for finding in baseline.stale_findings(project.tree, path, mended):
        logger.info("%s", one_line(f"{path}:{finding.line}: {finding.message}"))
    return new


def _log(site: BuiltSite, finding: Finding) -> None:
    message = "; ".join(filter(None, (finding.message, advice(finding))))
    file = one_line(site.project.tree.absolute(finding.path))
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
