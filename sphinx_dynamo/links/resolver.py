"""The one answer to "where does this link lead, from this file?"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sphinx_dynamo.findings.finding import Finding
from sphinx_dynamo.links import faults, source_code
from sphinx_dynamo.links.anchors import find_anchor, host_anchors, missing_anchor
from sphinx_dynamo.links.outcome import (
    FILE,
    FOLDER,
    LEFT_ALONE,
    LEFT_TO_SPHINX,
    PAGE,
    Outcome,
)
from sphinx_dynamo.markup.document import Link, LinkKind
from sphinx_dynamo.project import Project
from sphinx_dynamo.repository import paths
from sphinx_dynamo.sites.addresses import AS_WRITTEN, SCHEME, URL_KINDS, Address, Route
from sphinx_dynamo.sites.site import Origin, Site
from sphinx_dynamo.sites.urls import Served

INDEX_NAMES = ("README.md", "README.rst", "README.mdx", "readme.md", "index.md", "index.rst")
SOURCE_SCHEME = "source:"
CLICKABLE = (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.URL)

_SPHINX_ONLY = (LinkKind.DOC, LinkKind.REF, LinkKind.ANY, LinkKind.TOCTREE)
_TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\{\w+\}|%7B%7B|<\w+>|\|\w+\||^\$\w|^<.*>$")


def is_template(link: Link) -> bool:
    """Whether something will fill the target in before a reader sees it."""
    return _TEMPLATE.search(link.target) is not None


class Resolver:
    def __init__(self, project: Project, sites: Sequence[Site]) -> None:
        self.project, self.sites, self.tree = project, sites, project.tree

    def resolve(self, link: Link, origin: Origin) -> Outcome:
        outcome = self._resolve(link, origin)
        is_built = origin.site and origin.site.is_built
        if outcome.finding and (link.tentative or (not is_built and is_template(link))):
            is_sure = bool(outcome.finding.edits) and outcome.finding.rule == "link-moved"
            return outcome if is_sure else outcome._replace(finding=None)
        return outcome

    def _resolve(self, link: Link, origin: Origin) -> Outcome:
        site, kind, target = origin.site, link.kind, link.target.strip()
        if kind == LinkKind.SYNTAX:
            return self._mistake(link, origin)
        if kind in (LinkKind.REFERENCE, LinkKind.GLOB) or (kind in _SPHINX_ONLY and site is None):
            return LEFT_ALONE
        if kind == LinkKind.REF and site:
            return self._label(link, " ".join(target.split()), origin, site)
        if scheme := SCHEME.match(target):
            if kind in URL_KINDS:
                return self._with_scheme(link, scheme[1].lower(), origin)
            if target.startswith("://", len(scheme[1])):
                return LEFT_ALONE
        if target.startswith("//") or not target:
            return LEFT_ALONE
        address = Address.parse(kind, link.target)
        if not address.path:
            return self._on_this_page(link, address, origin)
        return self._by_routes(link, address, origin, self.routes(link, address.path, origin))

    def routes(self, link: Link, path: str, origin: Origin) -> list[Route]:
        if link.kind == LinkKind.PATH:
            slash = "/" * path.startswith("/")
            return [
                Route.from_file(origin.file) if link.detail is None else Route(link.detail, slash)
            ]
        if origin.site:
            return origin.site.routes(link.kind, path, origin)
        return [Route("", "/") if path.startswith("/") else Route.from_file(origin.file)]

    def _with_scheme(self, link: Link, scheme: str, origin: Origin) -> Outcome:
        site, hosting, url = origin.site, self.project.hosting, link.target.strip()
        if expansion := site and site.expand_scheme(url):
            own = hosting and hosting.own_prefix(expansion[0])
            if not own or not expansion[1].startswith(own):
                return LEFT_ALONE
            address = Address.parse(link.kind, link.target)
            route = Route(paths.join("", expansion[1][len(own) :]), address.path[: len(scheme) + 1])
            return self._by_routes(link, address, origin, [route], on_host=True)
        if scheme in ("http", "https"):
            return self._web_url(link, url, origin)
        address = Address.parse(link.kind, link.target)
        if scheme == SOURCE_SCHEME[:-1]:
            prefix = address.path[: len(SOURCE_SCHEME) + address.path.startswith("/", 7)]
            routes = [Route("", prefix), Route.from_file(origin.file)._replace(prefix=prefix)]
            return self._by_routes(link, address, origin, routes, on_host=True)
        if site and scheme in ("project", "path"):
            prefix, path = address.path[: len(scheme) + 1], address.path[len(scheme) + 1 :]
            if not path:
                return self._on_this_page(link, address, origin)
            routes = [r._replace(prefix=prefix + r.prefix) for r in self.routes(link, path, origin)]
            return self._by_routes(link, address, origin, routes)
        return faults.local_path(self.project, link, address, origin) or LEFT_ALONE

    def _web_url(self, link: Link, url: str, origin: Origin) -> Outcome:
        hosting = self.project.hosting
        if prefix := hosting and hosting.own_prefix(url):
            address = Address.parse(link.kind, link.target)
            return self._by_routes(link, address, origin, [Route("", prefix)], on_host=True)
        # The site with the longest address comes first: sites may lie one inside another.
        owners = [(prefix, site) for site in self.sites if (prefix := site.own_prefix(url))]
        if not owners:
            return LEFT_ALONE
        prefix, site = max(owners, key=lambda owner: len(owner[0]))
        address = Address.parse(link.kind, link.target)
        routes = site.url_routes(prefix, address.path)
        for route in routes:
            for path in route.candidates(address.path):
                if path in site.pages():
                    return self._page(link, address, origin, site, path)._replace(
                        named=path, route=route
                    )
        if served := site.serve(link, address, origin, prefix):
            return self._served(link, address, origin, site, served)
        return faults.missing(self.project, link, address, origin, routes, site, prefix)

    def _by_routes(
        self,
        link: Link,
        address: Address,
        origin: Origin,
        routes: list[Route],
        on_host: bool = False,
    ) -> Outcome:
        site = None if on_host or link.kind == LinkKind.PATH else origin.site
        folder: Outcome | None = None
        for route in routes:
            for path in route.candidates(address.path):
                page = site.page_at(path) if site else None
                if not page and route.ending not in (AS_WRITTEN, ".*"):
                    continue
                kind = "file" if page else self.tree.kind(path)
                if kind and paths.is_outside(path) and self.project.git and link.kind in CLICKABLE:
                    continue  # it exists here, but not for a reader
                if kind == "file":
                    outcome = self._file(link, address, origin, site, path, page)
                    return outcome._replace(named=path, route=route, address=address)
                if kind and folder is None:
                    folder = Outcome(FOLDER, self.tree.real(path), "", None, path, route, address)
        may_be_label = link.kind in (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.ANY)
        if site and may_be_label and not address.tail and (label := site.label(address.path)):
            return Outcome(PAGE, *label)
        if folder and (link.kind in (*CLICKABLE, LinkKind.PATH, LinkKind.TOCTREE)):
            return self._folder(link, address, origin, site, folder)
        if site and link.kind in URL_KINDS and (served := site.serve(link, address, origin, "")):
            return self._served(link, address, origin, site, served)
        return faults.missing(self.project, link, address, origin, routes, site)

    def _file(
        self,
        link: Link,
        address: Address,
        origin: Origin,
        site: Site | None,
        path: str,
        page: str | None,
    ) -> Outcome:
        real = self.tree.real(path)
        if link.kind in (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY):
            return Outcome(PAGE, page) if page else Outcome(FILE, real)
        if link.kind not in CLICKABLE:
            return Outcome(FILE, real)
        if site and origin.page and not site.publishes(link, address, page):
            return self._unpublished(link, address, origin, site, real, page)
        is_source_view = source_code.LINES.fullmatch(address.fragment) or address.path.startswith(
            "path:"
        )
        if (
            site
            and page
            and not (is_source_view and address.fragment not in site.anchors(page).ids)
        ):
            return self._page(link, address, origin, site, page)
        return self._file_on_host(link, address, origin, real)

    def _page(self, link: Link, address: Address, origin: Origin, site: Site, page: str) -> Outcome:
        fragment = address.fragment
        if not fragment:
            return Outcome(PAGE, page, address=address)
        anchors = site.anchors_seen_from(origin, page)
        found = find_anchor(anchors, fragment, on_host=False)
        if found is None:
            finding = missing_anchor(anchors, fragment, page, link, origin)
            return Outcome(PAGE, page, fragment, finding, address=address)
        return Outcome(PAGE, page, found, address=address)

    def _file_on_host(self, link: Link, address: Address, origin: Origin, path: str) -> Outcome:
        project, fragment = self.project, address.fragment
        finding: Finding | None = None
        if lines := source_code.LINES.fullmatch(fragment):
            finding = source_code.check_lines(project, path, lines, link, origin)
        elif fragment and (anchors := host_anchors(project, path)):
            if find_anchor(anchors, fragment, on_host=True) is None:
                finding = missing_anchor(anchors, fragment, path, link, origin)
        elif fragment and address.path.startswith(SOURCE_SCHEME):
            span = source_code.symbol_lines(project, path, fragment, link, origin)
            if isinstance(span, Finding):
                return Outcome(FILE, path, "", span)
            fragment = project.hosting.lines_fragment(*span) if project.hosting else ""
        if finding is None and link.text:
            finding = source_code.check_name(project, path, link, origin)
        return Outcome(FILE, path, fragment, finding)

    def _folder(
        self, link: Link, address: Address, origin: Origin, site: Site | None, folder: Outcome
    ) -> Outcome:
        if link.kind not in CLICKABLE:
            return folder
        if site and origin.page and not site.publishes(link, address, None):
            return self._unpublished(link, address, origin, site, folder.path, None)
        indexes = [paths.join(folder.named or "", name) for name in INDEX_NAMES]
        if site and (page := next(filter(None, map(site.page_at, indexes)), None)):
            outcome = self._page(link, address, origin, site, page)
            return outcome._replace(named=folder.named, route=folder.route)
        readme = next((path for path in indexes[:4] if self.tree.kind(path)), None)
        if address.fragment and readme:
            shown = self._file_on_host(link, address, origin, self.tree.real(readme))
            return folder._replace(fragment=address.fragment, finding=shown.finding)
        return folder

    def _on_this_page(self, link: Link, address: Address, origin: Origin) -> Outcome:
        site = origin.site
        if link.kind not in CLICKABLE or not address.fragment:
            return LEFT_ALONE
        if site is None:
            return self._file_on_host(link, address, origin, origin.file)
        outcome = self._page(link, address, origin, site, origin.page or origin.file)
        if (
            link.kind == LinkKind.URL
            or address.fragment in site.anchors_seen_from(origin, outcome.path).ids
        ):
            return outcome
        # MyST looks further for `#name`: at labels, documents and objects anywhere in the site.
        if label := site.label(address.fragment):
            return Outcome(PAGE, *label)
        for route in site.routes(LinkKind.DOC, address.fragment, origin):
            if route.ending != AS_WRITTEN and (
                page := next(
                    filter(None, map(site.page_at, route.candidates(address.fragment))), None
                )
            ):
                return Outcome(PAGE, page)
        return LEFT_TO_SPHINX if site.may_know(link, address.fragment, origin) else outcome

    def _served(
        self, link: Link, address: Address, origin: Origin, site: Site, served: Served
    ) -> Outcome:
        if not served.page:
            return LEFT_ALONE
        return self._page(link, address, origin, site, served.page)._replace(url=served.url)

    def _label(self, link: Link, name: str, origin: Origin, site: Site) -> Outcome:
        if label := site.label(name):
            return Outcome(PAGE, *label)
        if site.may_know(link, name, origin):
            return LEFT_TO_SPHINX
        return faults.no_label(link, name, origin, site)

    def _unpublished(
        self, link: Link, address: Address, origin: Origin, site: Site, path: str, page: str | None
    ) -> Outcome:
        if served := site.serve(link, address, origin, ""):
            return self._served(link, address, origin, site, served)
        if paths.is_under(path, site.root) and site.reads_as_url(link, address):
            return faults.missing(self.project, link, address, origin, [], site)  # meant as a URL
        return faults.unpublished(
            self.project, link, address, origin, path, page and site.pages()[page]
        )

    def _mistake(self, link: Link, origin: Origin) -> Outcome:
        right = link.detail[1]
        meant = self._resolve(link._replace(kind=LinkKind.LINK), origin) if right else LEFT_ALONE
        return meant._replace(finding=faults.mistake(link, origin, meant))
