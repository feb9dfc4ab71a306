"""Pages that readers cannot find, and navigation that contradicts itself."""

from collections.abc import Iterator

from sphinx_dynamo.links.reachability import closure, site_graph
from sphinx_dynamo.links.sources import Entry
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding, Place
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.rules.registry import Result, declare, each_site
from sphinx_dynamo.sites.docs import Docs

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
    "A page listed twice in one toctree, or in an orphan's hidden toctree as well.",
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
    graph = site_graph(docs, site.adapter)
    for parent, entries in graph.entries.items():
        seen: dict[tuple[str, int, str], Entry] = {}
        for entry in (entry for entry in entries if entry.toctree.line):
            first = seen.setdefault((entry.place.path, entry.toctree.line, entry.page), entry)
            if first is not entry:
                message = f"{entry.target} is already in this toctree, on line {first.place.line}"
                yield entry.place.finding(DUPLICATE, message, entry.target)
            elif (
                entry.toctree.hidden
                and entry.page in graph.in_navigation
                and parent not in graph.in_navigation
                and graph.navigation.is_standalone(parent)
            ):
                message = f"{entry.target} is already in the navigation; remove this entry"
                yield entry.place.finding(DUPLICATE, message, entry.target)


@each_site
def lost_pages(docs: Docs, site: SiteIndex) -> Iterator[Result]:
    graph, unlisted = site_graph(docs, site.adapter), site.settings.unlisted
    navigation, real = graph.navigation, docs.project.tree.real
    if navigation.roots is None:
        return

    def orphan(page: str, message: str) -> Finding:
        finding = Place(page).finding(ORPHAN, f"{paths.name(page)} {message}")
        return finding._replace(level=navigation.orphan_level)

    outside = [page for page in site.pages if page not in graph.in_navigation]
    parents = {child: page for page in outside for child in graph.listed_by(page)}
    deliberate = {p for p in outside if real(p) in graph.included or navigation.is_standalone(p)}
    excused = [*deliberate, *(page for page in outside if paths.matches(page, unlisted))]
    accounted = closure([*excused, *navigation.hidden], graph.listed_by)
    unsure = closure(filter(site.unknown.listing, set(outside) - accounted), graph.listed_by)
    maybe_linked = filter(site.unknown.references, accounted - graph.reachable)
    unsure |= closure(maybe_linked, graph.clickable_from)
    for page in outside:
        if page in unsure or page in deliberate:
            continue
        if page in accounted:
            if page not in graph.reachable:
                message = "no reader can reach this page; link to it, or list it in the navigation"
                yield Place(page).finding(UNREACHABLE, message)
        elif page in parents:
            yield orphan(page, f"is listed only by {parents[page]}, which is not in the navigation")
        else:
            yield orphan(
                page, "is in no toctree; list it in one, or add it to the unlisted setting"
            )
    for file in navigation.unpublished:
        if file not in graph.included and not paths.matches(file, unlisted):
            yield orphan(file, "is in no navigation, so it is not published")
