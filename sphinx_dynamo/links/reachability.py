"""How a reader reaches each page of a site: by the navigation, by links, or not at all."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from sphinx_dynamo.links.sources import Entry, site_sources, summary
from sphinx_dynamo.model.site_index import Adapter, Navigation
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query


class SiteGraph(NamedTuple):
    """The pages of a site, joined by their toctree entries and their links."""

    navigation: Navigation
    entries: dict[str, list[Entry]]
    links: dict[str, list[str]]
    included: set[str]
    """The files that some page includes."""
    listed: set[str]
    """The pages that a chain of toctrees from the root reaches."""
    in_navigation: set[str]
    """Those of them that the sidebar shows."""
    reachable: set[str]

    def state(self, page: str) -> Literal["navigation", "linked", "unreachable"]:
        if page in self.in_navigation:
            return "navigation"
        return "linked" if page in self.reachable else "unreachable"

    def listed_by(self, page: str) -> list[str]:
        """The pages in a page's toctrees."""
        return [entry.page for entry in self.entries.get(page, ())]

    def shown_by(self, page: str) -> list[str]:
        """The pages in those of its toctrees that are not hidden."""
        return [entry.page for entry in self.entries.get(page, ()) if not entry.toctree.hidden]

    def parents(self) -> dict[str, dict[str, Entry]]:
        """For each listed page, the pages that list it, each with its first entry."""
        found: dict[str, dict[str, Entry]] = {}
        for parent, entries in self.entries.items():
            for entry in entries:
                found.setdefault(entry.page, {}).setdefault(parent, entry)
        return found

    def clickable_from(self, page: str) -> list[str]:
        """The pages that a page shows links to. A hidden toctree shows none."""
        return [*self.shown_by(page), *self.links.get(page, ()), *self.navigation.other_links(page)]

    def cycles(self) -> Iterator[tuple[Entry, list[str]]]:
        """Each entry that closes a cycle, with the pages of that cycle."""
        entries, finished = self.entries, set()
        for start in [*(self.navigation.roots or []), *sorted(entries)]:
            trail = {} if start in finished else {start: iter(entries.get(start, ()))}
            while trail:
                page = next(reversed(trail))
                entry = next(trail[page], None)
                if entry is None:
                    finished.add(trail.popitem()[0])
                elif entry.page in trail:
                    yield entry, [*list(trail)[list(trail).index(entry.page) :], entry.page]
                elif entry.page not in finished:
                    trail[entry.page] = iter(entries.get(entry.page, ()))


@query
def site_graph(docs: Docs, adapter: Adapter) -> SiteGraph:
    site = adapter.site_index()
    graph = SiteGraph(site.navigation(), {}, {}, set(), set(), set(), set())
    for source in site_sources(docs, adapter):
        linked, entries, _, excerpts, _ = summary(docs, source)
        graph.entries.setdefault(source.page, []).extend(entries)
        graph.links.setdefault(source.page, []).extend(linked)
        graph.included.update(part.file for part in excerpts if part.file != source.file)
    roots = graph.navigation.roots or []
    listed = closure(roots, graph.listed_by)
    shown = listed if graph.navigation.shows_hidden else closure(roots, graph.shown_by)
    reachable = shown if shown.issuperset(site.pages) else closure(shown, graph.clickable_from)
    return graph._replace(listed=listed, in_navigation=shown, reachable=reachable)


@query
def navigation_order(docs: Docs, adapter: Adapter) -> dict[str, int]:
    """Numbers the listed pages from the root down, level by level."""
    graph = site_graph(docs, adapter)
    pages = list(graph.navigation.roots or [])
    order = {page: number for number, page in enumerate(pages)}
    for page in pages:
        for child in graph.listed_by(page):
            if child not in order:
                order[child] = len(order)
                pages.append(child)
    return order


def closure(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    """The starts, and all that can be reached from them."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
