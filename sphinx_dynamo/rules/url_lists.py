"""The URLs in the file that the setting `published` names, which must all still answer."""

import posixpath
from collections.abc import Iterator
from functools import partial

from sphinx_dynamo.comparison.headings import has_id_on, visit
from sphinx_dynamo.comparison.predecessors import is_answered, locate
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError, Place, Unchecked, Verified
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.urls import Listing, Successor
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.rules.old_urls import ANCHOR_MOVED, redirect_check
from sphinx_dynamo.rules.redirects import RedirectCheck, unreadable_configuration
from sphinx_dynamo.rules.registry import Result, each_site
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.comparison.url_lists import ListedUrl, read_url_list


@each_site
def listed_urls(docs: Docs, site: SiteIndex) -> Iterator[Result]:
    file, tree = site.settings.published, docs.project.tree
    if not (file and site.config_file) or unreadable_configuration(site):
        return
    if tree.kind(file) != "file":
        place = setting_place("published", tree, site.config_file)
        yield place.finding("setting-invalid", f"published names {file}, which is no file", file)
        return
    try:
        listed = read_url_list(tree, file)
    except InputError as error:
        yield from error.findings
        return
    if unknown := site.unknown.redirects:
        yield from (Unchecked("old URL", each.place, *unknown) for each in listed)
        return
    sites = [s for s in _all_sites(docs) if s.settings.published == file] or [site]
    bases = {each: _base(each, listed) for each in sites}
    own: dict[ListedUrl, str] = {}
    for entry in listed:
        owner = _owner(bases, entry)
        if owner is None and site.config_file == sites[0].config_file:
            yield Unchecked("old URL", entry.place, f"{entry.written} is outside the site")
        elif owner and (owner.config_file, owner.root) == (site.config_file, site.root):
            own[entry] = locate(site, _below(entry, bases[owner]))
    yield Verified("old URL", len(own))
    yield from _lost_pages(docs, site, own)
    yield from _lost_ids(site, own)


def _all_sites(docs: Docs) -> list[SiteIndex]:
    """A build knows only its own site, but must not claim the URLs of another."""
    found = docs.find_sites(docs.project) if docs.build_cache and docs.find_sites else ()
    return [adapter.site_index() for adapter in found] if len(found) > 1 else list(docs.sites)


def _base(site: SiteIndex, listed: list[ListedUrl]) -> str:
    """The path at which the list has the site: the stated one, or else the one that fits best."""
    address, rooted = site.urls.address(), [e for e in listed if e.path.startswith("/")]
    if not rooted or (address.hosts and any(_is_below(e, address.base) for e in rooted)):
        return address.base
    common = posixpath.commonpath([paths.parent(entry.path) + "/" for entry in rooted])

    def answers(base: str) -> int:
        urls = (locate(site, _below(entry, base)) for entry in rooted)
        return sum(bool(site.redirects.follow(url).served) for url in urls)

    return max([common.rstrip("/"), *paths.ancestors(common)], key=answers)


def _is_below(entry: ListedUrl, base: str) -> bool:
    return not entry.path.startswith("/") or f"{entry.path}/".startswith(f"{base}/")


def _below(entry: ListedUrl, base: str) -> str:
    return entry.path.removeprefix(base) if entry.path.startswith("/") else f"/{entry.path}"


def _owner(bases: dict[SiteIndex, str], entry: ListedUrl) -> SiteIndex | None:
    """The site that answers a URL, or else the one that should."""

    def claim(site: SiteIndex) -> tuple[bool, bool, int]:
        chain = site.redirects.follow(locate(site, _below(entry, bases[site])))
        is_answer = bool(chain.served and (chain.served.page or chain.hops))
        return is_answer, entry.host in site.urls.address().hosts, len(bases[site])

    return max((site for site in bases if _is_below(entry, bases[site])), key=claim, default=None)


def _lost_pages(docs: Docs, site: SiteIndex, urls: dict[ListedUrl, str]) -> Iterator[Finding]:
    project = docs.project
    reported = {old.url for old in redirect_check(docs, site).unanswered()}
    first = {url: entry for entry, url in reversed(urls.items()) if url not in reported}
    listings = [_listing(docs, site, url) for url in first if not is_answered(site, url)]
    by_name: dict[str, set[str]] = {}
    for page, url in site.urls.listings() if listings else ():
        by_name.setdefault(_name(url), set()).add(page)
    guess = partial(_namesake, by_name)
    check = RedirectCheck(project.tree, site, listings, project.history.trace, guess)
    for old in check.unanswered():
        finding, entry = check.missing(old), first[old.url]
        written = entry.written.partition("#")[0]
        message = written + finding.message.removeprefix(finding.target)
        yield finding._replace(
            path=entry.place.path, line=entry.place.line, message=message, target=written
        )


def _listing(docs: Docs, site: SiteIndex, url: str) -> Listing:
    """A URL with the file that once gave it, where git knows of one."""
    stem = paths.join(site.root, url)
    files = (stem + suffix for suffix in (".md", ".rst") if site.urls.of_path(stem + suffix))
    deleted = (file for file in files if docs.project.history.last_deleted(file) is not None)
    return Listing(next(deleted, stem + ".html"), url)


def _name(url: str) -> str:
    name = paths.name(url.removesuffix(".html").removesuffix("/index"))
    return name.lower().replace("_", "-")


def _namesake(by_name: dict[str, set[str]], old: Listing) -> Successor | None:
    pages = list(by_name.get(_name(old.url), ()))
    return Successor(pages[0], f"{pages[0]} has that name", False) if len(pages) == 1 else None


def _lost_ids(site: SiteIndex, urls: dict[ListedUrl, str]) -> Iterator[Finding]:
    has_id = has_id_on(site)
    for entry, url in urls.items():
        hops, served, _, fragment = visit(site, url, entry.fragment)
        if not (entry.fragment and served and served.page) or has_id(served.page, fragment):
            continue
        if site.anchors(served.page).unknown or any(hop.source_fragment for hop in hops):
            continue
        message = f"{entry.written} was published, and {served.page} lacks that id now"
        finding = entry.place.finding(ANCHOR_MOVED, message, entry.written)
        if label := site.label(entry.label):
            old = Listing(served.page, url)
            edits = site.redirects.add_heading(old, entry.fragment, *label, Place(label.page))
            finding = finding._replace(fix=f"{label.page}#{label.id}", edits=tuple(edits))
        yield finding
