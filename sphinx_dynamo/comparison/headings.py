"""What became of each heading that was published at the base commit, and whose id is gone."""

from typing import NamedTuple

from sphinx_dynamo.comparison.changes import page_excerpts, pages_showing, restructured_files
from sphinx_dynamo.comparison.predecessors import Predecessor, predecessors
from sphinx_dynamo.links.anchors import find_anchor
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.model.urls import Chain, HasId, Listing
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import OldSite
from sphinx_dynamo.workspace.cache import query, stored, table
lazy from sphinx_dynamo.comparison.section_matching import COMMONEST, overlap
lazy from sphinx_dynamo.comparison.sections import Section, old_page, phrases
lazy from sphinx_dynamo.comparison.successors import section_index


class NewHeading(NamedTuple):
    page: str
    id: str
    """Empty for the top of the page."""
    title: str
    place: Place
    certain: bool


class LostHeading(NamedTuple):
    """A heading whose id the page at its old URL lacks."""

    old: Listing
    id: str
    fragments: tuple[str, ...]
    """All the ways in which a link could name it."""
    title: str
    home: str
    """The page that the old URL leads to now."""
    new: NewHeading | None
    """None if its text is gone."""
    is_top: bool = False
    """Whether it was the page's title, whose visitors arrive where they should without it."""


def has_id_on(site: SiteIndex) -> HasId:
    return lambda page, fragment: find_anchor(site.anchors(page), fragment) is not None


def visit(site: SiteIndex, url: str, fragment: str = "") -> Chain:
    """Where the visitor of a URL arrives, by the redirects of pages and of headings."""
    return site.redirects.follow(url, fragment, has_id_on(site))


@stored
def lost_headings(docs: Docs, adapter: Adapter) -> list[LostHeading]:
    """Those that are redirected too."""
    site, found = adapter.site_index(), []
    for predecessor in predecessors(docs, adapter):
        for listing, home in _changed_pages(docs, site, predecessor):
            found += _lost_from(docs, site, predecessor, listing, home)
    return found


@table
def lost_by_fragment(docs: Docs, adapter: Adapter) -> dict[tuple[str, str], LostHeading]:
    """By the page that a link now reaches, and the fragment that it lacks."""
    lost = reversed(lost_headings(docs, adapter))
    return {(each.home, fragment): each for each in lost for fragment in each.fragments}


def _changed_pages(
    docs: Docs, site: SiteIndex, predecessor: Predecessor
) -> list[tuple[Listing, str]]:
    """Each old page that may have lost a heading, with the page at its URL now."""
    files = restructured_files(docs, predecessor.site.commit)
    changed = set(pages_showing(page_excerpts(docs, site.adapter), files))
    pairs: dict[tuple[str, str], Listing] = {}
    for listing in predecessor.listings:
        served = site.redirects.follow(listing.url).served
        is_same = served and served.page == listing.page and predecessor.site.adapter
        if served and served.page and (served.page in changed or not is_same):
            pairs.setdefault((listing.page, served.page), listing)
    return [(listing, home) for (_, home), listing in pairs.items()]


def _lost_from(
    docs: Docs, site: SiteIndex, predecessor: Predecessor, listing: Listing, home: str
) -> list[LostHeading]:
    then, has_id, found = old_page(predecessor.site, listing.page), has_id_on(site), []
    if then is None:
        return []
    aliases: dict[str, list[str]] = {}
    for fragment, target in then.fragments.items():
        aliases.setdefault(target, []).append(fragment)
    for number, section in enumerate(then.sections):
        if not section.id or has_id(home, section.id):
            continue
        new: NewHeading | None = NewHeading(home, "", "", Place(home), True)
        if section.level:
            match = section_index(docs, site.adapter, predecessor.site).find(
                then.sections, number, home
            )
            new = None
            if match and (
                match.page == home or not _is_stock_text(docs, site, predecessor, section)
            ):
                level, title, name, place, _ = match.section
                new = NewHeading(match.page, name if level else "", title, place, match.certain)
        fragments = tuple(dict.fromkeys([section.id, *aliases.get(section.id, ())]))
        found.append(
            LostHeading(listing, section.id, fragments, section.title, home, new, not section.level)
        )
    return found


def _is_stock_text(docs: Docs, site: SiteIndex, predecessor: Predecessor, old: Section) -> bool:
    """Whether another page had the same section, so that a copy on a new page is no move."""
    text = phrases([old])
    holders = _old_pages_by_id(docs, site.adapter, predecessor.site).get(old.id, [])
    pages = (old_page(predecessor.site, page) for page in holders[:COMMONEST])
    twins = (s for page in pages if page for s in page.sections if s.id == old.id)
    return any(twin.place != old.place and overlap(text, phrases([twin])) > 0.5 for twin in twins)


@query
def _old_pages_by_id(docs: Docs, adapter: Adapter, old: OldSite) -> dict[str, list[str]]:
    """For each id, the pages that have it today and were there before."""
    site, pages = adapter.site_index(), dict[str, list[str]]()
    for page in dict.fromkeys(page for page, _ in old.published().listings if page in site.pages):
        for name in site.anchors(page).ids:
            pages.setdefault(name, []).append(page)
    return pages
