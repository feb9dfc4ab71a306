"""The old sites whose URLs a site must answer: its earlier self, and any that it replaces."""

import contextlib
from collections import Counter
from typing import NamedTuple

from sphinx_dynamo.comparison.changes import restructured_files
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, ORPHAN, RST, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.model.urls import VERSION_SEGMENT, Listing, SiteAddress
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs, SiteFinder
from sphinx_dynamo.sites.published import OldSite, base_if_any, earlier_self, open_commit, sites_in
from sphinx_dynamo.workspace.cache import stored

_CONFIG_NAMES = ("conf.py", "docs.yml")


class Predecessor(NamedTuple):
    site: OldSite
    listings: list[Listing]
    """Its pages, each with the URL of today's site that its visitors ask for."""
    left_address: SiteAddress | None
    """Its address, if today's site is served elsewhere, so that the host must redirect."""


@stored
def predecessors(docs: Docs, adapter: Adapter) -> list[Predecessor]:
    """None at all if nothing has changed since the base commit."""
    site = adapter.site_index()
    commit = base_if_any(docs, site) if site.config_file else None
    if not (commit and restructured_files(docs, commit)):
        return []
    name = (site.config_file, site.root)
    replaced = [old for old, heir in deleted_sites(docs, commit) if heir == name]
    return [_predecessor(docs, old, site) for old in (earlier_self(docs, site, commit), *replaced)]


def _predecessor(docs: Docs, old: OldSite, site: SiteIndex) -> Predecessor:
    published, here = old.published(), _stated(docs, site).urls.address()
    there = published.address
    is_reached = here.holds(there)
    is_known = bool(there.hosts and here.hosts)
    has_left = is_known and not is_reached and not _differ_in_version(there, here)
    prefix = there.base.removeprefix(here.base) if is_reached else ""
    if old.adapter and there.base == here.base:
        listings = published.listings
    else:
        listings = [Listing(page, locate(site, prefix + path)) for page, path in published.paths]
    return Predecessor(old, listings, there if has_left else None)


def locate(site: SiteIndex, path: str) -> str:
    """The URL that a visitor of a path below the site's base asks for."""
    urls = site.urls.locate(path)
    live = (url for url in urls if (served := site.urls.served(url)) and served.page)
    return next(live, None) or next(filter(site.redirects.matching, urls), urls[0])


def is_answered(site: SiteIndex, url: str) -> bool:
    """Whether something is served at a URL. Where a site may have more URLs than its sources
    show, those are of its own form, and not the `.html` of the generator before it."""
    served = site.urls.served(url)
    return bool(served and not (served.unknown and url.endswith(".html")))


def _stated(docs: Docs, site: SiteIndex) -> SiteIndex:
    """A site as its files state it. A build may be given another address, as for a preview."""
    adapter = site.adapter.at(docs.project.tree) if docs.build_cache else None
    return adapter.site_index() if adapter else site


def _differ_in_version(one: SiteAddress, other: SiteAddress) -> bool:
    """Each release may have an address of its own, and the old one stays."""
    first, second = (
        ["" if VERSION_SEGMENT.fullmatch(part) else part for part in each.base.split("/")]
        for each in (one, other)
    )
    return first == second and not set(one.hosts).isdisjoint(other.hosts)


@stored
def deleted_sites(docs: Docs, commit: str) -> list[tuple[OldSite, tuple[str, str] | None]]:
    """Each site that is gone, with the configuration file and root of the one that replaces it."""
    project, finder = docs.project, docs.find_sites
    changed = sorted(restructured_files(docs, commit))
    gone = [f for f in changed if paths.name(f) in _CONFIG_NAMES and not project.tree.kind(f)]
    if not (gone and finder):
        return []
    today = [a.site_index() for a in finder(project)] if docs.build_cache else list(docs.sites)
    earlier = {s: earlier_self(docs, s, commit).published().config_file for s in today}
    deleted = [
        OldSite(project, commit, config_file, root, None, finder)
        for config_file, root in _sites_at(project, commit, finder)
        if config_file in gone and config_file not in earlier.values()
    ]
    new = [site for site in today if not earlier[site]]
    return [(old, _heir(old, today, new)) for old in deleted if old.published().listings]


@stored
def _sites_at(project: Project, commit: str, finder: SiteFinder) -> list[tuple[str, str]]:
    with open_commit(project, commit) as tree:
        return [(site.config_file, site.root) for site in sites_in(project, tree, finder)]


def _heir(old: OldSite, today: list[SiteIndex], new: list[SiteIndex]) -> tuple[str, str] | None:
    """The site at the old address, or the one that took the pages, or the only new one."""
    published, history = old.published(), old.project.history
    holders = [site for site in today if site.urls.address().holds(published.address)]
    moves = [history.trace(page) or (page,) for page, _ in published.listings]
    takers = Counter(site for site in today for move in moves if site.page_at(move[0]))
    names = {_stem(page) for page, _ in published.listings}
    heirs = (
        sorted(holders, key=lambda site: -len(site.urls.address().base))
        or [site for site, _ in takers.most_common(1)]
        or (new if len(new) == 1 else [])
        # The new site may have been written beside the old one, before that was deleted.
        or [s for s in today if 2 * len(names.intersection(map(_stem, s.pages))) > len(names) > 2]
    )
    return (heirs[0].config_file, heirs[0].root) if heirs else None


def _stem(page: str) -> str:
    return paths.without_suffix(paths.name(page)).lower().replace("_", "-")


def lost_listings(docs: Docs, site: SiteIndex, predecessor: Predecessor) -> list[Listing]:
    """What it published and the site has no page for, less what another site serves now."""
    history, commit = docs.project.history, predecessor.site.commit
    return [
        old
        for old in predecessor.listings
        if not ((served := site.urls.served(old.url)) and served.page)
        and not _is_served_by_neighbour(docs, site, old.url)
        and not _is_bare_list(history.blob(commit, old.page), old.page)
    ]


def _is_served_by_neighbour(docs: Docs, site: SiteIndex, url: str) -> bool:
    here, path = site.urls.address(), site.urls.visited(url)
    for other in docs.sites:
        there = other.urls.address()
        if other != site and there.holds(here._replace(base=path)):
            chain = other.redirects.follow(locate(other, path.removeprefix(there.base)))
            if chain.served and (chain.served.page or chain.hops):
                return True
    return False


def _is_bare_list(content: bytes, page: str) -> bool:
    """Whether a page was an untitled orphan with only a toctree, so that it had nothing to read."""
    if b"orphan" not in content or b"toctree" not in content:
        return False
    with contextlib.suppress(InputError):
        old = scan(
            content.decode("utf-8-sig", "replace"), page, MYST if page.endswith(".md") else RST
        )
        is_list = all(link.kind == LinkKind.TOCTREE for link in old.links)
        return ORPHAN in old.traits and is_list and not old.headings
    return False
