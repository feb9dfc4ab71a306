"""The one answer to "where does this link lead, from this file?"."""

import re
from collections.abc import Sequence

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
from sphinx_dynamo.links.repairs import find_repair
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import AS_WRITTEN, SCHEME, URL_KINDS, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, ROLE_KINDS, Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Origin, Site

_README_NAMES = ("README.md", "README.rst", "README.mdx", "readme.md")
INDEX_NAMES = (*_README_NAMES, "index.md", "index.rst")
SOURCE_SCHEME = "source:"

_NOT_JUDGED = (LinkKind.REFERENCE, LinkKind.GLOB, LinkKind.DEFAULT_ROLE)
_SPHINX_ONLY = (*ROLE_KINDS, LinkKind.TOCTREE)
_TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\{\w+\}|%7B%7B|<\w+>|\|\w+\||^\$\w|^<.*>$")


def is_template(link: Link) -> bool:
    """Whether something will fill the target in before a reader sees it."""
    return _TEMPLATE.search(link.target) is not None


class Resolver:
    def __init__(self, project: Project, sites: Sequence[Site]) -> None:
        self.project, self.sites, self.tree = project, sites, project.tree

    def resolve(self, link: Link, origin: Origin) -> Outcome:
        outcome = _Inquiry(self, link, origin).answer()
        is_built = origin.site and origin.site.is_built
        if outcome.finding and (link.tentative or (not is_built and is_template(link))):
            is_sure = bool(outcome.finding.edits) and outcome.finding.rule == "link-moved"
            return outcome._replace(
                finding=outcome.finding._replace(level=WARNING) if is_sure else None
            )
        return outcome


