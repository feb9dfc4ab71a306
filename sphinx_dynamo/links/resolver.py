"""Says where a link leads. Every rule, fix and move gets its answer here."""

import re

from sphinx_dynamo.links import faults, source_code
from sphinx_dynamo.links.anchors import absent_from_html, find_anchor, missing_anchor
from sphinx_dynamo.links.former_targets import former_anchors
from sphinx_dynamo.links.outcome import (
    ELSEWHERE,
    FILE,
    FOLDER,
    LEFT_ALONE,
    NOWHERE,
    PAGE,
    Outcome,
    fault,
)
from sphinx_dynamo.links.repairs import find_repair
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import AS_WRITTEN, SCHEME, URL_KINDS, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding
from sphinx_dynamo.model.hosting import HOST_PAGE, Hosting
from sphinx_dynamo.model.site_index import Anchors, Origin, SiteIndex
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.sites.docs import Docs

_README_NAMES = ("README.md", "README.rst", "README.mdx", "readme.md")
INDEX_NAMES = (*_README_NAMES, "index.md", "index.rst")
SOURCE_SCHEME = "source:"

_NOT_JUDGED = (LinkKind.REFERENCE, LinkKind.GLOB, LinkKind.DEFAULT_ROLE)
_TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\{\w+\}|%7B%7B|<\w+>|\|\w+\||^\$\w|^<.*>$")


def is_template(link: Link) -> bool:
    """Whether something will fill the target in before a reader sees it."""
    return _TEMPLATE.search(link.target) is not None


class Resolver:
    """Resolves links within one cached computation, or one command."""

    __slots__ = ("docs", "host", "hosting", "project", "sites", "tree")

    def __init__(self, docs: Docs) -> None:
        self.docs, self.project, self.tree = docs, docs.project, docs.project.tree
        self.sites, self.host, self.hosting = docs.sites, docs.host, docs.project.hosting

    def resolve(self, link: Link, origin: Origin) -> Outcome:
        site = origin.site or self.host
        outcome = _Resolution(self, link, origin, site).outcome()
        if outcome.finding is None:
            return outcome
        unknown = site.unknown.placeholders if is_template(link) else None
        if not (link.tentative or unknown):
            return outcome
        # It may be no link at all, so it is a fault only if a move surely broke it.
        if outcome.finding.edits and outcome.finding.rule == "link-moved":
            return outcome._replace(finding=outcome.finding._replace(level=WARNING))
        unknown = unknown or Unknown("it stands in text that another tool, or only a build, reads")
        return outcome._replace(finding=None, unknown=unknown)


