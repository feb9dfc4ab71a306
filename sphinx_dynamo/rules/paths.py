"""What code says about the repository: paths in commands, docs URLs and line numbers."""

from collections.abc import Iterator

from sphinx_dynamo.links.line_drift import drift_finding
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.source_urls import links_in_source_files
from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.links.stale_paths import StalePath, stale_paths
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, WARNING, Edit, Finding
from sphinx_dynamo.regions.lines import is_generated
from sphinx_dynamo.rules.registry import declare, each_source, whole_project
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_commit
from sphinx_dynamo.workspace.history import head
from sphinx_dynamo.workspace.line_history import commits_after

PATH_MOVED = declare(
    "path-moved",
    ERROR,
    "A path in code, which git shows was moved. A warning if that was before `since`.",
    example="`sh examples/run.sh` after `git mv examples demos`.",
    fix="Run `sphinx-dynamo check --fix`. Next time, move with `sphinx-dynamo mv`.",
    is_occasional=True,
)
PATH_MISSING = declare(
    "path-missing",
    ERROR,
    "A path in code, which git shows was deleted. A warning if that was before `since`.",
    example="`sh examples/run.sh` after `git rm examples/run.sh`.",
    fix="Correct the command, or put an `ignore` comment before it.",
    is_occasional=True,
)


@each_source
def paths_in_code(docs: Docs, source: ResolvedSource) -> Iterator[Finding]:
    project = docs.project
    for excerpt in source.content.excerpts:
        for stale in stale_paths(project, excerpt.file, excerpt.dialect):
            line, document = stale.place.line, project.document(excerpt.file, excerpt.dialect)
            if excerpt.holds(line) and not is_generated(document, line):
                is_recent = _is_recent(docs, excerpt.file, stale.commit)
                yield _finding(stale)._replace(level="" if is_recent else WARNING)


@each_source
def drifted_lines(docs: Docs, source: ResolvedSource) -> Iterator[Finding]:
    for resolved in source.links:
        if "#L" in resolved.link.target and (finding := drift_finding(docs.project, resolved)):
            yield finding


@whole_project
def urls_in_source_files(docs: Docs) -> Iterator[Finding]:
    """An error if the URL was written, or its page went, after `since`; otherwise a warning."""
    resolver, history, hosting = Resolver(docs), docs.project.history, docs.project.hosting
    for origin, link in links_in_source_files(docs):
        if finding := resolver.resolve(link, origin).finding:
            prefix = hosting and hosting.own_prefix(link.target)
            page = link.target.removeprefix(prefix or "").partition("#")[0]
            commit = None if docs.project.tree.is_listed(page) else history.deleting_commit(page)
            base = _base(docs, origin.file) or head(history.tree)[0]
            is_new = link.target.encode() not in history.blob(base, origin.file)
            is_recent = is_new or (commit is not None and _is_recent(docs, origin.file, commit))
            yield finding if is_recent else finding._replace(level=WARNING)


def _finding(stale: StalePath) -> Finding:
    place, written, move = stale.place, stale.written, stale.move
    subject = written if paths.join("", written) == stale.path else f"{written} ({stale.path})"
    if move is None:
        when = f"in {stale.commit[:7]}" if stale.commit else "(not committed yet)"
        finding = place.finding(PATH_MISSING, f"{subject} was deleted {when}", written)
    else:
        verb = "moved" if stale.is_certain else "probably moved"
        message = f"{subject} {verb} to {move.path or 'the root'} {move.when}"
        finding = place.finding(PATH_MOVED, message, written, stale.fix)
    edits = (Edit(*place, written, stale.fix),) if stale.fix else ()
    finding = finding._replace(end=place.after(written))
    return (
        finding._replace(edits=edits) if stale.is_certain else finding._replace(unsafe_edits=edits)
    )


def _is_recent(docs: Docs, file: str, commit: str) -> bool:
    """Whether a commit came after `since`. Older faults only warn, so upgrades break no build."""
    if not commit:
        return True
    base = _base(docs, file)
    return base is not None and commit in commits_after(docs.project.disk, base)


def _base(docs: Docs, file: str) -> str | None:
    sites = (site for site in docs.sites if paths.is_under(file, site.root))
    return base_commit(docs, next(sites, docs.host))