class _Inquiry:
    """The resolution of one link."""

    address: Address
    """Parsed only once the link is known to stay in the repository; most do not."""

    def __init__(self, resolver: Resolver, link: Link, origin: Origin) -> None:
        self.resolver, self.project, self.tree = resolver, resolver.project, resolver.tree
        self.link, self.origin = link, origin

    def answer(self) -> Outcome:
        site, kind, target = self.origin.site, self.link.kind, self.link.target.strip()
        if kind == LinkKind.SYNTAX:
            return self._mistake()
        if kind in _NOT_JUDGED or (kind in _SPHINX_ONLY and site is None):
            return LEFT_ALONE
        if kind == LinkKind.REF and site:
            return self._label(" ".join(target.split()), site)
        scheme = SCHEME.match(target)
        if kind == LinkKind.TOCTREE and target.startswith(("http://", "https://")):
            self.link = self.link._replace(kind=LinkKind.URL)
            return self._web_url(target)
        if scheme and kind in URL_KINDS:
            return self._with_scheme(scheme[1].lower(), target)
        if not target or target.startswith("//", scheme.end() if scheme else 0):
            return LEFT_ALONE
        path = self._parse().path
        return self._by_routes(self._routes(path)) if path else self._on_this_page()

    def _parse(self) -> Address:
        self.address = Address.parse(self.link.kind, self.link.target)
        return self.address

    def _routes(self, path: str) -> list[Route]:
        link, origin, slash = self.link, self.origin, "/" * path.startswith("/")
        if link.kind == LinkKind.PATH and link.base is not None:
            return [Route(link.base, slash)]
        if origin.site and link.kind != LinkKind.PATH:
            return origin.site.routes(link.kind, path, origin)
        return [Route("", slash) if slash else Route.from_file(origin.file)]

    def _with_scheme(self, scheme: str, url: str) -> Outcome:
        site = self.origin.site
        expansion = site.expand_scheme(url) if site else None
        if expansion is None and scheme in ("http", "https"):
            return self._web_url(url)
        prefix, colon, path = self._parse().path.partition(":")
        prefix += colon
        if expansion:
            hosting, (expanded, start) = self.project.hosting, expansion
            own = hosting and hosting.own_prefix(expanded)
            if not own or not start.startswith(own):
                return LEFT_ALONE
            return self._by_routes([Route(paths.join("", start[len(own) :]), prefix)], on_host=True)
        if prefix == SOURCE_SCHEME:
            prefix += "/" * path.startswith("/")
            beside = Route.from_file(self.origin.file)._replace(prefix=prefix)
            return self._by_routes([Route("", prefix), beside], on_host=True)
        if site and scheme in ("project", "path"):
            routes = [route._replace(prefix=prefix + route.prefix) for route in self._routes(path)]
            return self._by_routes(routes) if path else self._on_this_page()
        if local := faults.local_path(self.project, self.link, self.address, self.origin):
            return local
        is_markdown = self.link.kind in (LinkKind.LINK, LinkKind.DEFINITION)
        if site and is_markdown and not site.is_url(url):
            routes = self._routes(self.address.path)
            if any(
                self.tree.kind(path) for r in routes for path in r.candidates(self.address.path)
            ):
                return self._by_routes(routes)
            advice = f"; if it is a URL, add {scheme} to myst_url_schemes"
            return self._label(self.address.path, site, advice)
        return LEFT_ALONE

    def _web_url(self, url: str) -> Outcome:
        hosting = self.project.hosting
        if prefix := hosting and hosting.own_prefix(url):
            self._parse()
            return self._by_routes([Route("", prefix)], on_host=True)
        owners = [(prefix, s) for s in self.resolver.sites if (prefix := s.own_prefix(url))]
        if not owners:
            return LEFT_ALONE
        # The longest address wins, as one site may lie inside another.
        prefix, site = max(owners, key=lambda owner: len(owner[0]))
        routes = site.url_routes(prefix, self._parse().path)
        for route in routes:
            for path in route.candidates(self.address.path):
                if path in site.pages():
                    return self._page(site, path)._replace(named=path, route=route)
        return self._served(site, prefix) or self._missing(routes, site, prefix)

    def _by_routes(self, routes: list[Route], on_host: bool = False) -> Outcome:
        kind, address = self.link.kind, self.address
        site = None if on_host or kind == LinkKind.PATH else self.origin.site
        folder: Outcome | None = None
        for route in routes:
            for path in route.candidates(address.path):
                page = site.page_at(path) if site else None
                found = "file" if page else self._kind_at(path, route)
                if found == "file":
                    outcome = self._file(site, self.tree.real(path), page)
                    return Outcome(*outcome[:4], path, route, address, outcome.url)
                if found and folder is None:
                    folder = Outcome(FOLDER, self.tree.real(path), "", None, path, route, address)
        may_be_label = kind in (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.ANY)
        if site and may_be_label and not address.tail and (label := site.label(address.path)):
            return Outcome(PAGE, *label)
        if folder and kind in (*CLICKABLE, LinkKind.PATH, LinkKind.TOCTREE):
            return self._folder(site, folder) if kind in CLICKABLE else folder
        served = self._served(site) if site and kind in URL_KINDS else None
        if served is LEFT_ALONE and address.path.startswith("../"):
            # It may lead to a neighbour of the site, or have stayed behind when its page moved.
            repair = find_repair(self.project, routes, address, site)
            served = None if repair and repair.page_moved and repair.certain else served
        return served or self._missing(routes, site)

    def _kind_at(self, path: str, route: Route) -> str | None:
        if route.names_pages_only:
            return None
        is_published = self.link.kind in (*CLICKABLE, LinkKind.EMBED)
        if is_published and self.project.git and paths.is_outside(self.tree.real(path)):
            return None  # it may exist on this computer, but must not reach a reader
        return self.tree.kind(path)

    def _file(self, site: Site | None, path: str, page: str | None) -> Outcome:
        link, address = self.link, self.address
        if page and link.kind in (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY):
            return Outcome(PAGE, page)
        if link.kind not in CLICKABLE:
            return Outcome(FILE, path)
        if site and self.origin.page and not site.publishes(link, address, page):
            return self._unpublished(site, path, page)
        if site and page and not address.path.startswith("path:"):
            names_lines = source_code.LINES.fullmatch(address.fragment)
            if not names_lines or address.fragment in site.anchors(page).ids:
                return self._page(site, page)
        return self._file_on_host(path)

    def _page(self, site: Site, page: str) -> Outcome:
        fragment, finding = self.address.fragment, None
        if fragment:
            anchors = site.anchors_seen_from(self.origin, page)
            found = find_anchor(anchors, fragment, on_host=False)
            if found is None:
                finding = missing_anchor(anchors, fragment, page, self.link, self.origin)
            fragment = found or fragment
        return Outcome(PAGE, page, fragment, finding, address=self.address)

    def _file_on_host(self, path: str) -> Outcome:
        project, link, origin = self.project, self.link, self.origin
        fragment = self.address.fragment
        finding: Finding | None = None
        if lines := source_code.LINES.fullmatch(fragment):
            finding = source_code.check_lines(project, path, lines, link, origin)
        elif fragment and (anchors := host_anchors(project, path)):
            if find_anchor(anchors, fragment, on_host=True) is None:
                finding = missing_anchor(anchors, fragment, path, link, origin)
        elif fragment and self.address.path.startswith(SOURCE_SCHEME):
            span = source_code.symbol_lines(project, path, fragment, link, origin)
            if isinstance(span, Finding):
                return Outcome(FILE, path, "", span)
            fragment = project.hosting.lines_fragment(*span) if project.hosting else ""
        if finding is None and link.text:
            finding = source_code.check_name(project, path, link, origin)
        return Outcome(FILE, path, fragment, finding)

    def _folder(self, site: Site | None, folder: Outcome) -> Outcome:
        if site and self.origin.page and not site.publishes(self.link, self.address, None):
            return self._unpublished(site, folder.path, None)
        indexes = [paths.join(folder.named or "", name) for name in INDEX_NAMES]
        if site and (page := _first_page(site, indexes)):
            return self._page(site, page)._replace(named=folder.named, route=folder.route)
        readme = next(filter(self.tree.kind, indexes[: len(_README_NAMES)]), None)
        if self.address.fragment and readme:
            shown = self._file_on_host(self.tree.real(readme))
            return folder._replace(fragment=self.address.fragment, finding=shown.finding)
        return folder

    def _on_this_page(self) -> Outcome:
        origin, name = self.origin, self.address.fragment
        if self.link.kind not in CLICKABLE or not name:
            return LEFT_ALONE
        if (site := origin.site) is None:
            return self._file_on_host(origin.file)
        page = origin.page or origin.file
        if self.link.kind == LinkKind.URL or name in site.anchors_seen_from(origin, page).ids:
            return self._page(site, page)
        # MyST looks further for `#name`: at labels, documents and objects anywhere in the site.
        if label := site.label(name):
            return Outcome(PAGE, *label)
        routes = [r for r in site.routes(LinkKind.DOC, name, origin) if r.ending != AS_WRITTEN]
        if named := _first_page(site, [path for r in routes for path in r.candidates(name)]):
            return Outcome(PAGE, named)
        return LEFT_TO_SPHINX if site.may_know(self.link, name, origin) else self._page(site, page)

    def _served(self, site: Site, prefix: str = "") -> Outcome | None:
        """The link read as a URL of the site."""
        served = site.serve(self.link, self.address, self.origin, prefix)
        if served is None:
            return None
        return self._page(site, served.page)._replace(url=served.url) if served.page else LEFT_ALONE

    def _label(self, name: str, site: Site, advice: str = "") -> Outcome:
        if label := site.label(name):
            return Outcome(PAGE, *label)
        if site.may_know(self.link, name, self.origin):
            return LEFT_TO_SPHINX
        return faults.no_label(self.link, name, self.origin, site, advice)

    def _missing(self, routes: list[Route], site: Site | None, prefix: str = "") -> Outcome:
        return faults.missing(
            self.project, self.link, self.address, self.origin, routes, site, prefix
        )

    def _unpublished(self, site: Site, path: str, page: str | None) -> Outcome:
        if served := self._served(site):
            return served
        if paths.is_under(path, site.root) and site.reads_as_url(self.link, self.address):
            return self._missing([], site)
        url = page and site.pages()[page]
        return faults.unpublished(self.project, self.link, self.address, self.origin, path, url)

    def _mistake(self) -> Outcome:
        meant = LEFT_ALONE
        if self.link.mistake and self.link.mistake.right:
            rightly_written = self.link._replace(kind=LinkKind.LINK, mistake=None)
            meant = _Inquiry(self.resolver, rightly_written, self.origin).answer()
        return meant._replace(finding=faults.mistake(self.link, self.origin, meant))


def _first_page(site: Site, candidates: list[str]) -> str | None:
    return next(filter(None, map(site.page_at, candidates)), None)