class _Resolution:
    """The steps that lead from one link to its outcome."""

    __slots__ = ("address", "link", "origin", "resolver", "site", "tree")

    address: Address
    """Parsed only once the link is known to stay in the repository; most do not."""

    def __init__(self, resolver: Resolver, link: Link, origin: Origin, site: SiteIndex) -> None:
        self.resolver, self.tree = resolver, resolver.tree
        self.link, self.origin, self.site = link, origin, site

    def outcome(self) -> Outcome:
        kind, target = self.link.kind, self.link.target.strip()
        if kind == LinkKind.SYNTAX:
            return self._mistake()
        if kind in _NOT_JUDGED or kind in self.site.syntax.unread_kinds:
            return LEFT_ALONE
        if kind == LinkKind.REF:
            return self._label(" ".join(target.split()))
        scheme = SCHEME.match(target)
        if kind == LinkKind.TOCTREE and target.startswith(("http://", "https://")):
            self.link = self.link._replace(kind=LinkKind.URL)
            return self._web_url(target)
        if scheme and kind in URL_KINDS:
            return self._with_scheme(scheme[1].lower(), target)
        if not target or target.startswith("//", scheme.end() if scheme else 0):
            return LEFT_ALONE if scheme or kind not in CLICKABLE else self._without_scheme(target)
        path = self._parse().path
        if not path:
            return self._on_this_page()
        if kind == LinkKind.PATH:
            return self._stated_path(path)
        return self._by_routes(self.site, self._routes(path))

    def _parse(self) -> Address:
        self.address = Address.parse(self.link.kind, self.link.target)
        return self.address

    def _routes(self, path: str) -> list[Route]:
        return self.site.syntax.routes(self.link.kind, path, self.origin)

    def _stated_path(self, path: str) -> Outcome:
        """A path in a setting or a data file names a file, never a page or a label."""
        host, base = self.resolver.host, self.link.base
        if base is None:
            return self._by_routes(host, host.syntax.routes(LinkKind.PATH, path, self.origin))
        return self._by_routes(host, [Route(base, "/" if path.startswith("/") else "")])

    def _without_scheme(self, target: str) -> Outcome:
        """A browser takes what follows `//` for a host, so a doubled slash leaves the site."""
        if not re.match(r"//[\w-]+/", target):
            return LEFT_ALONE
        single = self.link._replace(target=target[1:])
        meant = _Resolution(self.resolver, single, self.origin, self.site).outcome()
        if meant.finding or meant.kind == ELSEWHERE:
            return LEFT_ALONE
        message = f"{target} leads to a host named {target.split('/')[2]}; drop one slash"
        return meant._replace(
            finding=fault("link-missing", self.link, self.origin, message, single.target, True)
        )

    def _with_scheme(self, scheme: str, url: str) -> Outcome:
        site, host, hosting = self.site, self.resolver.host, self.resolver.hosting
        expansion = site.syntax.expand_scheme(url)
        if expansion is None and scheme in ("http", "https"):
            return self._web_url(url)
        prefix, colon, path = self._parse().path.partition(":")
        prefix += colon
        if expansion:
            expanded, start = expansion
            own = hosting and hosting.own_prefix(expanded)
            if not own or not start.startswith(own):
                return LEFT_ALONE
            return self._by_routes(host, [Route(paths.join("", start[len(own) :]), prefix)])
        if prefix == SOURCE_SCHEME:
            prefix += "/" if path.startswith("/") else ""
            beside = Route.from_file(self.origin.file)._replace(prefix=prefix)
            return self._by_routes(host, [Route("", prefix), beside])
        if scheme in site.syntax.file_schemes:
            routes = [route._replace(prefix=prefix + route.prefix) for route in self._routes(path)]
            return self._by_routes(site, routes) if path else self._on_this_page()
        if local := faults.local_path(self.resolver.project, self.link, self.address, self.origin):
            return local
        if self.link.kind not in (LinkKind.LINK, LinkKind.DEFINITION) or site.syntax.is_url(url):
            return LEFT_ALONE
        routes = self._routes(self.address.path)
        if any(self.tree.kind(path) for r in routes for path in r.candidates(self.address.path)):
            return self._by_routes(site, routes)
        return self._label(self.address.path, f"; if it is a URL, add {scheme} to myst_url_schemes")

    def _web_url(self, url: str) -> Outcome:
        hosting = self.resolver.hosting
        if prefix := hosting and hosting.own_prefix(url):
            self._parse()
            return self._by_routes(self.resolver.host, [Route("", prefix)])
        owners = [(prefix, s) for s in self.resolver.sites if (prefix := s.syntax.own_prefix(url))]
        if not owners:
            return self._on_repository_page(hosting, url) if hosting else LEFT_ALONE
        # The longest address wins, as one site may lie inside another.
        prefix, site = max(owners, key=lambda owner: len(owner[0]))
        routes = site.syntax.url_routes(prefix, self._parse().path)
        for route in routes:
            for path in route.candidates(self.address.path):
                if path in site.pages:
                    outcome = self._page(site, path)._replace(named=path, route=route)
                    if (name := self.address.fragment) and not outcome.finding:
                        finding = absent_from_html(site.anchors(path), name, self.link, self.origin)
                        return outcome._replace(finding=finding)
                    return outcome
        return (
            self._served(site, prefix)
            or self._on_neighbour(prefix)
            or self._missing(site, routes, prefix)
        )

    def _on_neighbour(self, prefix: str) -> Outcome | None:
        """Another site of the repository may be published at that address, as in a migration."""
        for site in self.resolver.sites:
            routes = site.syntax.url_routes(prefix.rstrip("/") + "/", self.address.path)
            if any(file in site.pages for r in routes for file in r.candidates(self.address.path)):
                unknown = Unknown(f"it may be a page of the site in {site.root}", "html_baseurl")
                return Outcome(ELSEWHERE, unknown=unknown)
        return None

    def _on_repository_page(self, hosting: Hosting, url: str) -> Outcome:
        """The front page shows a README. A path without `blob/BRANCH` leads nowhere."""
        path = hosting.bare_path(url)
        if path is None or HOST_PAGE.fullmatch(f"../../{path}"):
            return LEFT_ALONE
        address = self._parse()
        if path and self.tree.is_listed(path):
            fix = hosting.file_url(path, folder=self.tree.kind(path) == "folder") + address.tail
            message = f"{url} lacks the branch, so the host does not find {path}"
            finding = fault("link-missing", self.link, self.origin, message, fix, certain=True)
            return Outcome(NOWHERE, finding=finding)
        shows_readme = not path and address.query in ("", "?tab=readme-ov-file")
        if not shows_readme or not address.fragment or address.fragment.endswith("-ov-file"):
            return LEFT_ALONE
        readmes = (paths.join(f, name) for f in (".github", "", "docs") for name in _README_NAMES)
        readme = next(filter(self.tree.is_listed, readmes), None)
        return self._file_on_host(self.tree.real(readme)) if readme else LEFT_ALONE

    def _by_routes(self, site: SiteIndex, routes: list[Route]) -> Outcome:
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
        served = self._served(site) if kind in URL_KINDS else None
        if served and served.kind == ELSEWHERE and address.path.startswith("../"):
            # It may lead to a neighbour of the site, or have stayed behind when its page moved.
            repair = find_repair(self.resolver.docs, routes, address)
            served = None if repair and repair.page_moved and repair.certain else served
        return served or self._missing(site, routes)

    def _kind_at(self, site: SiteIndex, path: str, route: Route) -> str | None:
        """What a reader finds at a path. Some files exist on this computer alone."""
        tree, kind = self.tree, self.link.kind
        if route.names_pages_only:
            return None
        real = tree.real(path)
        if kind in URL_KINDS and not tree.is_listed(real) and self.resolver.project.disk.git:
            if paths.is_outside(real) and kind != LinkKind.IMAGE:
                return None
            if site is self.resolver.host and not tree.in_submodule(real):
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
                return self._page(site, page)
        return self._file_on_host(path)

    def _page(self, site: SiteIndex, page: str) -> Outcome:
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
        disk, file = self.resolver.project.disk, self.tree.real(outcome.path)
        if anchors.unknown and fragment not in former_anchors(disk, file):
            return outcome._replace(fragment=fragment, unknown=anchors.unknown)
        finding = missing_anchor(anchors, fragment, outcome.path, self.link, self.origin)
        return outcome._replace(fragment=fragment, finding=finding)

    def _file_on_host(self, path: str) -> Outcome:
        project, link, origin = self.resolver.project, self.link, self.origin
        fragment = self.address.fragment
        outcome = Outcome(FILE, path, fragment)
        if lines := source_code.LINES.fullmatch(fragment):
            outcome = outcome._replace(
                finding=source_code.check_lines(project, path, lines, link, origin)
            )
        elif fragment and dialect_of(path):
            outcome = self._at_fragment(outcome, self.resolver.host.anchors(path))._replace(
                fragment=fragment
            )
        elif fragment and self.address.path.startswith(SOURCE_SCHEME):
            span = source_code.symbol_lines(project, path, fragment, link, origin)
            if isinstance(span, Finding):
                return Outcome(FILE, path, "", span)
            hosting = self.resolver.hosting
            outcome = Outcome(FILE, path, hosting.lines_fragment(*span) if hosting else "")
        if outcome.finding is None and link.text:
            return outcome._replace(finding=source_code.check_name(project, path, link, origin))
        return outcome

    def _folder(self, site: SiteIndex, folder: Outcome) -> Outcome:
        if self.origin.page and not site.syntax.publishes(self.link, self.address, None):
            return self._unpublished(site, folder.path, None)
        indexes = [paths.join(folder.named or "", name) for name in INDEX_NAMES]
        if page := _first_page(site, indexes):
            outcome = self._page(site, page)._replace(named=folder.named, route=folder.route)
            is_top = outcome.finding and self.address.fragment == "readme"  # as on the host
            return outcome._replace(fragment="", finding=None) if is_top else outcome
        if self.address.fragment and (
            readme := next(filter(self.tree.kind, indexes[: len(_README_NAMES)]), None)
        ):
            shown = self._file_on_host(self.tree.real(readme))
            return folder._replace(fragment=self.address.fragment, finding=shown.finding)
        return folder

    def _on_this_page(self) -> Outcome:
        site, origin, name = self.site, self.origin, self.address.fragment
        if self.link.kind not in CLICKABLE or not name:
            return LEFT_ALONE
        if site is self.resolver.host:
            return self._file_on_host(origin.file)
        page = origin.page or origin.file
        if self.link.kind == LinkKind.URL or name in self._anchors(site, page).ids:
            return self._page(site, page)
        # MyST looks further for `#name`: at labels, documents and objects anywhere in the site.
        if label := site.label(name):
            return Outcome(PAGE, *label)
        routes = [
            r for r in site.syntax.routes(LinkKind.DOC, name, origin) if r.ending != AS_WRITTEN
        ]
        if named := _first_page(site, [path for r in routes for path in r.candidates(name)]):
            return Outcome(PAGE, named)
        return faults.unresolved_name(site, self.link, name, origin) or self._page(site, page)

    def _served(self, site: SiteIndex, prefix: str = "") -> Outcome | None:
        """The link read as a URL of the site."""
        served = site.syntax.serve(self.link, self.address, self.origin, prefix)
        if served is None:
            return None
        if served.page:
            return self._page(site, served.page)._replace(url=served.url)
        return Outcome(ELSEWHERE, unknown=served.unknown)

    def _label(self, name: str, advice: str = "") -> Outcome:
        site, link, origin = self.site, self.link, self.origin
        if label := site.label(name):
            return Outcome(PAGE, *label)
        return faults.no_label(self.resolver.project, link, name, origin, site, advice)

    def _missing(self, site: SiteIndex, routes: list[Route], prefix: str = "") -> Outcome:
        docs = self.resolver.docs
        return faults.missing(docs, self.link, self.address, self.origin, routes, site, prefix)

    def _unpublished(self, site: SiteIndex, path: str, page: str | None) -> Outcome:
        if served := self._served(site):
            return served
        if paths.is_under(path, site.root) and site.syntax.reads_as_url(self.link, self.address):
            return self._missing(site, [])
        project, url = self.resolver.project, page and site.pages[page]
        return faults.unpublished(project, self.link, self.address, self.origin, path, url)

    def _mistake(self) -> Outcome:
        meant = LEFT_ALONE
        if self.link.mistake and self.link.mistake.right:
            rightly_written = self.link._replace(kind=LinkKind.LINK, mistake=None)
            meant = _Resolution(self.resolver, rightly_written, self.origin, self.site).outcome()
        return meant._replace(finding=faults.mistake(self.link, self.origin, meant))


def _first_page(site: SiteIndex, candidates: list[str]) -> str | None:
    return next(filter(None, map(site.page_at, candidates)), None)
