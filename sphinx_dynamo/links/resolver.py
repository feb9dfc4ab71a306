"""Says where a link leads. Every rule, fix and move gets its answer here."""

import re

from sphinx_dynamo.links import faults
from sphinx_dynamo.links.anchors import absent_from_html
from sphinx_dynamo.links.former_targets import may_be_released
from sphinx_dynamo.links.lookup import README_NAMES, SOURCE_SCHEME, Context, Lookup
from sphinx_dynamo.links.outcome import (
    ELSEWHERE,
    LEFT_ALONE,
    NOWHERE,
    Outcome,
    fault,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, URL_KINDS, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.finding import WARNING
from sphinx_dynamo.model.hosting import HOST_PAGE, Hosting
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.sites.docs import Docs

_NOT_JUDGED = (LinkKind.REFERENCE, LinkKind.GLOB, LinkKind.DEFAULT_ROLE)
_TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\{\w+\}|%7B%7B|(?<! )<\w+>|\|\w+\||^\$[A-Za-z_]|^<.*>$")


def is_template(link: Link) -> bool:
    """Whether something will fill the target in before a reader sees it."""
    return _TEMPLATE.search(link.target) is not None


class Resolver:
    """Resolves links within one cached computation, or one command."""

    __slots__ = ("_context", "project", "tree")

    def __init__(self, docs: Docs) -> None:
        self.project, self.tree = docs.project, docs.project.tree
        self._context = Context(docs, docs.project, docs.sites, docs.host, docs.project.hosting, {})

    def resolve(self, link: Link, origin: Origin) -> Outcome:
        site = origin.site or self._context.host
        outcome = _Resolution(self._context, link, origin, site).outcome()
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


class _Resolution(Lookup):
    """Tells the form of a link (a path, a label, a URL with some scheme), and looks it up."""

    __slots__ = ()

    def outcome(self) -> Outcome:
        kind, target = self.link.kind, self.link.target.strip()
        if kind == LinkKind.SYNTAX:
            return self._mistake()
        if kind in _NOT_JUDGED or kind in self.site.syntax.unread_kinds:
            return LEFT_ALONE
        if kind == LinkKind.REF:
            return self.label(" ".join(target.split()))
        scheme = SCHEME.match(target)
        if kind == LinkKind.TOCTREE and target.startswith(("http://", "https://")):
            self.link = self.link._replace(kind=LinkKind.URL)
            return self._web_url(target)
        if scheme and kind in URL_KINDS:
            return self._with_scheme(scheme[1].lower(), target)
        if not target or target.startswith("//", scheme.end() if scheme else 0):
            return LEFT_ALONE if scheme or kind not in CLICKABLE else self._without_scheme(target)
        path = self.parse().path
        if not path:
            return self.on_this_page()
        if kind == LinkKind.PATH:
            return self._stated_path(path)
        return self.by_routes(self.site, self.routes(path))

    def _stated_path(self, path: str) -> Outcome:
        """A path in a setting or a data file names a file, never a page or a label."""
        host, base = self.context.host, self.link.base
        if base is None:
            return self.by_routes(host, host.syntax.routes(LinkKind.PATH, path, self.origin))
        return self.by_routes(host, [Route(base, "/" if path.startswith("/") else "")])

    def _without_scheme(self, target: str) -> Outcome:
        """A browser takes what follows `//` for a host, so a doubled slash leaves the site."""
        if not re.match(r"//[\w-]+/", target):
            return LEFT_ALONE
        single = self.link._replace(target=target[1:])
        meant = _Resolution(self.context, single, self.origin, self.site).outcome()
        if meant.finding or meant.kind == ELSEWHERE:
            return LEFT_ALONE
        message = f"{target} leads to a host named {target.split('/')[2]}; drop one slash"
        return meant._replace(
            finding=fault("link-missing", self.link, self.origin, message, single.target, True)
        )

    def _with_scheme(self, scheme: str, url: str) -> Outcome:
        site, host, hosting = self.site, self.context.host, self.context.hosting
        expansion = site.syntax.expand_scheme(url)
        if expansion is None and scheme in ("http", "https"):
            return self._web_url(url)
        prefix, colon, path = self.parse().path.partition(":")
        prefix += colon
        if expansion:
            expanded, start = expansion
            own = hosting and hosting.own_prefix(expanded)
            if not own or not start.startswith(own):
                return LEFT_ALONE
            return self.by_routes(host, [Route(paths.join("", start[len(own) :]), prefix)])
        if prefix == SOURCE_SCHEME:
            prefix += "/" if path.startswith("/") else ""
            beside = Route.from_file(self.origin.file)._replace(prefix=prefix)
            return self.by_routes(host, [Route("", prefix), beside])
        if scheme in site.syntax.file_schemes:
            routes = [route._replace(prefix=prefix + route.prefix) for route in self.routes(path)]
            return self.by_routes(site, routes) if path else self.on_this_page()
        if local := faults.local_path(self.context.project, self.link, self.address, self.origin):
            return local
        if self.link.kind not in (LinkKind.LINK, LinkKind.DEFINITION) or site.syntax.is_url(url):
            return LEFT_ALONE
        routes = self.routes(self.address.path)
        if any(self.tree.kind(path) for r in routes for path in r.candidates(self.address.path)):
            return self.by_routes(site, routes)
        return self.label(self.address.path, f"; if it is a URL, add {scheme} to myst_url_schemes")

    def _web_url(self, url: str) -> Outcome:
        hosting = self.context.hosting
        if prefix := hosting and hosting.own_prefix(url):
            self.parse()
            return self.by_routes(self.context.host, [Route("", prefix)])
        owners = [(prefix, s) for s in self.context.sites if (prefix := s.syntax.own_prefix(url))]
        if not owners:
            return self._on_repository_page(hosting, url) if hosting else LEFT_ALONE
        self.parse()
        # The longest address wins, as one site may lie inside another.
        if len(owners) > 1:
            owners.sort(key=lambda owner: (len(owner[0]), self._has_page(*owner)), reverse=True)
        prefix, site = owners[0]
        outcome = self._on_site(site, prefix)
        if not (outcome.finding and (unknown := site.syntax.unsure_prefix(prefix))):
            return outcome
        if outcome.finding.doubt:  # twice in doubt is not worth a warning
            return Outcome(ELSEWHERE, unknown=unknown)
        disk, fragment = self.context.project.disk, self.address.fragment
        files = self._files_at(prefix, site)
        if site.urls.is_release(prefix) and may_be_released(disk, files, fragment):
            return Outcome(ELSEWHERE, unknown=Unknown("the last release may still have it"))
        return faults.unless(unknown, outcome)

    def _files_at(self, prefix: str, site: SiteIndex) -> list[str]:
        """The files that the URL could name, if `site` is published at `prefix`."""
        path = self.address.path
        return [f for route in site.syntax.url_routes(prefix, path) for f in route.candidates(path)]

    def _has_page(self, prefix: str, site: SiteIndex) -> bool:
        return any(file in site.pages for file in self._files_at(prefix, site))

    def _on_site(self, site: SiteIndex, prefix: str) -> Outcome:
        routes = site.syntax.url_routes(prefix, self.address.path)
        for route in routes:
            for path in route.candidates(self.address.path):
                if path in site.pages:
                    outcome = self.page(site, path)._replace(named=path, route=route)
                    if (name := self.address.fragment) and not outcome.finding:
                        finding = absent_from_html(site.anchors(path), name, self.link, self.origin)
                        return outcome._replace(finding=finding)
                    return outcome
        return (
            self.served(site, prefix)
            or self._on_neighbour(prefix)
            or self.missing(site, routes, prefix)
        )

    def _on_neighbour(self, prefix: str) -> Outcome | None:
        """Another site of the repository may be published at that address, as in a migration."""
        for site in self.context.sites:
            if self._has_page(prefix.rstrip("/") + "/", site):
                unknown = Unknown(f"it may be a page of the site in {site.root}", "html_baseurl")
                return Outcome(ELSEWHERE, unknown=unknown)
        return None

    def _on_repository_page(self, hosting: Hosting, url: str) -> Outcome:
        """The front page shows a README. A path without `blob/BRANCH` leads nowhere."""
        path = hosting.bare_path(url)
        if path is None or HOST_PAGE.fullmatch(f"../../{path}"):
            return LEFT_ALONE
        address = self.parse()
        if path and self.tree.is_listed(path):
            fix = hosting.file_url(path, folder=self.tree.kind(path) == "folder") + address.tail
            message = f"{url} lacks the branch, so the host does not find {path}"
            finding = fault("link-missing", self.link, self.origin, message, fix, certain=True)
            return Outcome(NOWHERE, finding=finding)
        shows_readme = not path and address.query in ("", "?tab=readme-ov-file")
        if not shows_readme or not address.fragment or address.fragment.endswith("-ov-file"):
            return LEFT_ALONE
        readmes = (paths.join(f, name) for f in (".github", "", "docs") for name in README_NAMES)
        readme = next(filter(self.tree.is_listed, readmes), None)
        return self.file_on_host(self.tree.real(readme)) if readme else LEFT_ALONE

    def _mistake(self) -> Outcome:
        meant = LEFT_ALONE
        if self.link.mistake and self.link.mistake.right:
            rightly_written = self.link._replace(kind=LinkKind.LINK, mistake=None)
            meant = _Resolution(self.context, rightly_written, self.origin, self.site).outcome()
        return meant._replace(finding=faults.mistake(self.link, self.origin, meant))
