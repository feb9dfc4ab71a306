"""The navigation rules, written once for every kind of site."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.sites.site import Site

NAVIGATION, LINKED, UNREACHABLE = "navigation", "linked", "unreachable"


class Entry(NamedTuple):
    """One page listed in a toctree."""

    page: str
    path: str
    line: int
    column: int
    target: str
    toctree: int
    """The line of its toctree; 0 where no author wrote the entry."""
    hidden: bool

    def finding(self, rule: str, message: str) -> Finding:
        return Place(self.path, self.line, self.column).finding(rule, message, self.target)


class Graph(NamedTuple):
    entries: dict[str, list[Entry]]
    links: dict[str, list[str]]
    fragments: set[str]
    """Files that some page includes."""


class Standing:
    def __init__(self, site: Site, graph: Graph) -> None:
        self._site, self._graph = site, graph
        self._roots = site.navigation_roots()
        self.navigation = _closure(self._roots or [], self._listed)
        self.reachable = self.navigation
        if not self.navigation.issuperset(site.pages()):
            self.reachable = _closure(self.navigation, self._clickable)

    def of(self, page: str) -> str:
        if page in self.navigation:
            return NAVIGATION
        return LINKED if page in self.reachable else UNREACHABLE

    def findings(self) -> Iterator[Finding]:
        for entry, cycle in self.cycles():
            message = f"{entry.target} closes a cycle: {' > '.join(cycle)}; remove this entry"
            yield entry.finding("nav-cycle", message)
        yield from self._duplicates()
        if self._roots is not None:
            yield from self._lost_pages()

    def _listed(self, page: str) -> list[str]:
        return [entry.page for entry in self._graph.entries.get(page, ())]

    def _clickable(self, page: str) -> list[str]:
        """A hidden toctree shows in the sidebar only if it hangs from the root."""
        shown = [entry.page for entry in self._graph.entries.get(page, ()) if not entry.hidden]
        return [*shown, *self._graph.links.get(page, ()), *self._site.further_links(page)]

    def _is_deliberate(self, page: str) -> bool:
        return self._site.tree.real(page) in self._graph.fragments or self._site.stands_apart(page)

    def _lost_pages(self) -> Iterator[Finding]:
        site, unlisted = self._site, self._site.settings.unlisted
        outside = [page for page in site.pages() if page not in self.navigation]
        parents = {e.page: page for page in outside for e in self._graph.entries.get(page, ())}
        excused = [p for p in outside if self._is_deliberate(p) or paths.matches(p, unlisted)]
        accounted = _closure([*excused, *site.hidden_pages()], self._listed)
        unsure = _closure(filter(site.may_be_listed, set(outside) - accounted), self._listed)
        unsure |= _closure(filter(site.may_be_linked, accounted - self.reachable), self._clickable)
        for page in outside:
            if page in unsure or self._is_deliberate(page):
                continue
            if page not in accounted:
                if site.is_page_by_accident(page):
                    continue
                message = "is in no toctree; list it in one, or add it to the unlisted setting"
                if page in parents:
                    message = f"is listed only by {parents[page]}, which is not in the navigation"
                yield self._about(page, "nav-orphan", message)
            elif page not in self.reachable:
                message = "no reader can reach this page; link to it, or list it in the navigation"
                yield self._about(page, "nav-unreachable", message)
        for file in site.unpublished():
            if file not in self._graph.fragments and not paths.matches(file, unlisted):
                yield self._about(file, "nav-orphan", "is in no navigation, so it is not published")

    def _about(self, page: str, rule: str, message: str) -> Finding:
        is_orphan = rule == "nav-orphan"
        finding = Place(page).finding(
            rule, f"{paths.name(page)} {message}" if is_orphan else message
        )
        return finding._replace(level=self._site.orphan_level if is_orphan else "")

    def _duplicates(self) -> Iterator[Finding]:
        for parent, entries in self._graph.entries.items():
            seen: dict[tuple[str, int, str], Entry] = {}
            for entry in (entry for entry in entries if entry.toctree):
                first = seen.setdefault((entry.path, entry.toctree, entry.page), entry)
                if first is not entry:
                    message = f"{entry.target} is already in this toctree, on line {first.line}"
                    yield entry.finding("nav-duplicate", message)
                elif (
                    entry.hidden
                    and entry.page in self.navigation
                    and parent not in self.navigation
                    and self._site.stands_apart(parent)
                ):
                    message = f"{entry.target} is already in the navigation; remove this entry"
                    yield entry.finding("nav-duplicate", message)

    def cycles(self) -> Iterator[tuple[Entry, list[str]]]:
        """Each entry that closes a cycle, with the pages of that cycle."""
        entries, finished = self._graph.entries, set()
        for start in [*(self._roots or []), *sorted(entries)]:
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


def _closure(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
