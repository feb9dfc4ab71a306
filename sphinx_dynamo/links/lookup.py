"""Finds the page, file, folder or label that a link's path names."""

from typing import NamedTuple

from sphinx_dynamo.links import faults, source_code
from sphinx_dynamo.links.anchors import AnchorNames, find_anchor, missing_anchor
from sphinx_dynamo.links.former_targets import former_anchors
from sphinx_dynamo.links.missing import missing
from sphinx_dynamo.links.outcome import (
    ELSEWHERE,
    FILE,
    FOLDER,
    LEFT_ALONE,
    PAGE,
    Outcome,
)
from sphinx_dynamo.links.repairs import find_repair
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import AS_WRITTEN, URL_KINDS, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.hosting import Hosting
from sphinx_dynamo.model.site_index import Anchors, Origin, SiteIndex
from sphinx_dynamo.model.unknown import Unlikely
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs

README_NAMES = ("README.md", "README.rst", "README.mdx", "readme.md")
INDEX_NAMES = (*README_NAMES, "index.md", "index.rst")
SOURCE_SCHEME = "source:"


class Context(NamedTuple):
    """What every link needs, fetched from the cache once for many links."""

    docs: Docs
    project: Project
    sites: tuple[SiteIndex, ...]
    host: SiteIndex
    hosting: Hosting | None
    anchor_names: dict[str, AnchorNames]
    """Of each page to which a link with a dead fragment has led."""


