"""Pages that readers cannot find, and navigation that contradicts itself."""

import json
from collections.abc import Iterator

from sphinx_dynamo.links.reachability import SiteGraph, closure, navigation_order, site_graph
from sphinx_dynamo.links.sources import Entry
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding, Place, Unchecked
from sphinx_dynamo.model.settings import SETTINGS_FILE
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.rules.registry import Result, declare, each_site
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.links.toctree_lists import is_contents_only, sibling_entry, unlisted_globs
lazy from sphinx_dynamo.links.unseen_entries import unseen_entry
lazy from sphinx_dynamo.parsing.yaml.editing import remove_lines

declare(
    "nav-missing",
    ERROR,
    "A navigation entry without a page.",
    example="A toctree lists `setup`, and `setup.md` was deleted.",
    fix="Correct the entry, or remove it.",
)
CYCLE = declare(
    "nav-cycle",
    ERROR,
    "A navigation entry or an include that leads back to itself.",
    example="`a.md` lists `b`, and `b.md` lists `a`.",
    fix="Remove the entry that closes the cycle.",
)
ORPHAN = declare(
    "nav-orphan",
    ERROR,
    "A page in no navigation and not unlisted. A warning on Fern.",
    example="A new `faq.md` that no toctree lists.",
    fix="List it, or add it to the `unlisted` setting and link to it.",
)
UNREACHABLE = declare(
    "nav-unreachable",
    WARNING,
    "A page that no reader can click their way to.",
    example="A page listed only in the hidden toctree of an orphan.",
    fix="Link to it, or list it in the navigation.",
)
DUPLICATE = declare(
    "nav-duplicate",
    WARNING,
    "A page listed twice in one toctree, or by two pages.",
    example="A toctree with `setup` on two lines.",
    fix="Remove one of the entries.",
)
declare(
    "url-collision",
    ERROR,
    "Two pages with one URL.",
    example="`setup.md` beside `setup.rst`.",
    fix="Rename or delete one of them.",
)


@each_site
def cycles(docs: Docs, site: SiteIndex) -> Iterator[Finding]:
    for entry, cycle in site_graph(docs, site.adapter).cycles():
        message = f"{entry.target} closes a cycle: {' > '.join(cycle)}; remove this entry"
        yield entry.place.finding(CYCLE, message, entry.target)


@each_site
def duplicates(docs: Docs, site: SiteIndex) -> Iterator[Finding]:
    graph, tree = site_graph(docs, site.adapter), docs.project.tree
    for entries in graph.entries.values():
        seen: dict[tuple[str, int, str], Entry] = {}
        for entry in (entry for entry in entries if entry.toctree.line):
            file, line, _ = entry.place
            first = seen.setdefault((file, entry.toctree.line, entry.page), entry)
            if first is not entry:
                message = f"{entry.target} is already in this toctree, on line {first.place.line}"
                edit = remove_lines(tree.read_text(file), file, line, line)
                finding = entry.place.finding(DUPLICATE, message, entry.target, "")
                yield finding._replace(unsafe_edits=(edit,))
    in_cycles = {entry.place for entry, _ in graph.cycles()}
    for parents in graph.parents().values():
        others = {page: entry for page, entry in parents.items() if entry.place not in in_cycles}
        if len(others) > 1:
            yield from _second_parents(docs, site, graph, others)


def _second_parents(
    docs: Docs, site: SiteIndex, graph: SiteGraph, parents: dict[str, Entry]
) -> Iterator[Finding]:
    """Sphinx takes the parent whose name sorts last, even an orphan."""
    taken = max(parents, key=lambda parent: site.pages.get(parent, ""))
    inside = [parent for parent in parents if parent in graph.listed]
    written = [parent for parent, entry in parents.items() if entry.toctree.line]
    # The one to keep comes from a glob, or else is nearest the root. No rename changes that.
    order = navigation_order(docs, site.adapter)
    kept = min(inside or parents, key=lambda parent: (parent in written, order.get(parent, 0)))
    for parent in written:
        entry, is_outside = parents[parent], bool(inside) and parent not in inside
        if parent == kept or entry.place == parents[kept].place:
            continue
        if is_outside and parent != taken and is_contents_only(docs, site, graph, parent):
            continue
        where = "already in the navigation, under" if is_outside else "also listed by"
        message = (
            f"{entry.target} is {where} {kept}; Sphinx takes {taken} for its parent in "
            "breadcrumbs and the sidebar; remove one of the entries"
        )
        yield entry.place.finding(DUPLICATE, message, entry.target)


