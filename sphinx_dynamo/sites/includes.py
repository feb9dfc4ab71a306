"""Reads a page together with the files that it includes."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import HTML, OPAQUE, RST, Ignore, Link, LinkKind
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.site_index import Content, Excerpt, Origin, Source
from sphinx_dynamo.parsing.documents import document, outline, scan_problems
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import Cache, query
from sphinx_dynamo.workspace.tree import Tree


class Includer(Protocol):
    """A site whose pages may include other files."""

    @property
    def project(self) -> Project: ...
    @property
    def cache(self) -> Cache: ...
    @property
    def root(self) -> str: ...

    def dialect(self, path: str) -> str | None:
        """How a file is read; None if only a build can read it."""

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]: ...

    def excerpt(self, path: str, dialect: str, options: Mapping[str, str]) -> Excerpt:
        """What an include with these options, written in this dialect, takes from a file."""


class Cycle(NamedTuple):
    """An include that leads back to a file which is being included."""

    excerpt: Excerpt
    target: str
    included: str


class Includes(NamedTuple):
    excerpts: list[Excerpt]
    """The page's own file, then everything that it includes."""
    cycles: list[Cycle]


@query
def includes(site: Includer, file: str, page: str) -> Includes:
    tree, dialect = site.project.tree, site.dialect(page or file)
    if dialect is None or tree.kind(file) != "file":
        return Includes([], [])
    excerpts, cycles = [Excerpt(file, dialect)], []
    trails = {excerpts[0]: {excerpts[0]}}
    for excerpt in excerpts:
        for link in outline(tree, excerpt).includes:
            included = _included(site, link, Origin(excerpt.file, page), excerpt.dialect)
            if included and included in trails[excerpt]:
                cycles.append(Cycle(excerpt, link.target, included.file))
            elif included and included not in trails:
                trails[included] = trails[excerpt] | {included}
                excerpts.append(included)
    return Includes(excerpts, cycles)


def _included(site: Includer, link: Link, origin: Origin, dialect: str) -> Excerpt | None:
    tree, written = site.project.tree, Address.parse(link.kind, link.target).path
    for route in site.routes(link.kind, written, origin):
        path = tree.real(route.candidates(written)[0])
        if tree.kind(path) == "file" and not paths.is_outside(path):
            if link.kind == LinkKind.RAW_HTML:
                return Excerpt(path, HTML)
            return site.excerpt(path, dialect, link.options)
    return None


def read_page(site: Includer, file: str, page: str) -> Content:
    """The links and uses that the scanners find on a page."""
    tree, excerpts = site.project.tree, includes(site, file, page).excerpts
    ignores: list[tuple[str, Ignore]] = []
    content = Content(excerpts, [], [], cycle_findings(site, file, page), ignores)
    for part, dialect, first, last in excerpts:
        scanned = document(tree, part, dialect)
        content.links.extend([(part, link) for link in scanned.links if first <= link.line <= last])
        content.uses.extend(
            use if use.name == "mark" else use._replace(page=page, site=site.root)
            for use in scanned.uses
            if use.name == "mark" or first <= use.line <= last
        )
        content.problems.extend(scan_problems(tree, part, dialect))
        ignores += [(part, ignore) for ignore in scanned.ignores]
    return content


def cycle_findings(site: Includer, file: str, page: str) -> list[Finding]:
    return [
        Place(excerpt.file, link.line, link.column).finding(
            "nav-cycle", f"{target} comes to include itself; remove this include", target
        )
        for excerpt, target, _ in includes(site, file, page).cycles
        for link in document(site.project.tree, excerpt.file, excerpt.dialect).links
        if link.kind == LinkKind.INCLUDE and link.target == target and excerpt.holds(link.line)
    ]


def read_unpublished(project: Project, source: Source, dialect: str, tentative: bool) -> Content:
    """A file that no site publishes, less the parts that one includes."""
    scanned = document(project.tree, source.file, dialect)
    links = [
        (source.file, link._replace(tentative=True) if tentative else link)
        for link in scanned.links
        if not (source.shown and any(excerpt.holds(link.line) for excerpt in source.shown))
    ]
    marks = [use for use in scanned.uses if use.name == "mark"]
    problems = list(scan_problems(project.tree, source.file, dialect))
    return Content(
        [Excerpt(source.file, dialect)],
        links,
        marks,
        problems,
        [(source.file, ignore) for ignore in scanned.ignores],
    )


def with_firm_references(tree: Tree, content: Content) -> Content:
    """Judge undefined `name`_ references where no other file can define them."""
    if len(content.excerpts) == 1 and content.excerpts[0].dialect == RST:
        found = outline(tree, content.excerpts[0])
        if not found.includes and OPAQUE not in found.traits:
            content.links[:] = [
                (file, link._replace(tentative=False) if link.mistake else link)
                for file, link in content.links
            ]
    return content