class Lookup:
    """The steps that lead from one link's path to its outcome."""

    __slots__ = ("address", "context", "link", "origin", "site", "tree")

    address: Address
    """Parsed only once the link is known to stay in the repository; most do not."""

    def __init__(self, context: Context, link: Link, origin: Origin, site: SiteIndex) -> None:
        self.context, self.tree = context, context.project.tree
        self.link, self.origin, self.site = link, origin, site

    def parse(self) -> Address:
        self.address = Address.parse(self.link.kind, self.link.target)
        return self.address

    def routes(self, path: str) -> list[Route]:
        return self.site.syntax.routes(self.link.kind, path, self.origin)

    def by_routes(self, site: SiteIndex, routes: list[Route]) -> Outcome:
        kind, address = self.link.kind, self.address
        folder: Outcome | None = None
        for route in routes:
            for path in route.candidates(address.path):
                page = site.page_at(path)
                found = "file" if page else self._kind_at(site, path, route)
                if found == "file":
                    outcome = self._file(site, self.tree.real(path), page)
                    return Outcome(*outcome[:4], path, route, address, *outcome[7:])
                if found and folder is None:
                    folder = Outcome(FOLDER, self.tree.real(path), "", None, path, route, address)
        may_be_label = kind in (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.ANY)
        if may_be_label and not address.tail and (label := site.label(address.path)):
            return Outcome(PAGE, *label)
        if folder and kind in (*CLICKABLE, LinkKind.PATH, LinkKind.TOCTREE):
            return self._folder(site, folder) if kind in CLICKABLE else folder
        served = self.served(site) if kind in URL_KINDS else None
        if served and served.kind == ELSEWHERE and address.path.startswith("../"):
            # It may lead to a neighbour of the site, or be meant for a page of this one.
            repair = find_repair(self.context.docs, routes, address)
            if repair and repair.certain and (repair.page_moved or site.page_at(repair.target)):
                served = None
        return served or self.missing(site, routes)

    def _kind_at(self, site: SiteIndex, path: str, route: Route) -> str | None:
        """What a reader finds at a path. Some files exist on this computer alone."""
        tree, kind = self.tree, self.link.kind
        if route.names_pages_only:
            return None
        real = tree.real(path)
        if kind in URL_KINDS and not tree.is_listed(real) and self.context.project.disk.git:
            if paths.is_outside(real) and kind != LinkKind.IMAGE:
                return None
            if site is self.context.host and not tree.in_submodule(real):
                return None
        return tree.kind(real)

    def _file(self, site: SiteIndex, path: str, page: str | None) -> Outcome:
        link, address = self.link, self.address
        if page and link.kind in (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY):
            return Outcome(PAGE, page)
        if link.kind not in CLICKABLE:
            return Outcome(FILE, path)
        if self.origin.page and not site.syntax.publishes(link, address, page):
            return self._unpublished(site, path, page)
        if page and not address.path.startswith("path:"):
            names_lines = source_code.LINES.fullmatch(address.fragment)
            if not names_lines or address.fragment in site.anchors(page).ids:
                return self.page(site, page)
        return self.file_on_host(path)

    def page(self, site: SiteIndex, page: str) -> Outcome:
        outcome = Outcome(PAGE, page, address=self.address)
        return (
            self._at_fragment(outcome, self._anchors(site, page))
            if self.address.fragment
            else outcome
        )

    def _anchors(self, site: SiteIndex, page: str) -> Anchors:
        """A translation's links to its own page meet the translated headings."""
        file = self.origin.file
        return site.anchors(
            file if page == self.origin.page and site.translated_page(file) else page
        )

    def _at_fragment(self, outcome: Outcome, anchors: Anchors) -> Outcome:
        fragment = self.address.fragment
        if (found := find_anchor(anchors, fragment)) is not None:
            return outcome._replace(fragment=found or fragment)
        disk, file = self.context.project.disk, self.tree.real(outcome.path)
        if anchors.unknown and fragment not in former_anchors(disk, file):
            return outcome._replace(fragment=fragment, unknown=anchors.unknown)
        if self.link.kind == LinkKind.URL and faults.is_tooltip(self.tree, self.link, self.origin):
            return outcome
        names = self.context.anchor_names.get(outcome.path)
        if names is None or names.anchors is not anchors:
            names = self.context.anchor_names[outcome.path] = AnchorNames(anchors)
        finding = missing_anchor(names, fragment, outcome.path, self.link, self.origin)
        return outcome._replace(fragment=fragment, finding=finding)

    def file_on_host(self, path: str) -> Outcome:
        project, link, origin = self.context.project, self.link, self.origin
        fragment = self.address.fragment
        outcome = Outcome(FILE, path, fragment)
        if lines := source_code.LINES.fullmatch(fragment):
            outcome = outcome._replace(
                finding=source_code.check_lines(project, path, lines, link, origin)
            )
        elif fragment and dialect_of(path):
            outcome = self._at_fragment(outcome, self.context.host.anchors(path))._replace(
                fragment=fragment
            )
        elif fragment and self.address.path.startswith(SOURCE_SCHEME):
            span = source_code.symbol_lines(project, path, fragment, link, origin)
            if isinstance(span, Finding):
                return Outcome(FILE, path, "", span)
            hosting = self.context.hosting
            outcome = Outcome(FILE, path, hosting.lines_fragment(*span) if hosting else "")
        if outcome.finding is None and link.text:
            return outcome._replace(finding=source_code.check_name(project, path, link, origin))
        return outcome

    def _folder(self, site: SiteIndex, folder: Outcome) -> Outcome:
        if self.origin.page and not site.syntax.publishes(self.link, self.address, None):
            return self._unpublished(site, folder.path, None)
        indexes = [paths.join(folder.named or "", name) for name in INDEX_NAMES]
        if page := _first_page(site, indexes):
            outcome = self.page(site, page)._replace(named=folder.named, route=folder.route)
            is_top = outcome.finding and self.address.fragment == "readme"  # as on the host
            return outcome._replace(fragment="", finding=None) if is_top else outcome
        if self.address.fragment and (
            readme := next(filter(self.tree.kind, indexes[: len(README_NAMES)]), None)
        ):
            shown = self.file_on_host(self.tree.real(readme))
            return folder._replace(fragment=self.address.fragment, finding=shown.finding)
        return folder

    def on_this_page(self) -> Outcome:
        site, origin, name = self.site, self.origin, self.address.fragment
        if self.link.kind not in CLICKABLE or not name:
            return LEFT_ALONE
        if site is self.context.host:
            return self.file_on_host(origin.file)
        page = origin.page or origin.file
        if self.link.kind == LinkKind.URL or name in self._anchors(site, page).ids:
            return self.page(site, page)
        # MyST looks further for `#name`: at labels, documents and objects anywhere in the site.
        if label := site.label(name):
            return Outcome(PAGE, *label)
        routes = [
            r for r in site.syntax.routes(LinkKind.DOC, name, origin) if r.ending != AS_WRITTEN
        ]
        if named := _first_page(site, [path for r in routes for path in r.candidates(name)]):
            return Outcome(PAGE, named)
        unresolved = faults.unresolved_name(site, self.link, name, origin)
        if unresolved and isinstance(unresolved.unknown, Unlikely):
            return faults.unless(unresolved.unknown, self.page(site, page))
        return unresolved or self.page(site, page)

    def served(self, site: SiteIndex, prefix: str = "") -> Outcome | None:
        """The link read as a URL of the site."""
        served = site.syntax.serve(self.link, self.address, self.origin, prefix)
        if served is None:
            return None
        if served.page:
            return self.page(site, served.page)._replace(url=served.url)
        return Outcome(ELSEWHERE, unknown=served.unknown)

    def label(self, name: str, advice: str = "") -> Outcome:
        site, link, origin = self.site, self.link, self.origin
        if label := site.label(name):
            return Outcome(PAGE, *label)
        return faults.no_label(self.context.project, link, name, origin, site, advice)

    def missing(self, site: SiteIndex, routes: list[Route], prefix: str = "") -> Outcome:
        docs = self.context.docs
        return missing(docs, self.link, self.address, self.origin, routes, site, prefix)

    def _unpublished(self, site: SiteIndex, path: str, page: str | None) -> Outcome:
        if served := self.served(site):
            return served
        if paths.is_under(path, site.root) and site.syntax.reads_as_url(self.link, self.address):
            return self.missing(site, [])
        project, url = self.context.project, page and site.pages[page]
        outcome = faults.unpublished(project, self.link, self.address, self.origin, path, url)
        unknown = None if page else site.unknown.links_to_files()
        return faults.unless(unknown, outcome) if unknown else outcome


def _first_page(site: SiteIndex, candidates: list[str]) -> str | None:
    return next(filter(None, map(site.page_at, candidates)), None)