@each_site
def lost_pages(docs: Docs, site: SiteIndex) -> Iterator[Result]:
    graph, unlisted = site_graph(docs, site.adapter), site.settings.unlisted
    navigation, real = graph.navigation, docs.project.tree.real
    if navigation.roots is None:
        if unknown := site.unknown.navigation:
            yield Unchecked("site navigation", Place(site.config_file), *unknown)
        return
    outside = [page for page in site.pages if page not in graph.in_navigation]
    deliberate = {p for p in outside if real(p) in graph.included or navigation.is_standalone(p)}
    excused = [*deliberate, *(page for page in outside if paths.matches(page, unlisted))]
    accounted = closure([*excused, *navigation.hidden], graph.listed_by) | graph.listed
    unsure: dict[str, Unknown] = {}
    for page in outside:
        if page not in accounted and (why := site.unknown.listing(page)):
            unsure |= dict.fromkeys(closure([page], graph.listed_by) - unsure.keys(), why)
    for page in sorted(accounted - graph.reachable):
        if why := site.unknown.references(page):
            unsure |= dict.fromkeys(closure([page], graph.clickable_from) - unsure.keys(), why)
    report = _LostPages(docs, site, graph)
    for page in (page for page in outside if page not in deliberate):
        if page in accounted and page in graph.reachable:
            continue
        if page in unsure:
            yield Unchecked("unlisted page", Place(page), *unsure[page])
        elif page in accounted:
            yield report.unreachable(page)
        elif not is_contents_only(docs, site, graph, page):
            yield unseen_entry(docs, site, report.orphan(page))
    for file in navigation.unpublished:
        if file not in graph.included and not paths.matches(file, unlisted):
            message = f"{paths.name(file)} is in no navigation, so it is not published"
            yield Place(file).finding(ORPHAN, message)._replace(level=navigation.orphan_level)


class _LostPages:
    """Words the findings about pages outside the navigation."""

    def __init__(self, docs: Docs, site: SiteIndex, graph: SiteGraph) -> None:
        self._docs, self._site, self._graph = docs, site, graph
        self._parents, self._advised = graph.parents(), set[str]()

    def unreachable(self, page: str) -> Finding:
        message = "no reader can reach this page; link to it, or list it in the navigation"
        if page in self._graph.listed:
            message = (
                "the theme's options leave hidden toctrees out of the sidebar, and no link leads "
                "to this page; link to it, or list it in a toctree that is shown"
            )
        for parent in self._parents.get(page, ()):
            message += self._replacement(parent)
        return Place(page).finding(UNREACHABLE, message)

    def orphan(self, page: str) -> Finding:
        is_linked = page in self._graph.reachable
        reach = "though links lead to it" if is_linked else "and no link leads to it"
        finding = (
            Place(page).finding(ORPHAN, "")._replace(level=self._graph.navigation.orphan_level)
        )
        if not is_linked and _is_readme(page) and not any(map(_is_readme, self._graph.listed)):
            finding = finding._replace(level=WARNING)  # here a README is for the repository's host
        if parents := self._parents.get(page):
            message = f"is listed only by {list(parents)[-1]}, which is not in the navigation"
            return finding._replace(message=f"{paths.name(page)} {message}, {reach}")
        advice = "list it in one, or " + (
            "add it to the unlisted setting" if is_linked else "link to it and make it unlisted"
        )
        message = f"{paths.name(page)} is in no toctree, {reach}; {advice}"
        if found := sibling_entry(self._docs, self._site, page):
            parent, edit = found
            message += self._replacement(parent, page)
            fix = f"add {edit.new.strip()} to the toctree in {edit.path}"
            finding = finding._replace(fix=fix, unsafe_edits=(edit,))
        return finding._replace(message=message)

    def _replacement(self, parent: str, *more: str) -> str:
        """The setting that replaces a list which only silences warnings. It is given once."""
        graph = self._graph
        is_silencer = (
            parent not in graph.listed
            and not graph.shown_by(parent)
            and graph.navigation.is_standalone(parent)
        )
        if not is_silencer or parent in self._advised:
            return ""
        self._advised.add(parent)
        globs = unlisted_globs(self._site, graph, [*graph.listed_by(parent), *more])
        return (
            f". The hidden list in {parent} only silences Sphinx; in {SETTINGS_FILE}, "
            f"this replaces it: unlisted = {json.dumps(globs, ensure_ascii=False)}"
        )


def _is_readme(page: str) -> bool:
    return paths.name(page).startswith("README.")
