"""A site's navigation as lines of text, with a mark wherever a page stands out."""

from collections.abc import Iterator, Sequence

from sphinx_dynamo.links.reachability import site_graph
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.sites.docs import Docs

type _Row = tuple[int, str, list[str]]
"""A depth, a name and its marks."""


def navigation_tree(docs: Docs, site: SiteIndex) -> Iterator[str]:
    drawing = _Drawing(docs, site)
    navigation = drawing.graph.navigation
    yield site.config_file
    if navigation.roots is None:
        why = site.unknown.navigation
        yield f"Where the navigation starts is not known{f': {why.reason}' if why else ''}."
    elif any(drawing.graph.entries.values()):
        yield from _lines([row for root in navigation.roots for row in drawing.below(root)])
    else:
        yield from _lines(drawing.by_url(navigation.roots))
    # A page that some other page lists comes below that one.
    rest = sorted(site.pages, key=lambda page: page in drawing.parents)
    rows = [row for page in rest if page not in drawing.drawn for row in drawing.below(page)]
    rows += [(0, drawing.name(file), ["not published"]) for file in navigation.unpublished]
    if rows and navigation.roots is not None:
        yield from ("", "Outside the navigation:")
    yield from _lines(rows)


class _Drawing:
    def __init__(self, docs: Docs, site: SiteIndex) -> None:
        self._site, self._real = site, docs.project.tree.real
        self.graph = site_graph(docs, site.adapter)
        self.parents, self.drawn = self.graph.parents(), set[str]()

    def name(self, page: str) -> str:
        return paths.relative(page, self._site.root)

    def below(self, top: str) -> list[_Row]:
        """A page and all that it lists. A page that is drawn already is not unfolded again."""
        rows, pending = [], [(0, top, "", False)]
        while pending:
            depth, page, parent, is_hidden = pending.pop()
            marks = ["hidden toctree"] if is_hidden else []
            marks += self._standing(page) + self._other_parents(page, parent)
            rows.append((depth, self.name(page), marks))
            if page not in self.drawn:
                self.drawn.add(page)
                entries = reversed(self.graph.entries.get(page, ()))
                pending += [(depth + 1, e.page, page, e.toctree.hidden) for e in entries]
        return rows

    def by_url(self, pages: Sequence[str]) -> list[_Row]:
        """For a navigation with no toctrees, whose sections show in the URLs."""
        rows, above, urls = [], list[str](), self._site.urls
        shown, base = set(pages), urls.address().base
        for page, url in urls.listings():
            *folders, _ = segments = urls.public(url).removeprefix(base).strip("/").split("/")
            if page in shown:
                same = paths.shared_segments("/".join(above), "/".join(folders)) if above else 0
                rows += [(n, f"{folders[n]}/", list[str]()) for n in range(same, len(folders))]
                rows.append((len(folders), self.name(page), []))
                above = segments
                self.drawn.add(page)
        return rows

    def _standing(self, page: str) -> list[str]:
        graph, site = self.graph, self._site
        if graph.navigation.roots is None or page in graph.in_navigation:
            return []
        if self._real(page) in graph.included:
            return ["included by another page"]
        marks = ["not in the sidebar"] if page in graph.listed else []
        if graph.navigation.is_standalone(page):
            marks.append("marked as an orphan")
        elif paths.matches(page, site.settings.unlisted):
            marks.append("unlisted")
        if page not in graph.reachable and (
            why := site.unknown.listing(page) or site.unknown.references(page)
        ):
            return [*marks, f"not known: {why.reason}"]
        return [*marks, graph.state(page)]

    def _other_parents(self, page: str, parent: str) -> list[str]:
        parents = self.parents.get(page, {})
        if len(parents) < 2:
            return []
        taken = max(parents, key=lambda each: self._site.pages.get(each, ""))
        which = "this one" if taken == parent else self.name(taken)
        return [f"{len(parents)} parents, of which Sphinx takes {which}"]


def _lines(rows: Sequence[_Row]) -> list[str]:
    lines, continues = [], set[int]()
    for depth, name, marks in reversed(rows):
        trunks = "".join("│   " if level in continues else "    " for level in range(1, depth))
        branch = ("├── " if depth in continues else "└── ") if depth else ""
        lines.append(trunks + branch + name + (f"  [{', '.join(marks)}]" if marks else ""))
        continues = {level for level in continues if level < depth} | {depth}
    return lines[::-1]
