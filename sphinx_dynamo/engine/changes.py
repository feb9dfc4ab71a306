"""What a change does to readers, from the base commit to the working tree."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sphinx_dynamo.comparison.headings import lost_headings, visit
from sphinx_dynamo.comparison.predecessors import deleted_sites, is_answered, predecessors
from sphinx_dynamo.engine.base_state import compare_findings, data_at, required_base
from sphinx_dynamo.engine.data_summary import Values, summarize_data
from sphinx_dynamo.model.finding import FIX_ONLY, Finding
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.urls import Chain
from sphinx_dynamo.rules.old_urls import redirect_check
from sphinx_dynamo.sites.docs import Docs


class Change(NamedTuple):
    kind: str
    """One or two words, such as `moved` or `lost`."""
    subject: str
    before: str = ""
    after: str = ""
    note: str = ""


class Changes(NamedTuple):
    base: str
    topics: dict[str, list[Change]]
    """By `pages`, `urls`, `headings`, `findings`, `recipes` and `cells`; the gravest first."""


_GRAVEST_FIRST = ("lost", "new error", "new warning", "removed", "gone")


def find_changes(docs: Docs) -> Changes:
    commit, project = required_base(docs), docs.project
    names = ("pages", "urls", "headings", "findings", "recipes", "cells")
    topics: dict[str, list[Change]] = {name: [] for name in names}
    if not project.disk.differing_files(commit):
        return Changes(commit, topics)
    docs = docs._replace(since=docs.since or _shared_base(docs, commit))
    topics["pages"] += _pages(docs, commit)
    for site in docs.sites:
        topics["urls"] += _urls(docs, site)
        topics["headings"] += _headings(docs, site)
    for old in (old for old, heir in deleted_sites(docs, commit) if heir is None):
        base = old.published().address.base
        topics["urls"] += [Change("lost", base + path) for _, path in old.published().paths]
    topics["findings"] += _findings(docs, commit)
    then, now = data_at(project, commit), summarize_data(docs)
    topics["recipes"] += _values(then.recipes, now.recipes, project.history.path_now)
    topics["cells"] += _values(then.matrices, now.matrices, project.history.path_now)
    return Changes(
        commit, {name: sorted(dict.fromkeys(own), key=_order) for name, own in topics.items()}
    )


def _shared_base(docs: Docs, commit: str) -> str | None:
    """The commit, if the sites would not all choose it by themselves."""
    return commit if len({site.settings.since for site in docs.sites}) > 1 else None


def _order(change: Change) -> tuple[int, str]:
    is_grave = change.kind in _GRAVEST_FIRST
    return _GRAVEST_FIRST.index(change.kind) if is_grave else len(_GRAVEST_FIRST), change.kind


def _pages(docs: Docs, commit: str) -> Iterator[Change]:
    olds = [each.site for site in docs.sites for each in predecessors(docs, site.adapter)]
    olds += [old for old, heir in deleted_sites(docs, commit) if heir is None]
    before = dict.fromkeys(page for old in olds for page, _ in old.published().listings)
    now = dict.fromkeys(page for site in docs.sites for page in site.pages)
    at_old_url = {
        listing.page: served.page
        for site in docs.sites
        for each in predecessors(docs, site.adapter)
        for listing in each.listings
        if listing.page not in now and (served := site.redirects.follow(listing.url).served)
    }
    added = {page: None for page in now if page not in before}
    for page in (page for page in before if page not in now):
        move = docs.project.history.trace(page)
        new = move.path if move and move.path in now else at_old_url.get(page, "")
        if new in added:
            del added[new]
            yield Change("moved", page, after=new)
        else:
            yield Change("removed", page)
    yield from (Change("added", page) for page in added)


def _urls(docs: Docs, site: SiteIndex) -> Iterator[Change]:
    lost = {old.url for old in redirect_check(docs, site).unanswered()}
    for predecessor in predecessors(docs, site.adapter):
        if predecessor.left_address:
            note = "only the old host can redirect it"
            yield Change("moved", str(predecessor.left_address), "", str(site.urls.address()), note)
        for _, url in predecessor.listings:
            chain, path = site.redirects.follow(url), site.urls.visited(url)
            if url in lost or (chain.hops and not chain.served):
                yield Change("lost", path)
            elif chain.hops or not is_answered(site, url):
                yield _redirected(site, path, chain)


def _headings(docs: Docs, site: SiteIndex) -> Iterator[Change]:
    for lost in lost_headings(docs, site.adapter):
        chain = visit(site, lost.old.url, lost.id)
        path, new = f"{site.urls.visited(lost.old.url)}#{lost.id}", lost.new
        if chain.served and any(hop.source_fragment for hop in chain.hops):
            yield _redirected(site, path, chain)
        elif not lost.is_top:
            place = new and f"{site.urls.visited(site.pages[new.page])}#{new.id}".removesuffix("#")
            verb = "is" if new and new.certain else "may be"
            note = f"its text {verb} at {place}" if place else "its text is gone"
            yield Change("lost", path, note=note)


def _redirected(site: SiteIndex, path: str, chain: Chain) -> Change:
    if not chain.hops:
        return Change("kept", path, note="another site serves it, or it had nothing to read")
    last = chain.hops[-1]
    if last.destination is not None:
        target = f"{site.urls.visited(last.destination)}#{chain.fragment}".removesuffix("#")
        return Change("redirected", path, after=target)
    if last.written_destination.lower() == "gone":
        return Change("gone", path)
    return Change("redirected", path, after=last.written_destination)


def _findings(docs: Docs, commit: str) -> Iterator[Change]:
    def change(kind: str, finding: Finding) -> Change:
        place = f"{finding.path}:{finding.line}"
        return Change(kind, place, note=f"{finding.rule}: {finding.message}")

    new, mended = compare_findings(docs, commit)
    yield from (
        change(f"new {finding.level}", finding) for finding in new if finding.level != FIX_ONLY
    )
    yield from (change("mended", finding) for finding in mended)


def _values(then: Values, now: Values, follow: Callable[[str], str]) -> Iterator[Change]:
    before = {follow(file): values for file, values in then.items()}
    yield from (Change("removed", file) for file in before if file not in now)
    for file, new in now.items():
        if (old := before.get(file)) is None:
            yield Change("added", file)
            continue
        for key in (key for key in old | new if old.get(key) != new.get(key)):
            kind = "added" if key not in old else "removed" if key not in new else "changed"
            yield Change(kind, f"{file}: {key}", old.get(key, ""), new.get(key, ""))
