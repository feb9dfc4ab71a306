"""Finds the page that took a lost page's place, where git sees no rename."""

from collections import Counter
from typing import NamedTuple

from sphinx_dynamo.comparison.changes import edited_pages, page_excerpts
from sphinx_dynamo.comparison.section_matching import COMMONEST, FEWEST_PHRASES, SectionIndex
from sphinx_dynamo.comparison.sections import (
    Phrases,
    Section,
    likeness,
    old_page,
    phrases,
    read_sections,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.site_index import Adapter
from sphinx_dynamo.model.urls import Successor
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import OldSite, earlier_self
from sphinx_dynamo.workspace.cache import query

_MOST, _SOME, _LIKELY = 0.5, 0.02, 0.3
_INDEX_NAMES = ("index", "readme", "overview")


class Additions(NamedTuple):
    """The pages that may have taken text from an old site."""

    sections: dict[str, list[Section]]
    before: dict[str, list[Section]]
    """What those of them held that the old site had too, under any name that git can trace."""


@query
def additions(docs: Docs, adapter: Adapter, old: OldSite) -> Additions:
    """Every page of a site that replaces another, and otherwise those that have changed."""
    site, tree = adapter.site_index(), docs.project.tree
    if old.adapter is None:
        edited = list(page_excerpts(docs, adapter))
    else:
        edited = edited_pages(docs, adapter, old.commit)
    before = {}
    known = {listing.page for listing in old.published().listings}
    for page in edited:
        earlier = (path for path, _, _ in docs.project.history.earlier_paths(page))
        # A page that is still there, if only as a stub, has not become this one.
        left = (path for path in earlier if path in known and path not in site.pages)
        name = page if page in known else next(left, None)
        if name and (then := old_page(old, name)):
            before[page] = then.sections
    return Additions({page: read_sections(tree, site, page) for page in edited}, before)


@query
def section_index(docs: Docs, adapter: Adapter, old: OldSite) -> SectionIndex:
    return SectionIndex(*additions(docs, adapter, old))


@query
def _holders(docs: Docs, adapter: Adapter, old: OldSite) -> dict[int, list[str]]:
    """The pages that have gained each phrase."""
    found, holders = additions(docs, adapter, old), dict[int, list[str]]()
    for page, sections in found.sections.items():
        for phrase in phrases(sections) - phrases(found.before.get(page, ())):
            holders.setdefault(phrase, []).append(page)
    return holders


@query
def _old_holders(docs: Docs, adapter: Adapter, old: OldSite) -> Counter[int]:
    """How many of the pages that are gone held each phrase."""
    gone = {page for page, _ in old.published().listings} - adapter.site_index().pages.keys()
    pages = (old_page(old, page) for page in sorted(gone))
    return Counter(phrase for page in pages if page for phrase in phrases(page.sections))


def _count(text: Phrases, holders: dict[int, list[str]]) -> Counter[str]:
    holding = (holders.get(phrase, ()) for phrase in text)
    return Counter(page for pages in holding if len(pages) <= COMMONEST for page in pages)


@query
def successor_by_text(docs: Docs, adapter: Adapter, old: OldSite, page: str) -> Successor | None:
    """Certain where one page has gained most of the text; else a guess by text, title and name."""
    found, then = additions(docs, adapter, old), old_page(old, page)
    stem = paths.without_suffix(page)
    converted = [other for other in found.sections if paths.without_suffix(other) == stem]
    if len(converted) == 1 and converted != [page]:
        return Successor(converted[0], f"it is now {converted[0]}", True)
    if then is None:
        return None
    text, rivals = phrases(then.sections), _old_holders(docs, adapter, old)
    # Old pages may be near copies of each other. Then only what sets one apart can trace it.
    own = frozenset(phrase for phrase in text if rivals.get(phrase, 0) < 2)
    holders = _holders(docs, adapter, old)
    shared, shared_own = _count(text, holders), _count(own, holders)
    shares = {
        other: min(number / len(text), shared_own[other] / (len(own) or 1))
        for other, number in shared.items()
        if number >= FEWEST_PHRASES
    }
    most = [other for other, share in shares.items() if share >= _MOST]
    if len(most) == 1 and shared_own[most[0]] >= 2 * FEWEST_PHRASES:
        is_new = old.adapter is not None or _is_new(docs, adapter, old, most[0])
        reason = f"{most[0]} has {shares[most[0]]:.0%} of its text"
        fragment = _merged_section(docs, adapter, old, then.sections, most[0])
        return Successor(most[0], reason, is_new, fragment)
    scores = {}
    for other, sections in found.sections.items():
        share, title = shares.get(other, 0), likeness(then.sections[0].title, sections[0].title)
        if other in found.before:  # its title and name were there before, and prove nothing
            scores[other] = share
        elif share >= _SOME or title == 1 or _name(page) == _name(other):
            name, folders = likeness(_name(page), _name(other)), likeness(page, other)
            scores[other] = 2 * share + 0.3 * (title + name) + 0.2 * folders
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _LIKELY:
        return None
    return Successor(best, f"by title and text, {best} may have taken its place", False)


def _merged_section(
    docs: Docs, adapter: Adapter, old: OldSite, sections: list[Section], page: str
) -> str:
    """The id of the section that an old page has become, on a page that was there before."""
    found = additions(docs, adapter, old)
    if page not in found.before:
        return ""
    match = SectionIndex({page: found.sections[page]}, found.before).find(sections, 0, page)
    return match.section.id if match and match.section.level else ""


def _is_new(docs: Docs, adapter: Adapter, old: OldSite, page: str) -> bool:
    """Whether the site lacked a page at the base commit. If not, it may be a mere copy."""
    listings = earlier_self(docs, adapter.site_index(), old.commit).published().listings
    return all(listing.page != page for listing in listings)


def _name(page: str) -> str:
    """A page's name, or its folder's where it is that folder's front page."""
    stem = paths.without_suffix(paths.name(page)).lower()
    return paths.name(paths.parent(page)) if stem in _INDEX_NAMES else stem.replace("_", "-")
