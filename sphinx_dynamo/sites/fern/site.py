"""A Fern site: URLs come from the navigation, and only listed files are pages."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import MODULE_SUFFIXES, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, MDX, OPAQUE, Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding, InputError, Place, restore_findings
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.model.urls import Listing, Served
from sphinx_dynamo.parsing.markup.slugs import Numbering, github_slug
from sphinx_dynamo.parsing.yaml.loader import Table, Text, load_yaml
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.fern.navigation import (
    PAGE_SUFFIXES,
    Navigation,
    NavigationNode,
    Walker,
    page_facts,
)
from sphinx_dynamo.sites.fern.redirect_rules import Rules, normal_url, read_rules
from sphinx_dynamo.sites.fern.redirects import FernRedirects
from sphinx_dynamo.sites.site import VERSION_SEGMENT, Anchors, Origin, Site, is_for_contributors
from sphinx_dynamo.workspace.tree import Tree

_HOST_FILES = re.compile(
    r"/(?:llms(?:-full)?\.txt|(?:openapi|asyncapi)\.(?:json|ya?ml)|sitemap\.xml|robots\.txt)$"
    r"|\.(?:rss|atom)$|/(?:_mcp|api/fern-docs)/"
)
_NOT_A_PAGE = re.compile(r"(?:^|/)(?:[_.]|snippets/|translations/)")


class _Address(NamedTuple):
    """Where the site is served."""

    base: str
    prefixes: list[str]
    """Each host with its path, as `docs.example.org/base`."""
    languages: list[str]


class FernSite(Site):
    orphan_level = WARNING

    def __init__(
        self, project: Project, root: str, settings: Settings, tree: Tree | None = None
    ) -> None:
        super().__init__(project, root, settings, tree)
        self.conf_path = paths.join(root, "docs.yml")
        self.redirects = FernRedirects(self, self._read_rules)
        self.cache.define(
            "fern-front-matter",
            lambda path: self.cache.stored(
                f"front-matter:{path}", lambda: page_facts(self.tree, path), isolated=True
            ),
        )

    def in_tree(self, tree: Tree, root: str | None = None) -> Site | None:
        site = FernSite(self.project, self.root if root is None else root, self.settings, tree)
        return site if tree.kind(site.conf_path) == "file" else None

    def _config(self) -> tuple[Table, list[Finding]]:
        def load() -> tuple[Table, list[Finding]]:
            problems: list[Finding] = []
            try:
                config = load_yaml(self.tree, self.conf_path, problems)
            except InputError as error:
                return Table(), list(error.findings)
            if isinstance(config, Table) and config:
                return config, problems
            return Table(), [Place(self.conf_path).finding("yaml-invalid", "must be a mapping")]

        return self.once("config", load)

    def _address(self) -> _Address:
        def read() -> _Address:
            config = self._config()[0]
            urls: list[str] = []
            for instance in config.sequence("instances"):
                if isinstance(instance, Table):
                    named = [instance.text("url"), instance.text("custom-domain")]
                    named += [d for d in instance.sequence("custom-domain") if isinstance(d, Text)]
                    urls += [url.rpartition("://")[2].rstrip("/") for url in named if url]
            languages = [
                str(entry.text("lang") if isinstance(entry, Table) else entry)
                for entry in config.sequence("translations")
            ]
            return _Address(normal_url(urls[0].partition("/")[2] if urls else ""), urls, languages)

        return self.once("address", lambda: _Address(*self.stored("address", read)))

    def _navigation(self) -> Navigation:
        def walk() -> Navigation:
            config = self._config()[0]
            if not config:  # nothing can be known, so no URL is called dead
                return Navigation([NavigationNode("/", "", False, True, None, None)], [], [], [])
            return Walker(self.tree, self.cache).site(config, self._address().base.strip("/"))

        def restore() -> Navigation:
            nodes, defaults, links, problems = self.stored("navigation", walk)
            return Navigation(
                [NavigationNode(*node) for node in nodes],
                defaults,
                [(file, Link(*link)) for file, link in links],
                restore_findings(problems),
            )

        return self.once("navigation", restore)

    def _read_rules(self) -> Rules:
        address, config = self._address(), self._config()[0]
        hosts = [prefix.partition("/")[0] for prefix in address.prefixes]
        return read_rules(self.tree, config, address.base, hosts) if config else Rules([], [], [])

    def _nodes(self) -> dict[str, NavigationNode]:
        """The node that gets each URL."""

        def index() -> dict[str, NavigationNode]:
            nodes: dict[str, NavigationNode] = {}
            for node in self._navigation().nodes:
                first = nodes.setdefault(node.url, node)
                if node.page and (not first.page or (first.hidden and not node.hidden)):
                    nodes[node.url] = node
            return nodes

        return self.once("nodes", index)

    def problems(self) -> list[Finding]:
        problems = self._config()[1] + self._navigation().problems + self.redirects.problems()
        for node in self._navigation().nodes:
            holder = self._nodes()[node.url]
            if node.page and node.page != holder.page and node.place and holder.place:
                message = f"{node.page} is never shown: {holder.page} also has the URL {node.url}"
                problems.append(Place(*node.place).finding("url-collision", message, node.url))
        return problems

    # Pages

    def listings(self) -> list[Listing]:
        return [Listing(node.page, node.url) for node in self._navigation().nodes if node.page]

    def dialect(self, path: str) -> str | None:
        return MDX

    def _translated_page(self, path: str) -> str:
        parts = paths.relative(path, self.root).split("/", 2)
        is_translation = len(parts) == 3 and parts[0] == "translations"
        page = paths.join(self.root, parts[2]) if is_translation else ""
        return page if page in self.pages() else ""

    def _other_files(self) -> list[str]:
        files = self.tree.files_under(self.root)
        return self.once(
            "others",
            lambda: [f for f in files if f.endswith(PAGE_SUFFIXES) and not self.page_at(f)],
        )

    def readings(self) -> list[Origin]:
        translations = [(file, self._translated_page(file)) for file in self._other_files()]
        return super().readings() + [Origin(f, page, self) for f, page in translations if page]

    def drafts(self) -> list[Origin]:
        files = self._other_files()
        return [Origin(file, "", self) for file in files if not is_for_contributors(file)]

    def anchors(self, page: str) -> Anchors:
        def collect() -> Anchors:
            ids: list[str] = []
            complete, numbering = True, Numbering()
            origins = (Origin(self.tree.real(p), p, self) for p in self._shown_with(page))
            for piece in (piece for origin in origins for piece in self.pieces(origin)):
                outline = self.library.outline(piece.file, MDX)
                complete &= OPAQUE not in outline.traits
                ids += outline.ids
                for heading in outline.headings:
                    complete &= "{{" not in heading.text
                    slug = heading.explicit_id or github_slug(re.sub("---?", "", heading.text))
                    ids += [heading.explicit_id, numbering.unique(slug), github_slug(heading.text)]
            return Anchors({name: name for name in ids if name}, complete)

        return self.once(f"anchors:{page}", collect)

    def _shown_with(self, page: str) -> list[str]:
        """A page, with the changelog entries of the same day."""

        def by_day() -> dict[str, list[str]]:
            days: dict[str, list[str]] = {}
            for node in self._navigation().nodes:
                if node.place is None:
                    days.setdefault(node.url, []).append(node.page)
            return days

        return self.once("days", by_day).get(self.pages().get(page, ""), [page])

    def anchors_seen_from(self, origin: Origin, page: str) -> Anchors:
        is_translation = page == origin.page and self._translated_page(origin.file)
        return self.anchors(origin.file if is_translation else page)

    def definition_links(self) -> list[tuple[str, Link]]:
        return self._navigation().links

    def companions(self, old: str, new: str) -> list[tuple[str, str]]:
        """A translation is found by its page's path."""
        if not (paths.is_under(old, self.root) and paths.is_under(new, self.root)):
            return []
        top = paths.join(self.root, "translations")
        folders = self.once(
            "translations", lambda: [f for f in self.tree.folders if paths.parent(f) == top]
        )
        pairs = [
            [paths.join(folder, paths.relative(path, self.root)) for path in (old, new)]
            for folder in folders
        ]
        return [(source, target) for source, target in pairs if self.tree.is_listed(source)]

    # Links

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        if kind == LinkKind.MODULE:
            start = Route(self.root, "@/") if path[0] == "@" else Route.from_file(origin.file)
            return [start, start._replace(ending="", suffixes=MODULE_SUFFIXES)]
        if path.startswith("/") and kind != LinkKind.TOCTREE:
            return [Route(self.root, "/")] + [Route("", "/")] * (not origin.page)
        if kind == LinkKind.INCLUDE or not origin.page or origin.file == origin.page:
            return [Route.from_file(origin.file)]
        # A snippet's links resolve from the page, though Fern finds its images beside it too.
        is_snippet = self.tree.real(origin.page) != origin.file and not self._translated_page(
            origin.file
        )
        is_link = kind in CLICKABLE
        files = [origin.page] if is_snippet and is_link else [origin.page, origin.file]
        return [Route.from_file(file) for file in files]

    def own_prefix(self, url: str) -> str | None:
        scheme, _, rest = url.partition("://")
        for prefix in self._address().prefixes:
            if rest.startswith(prefix) and rest[len(prefix) :][:1] in "/#?":
                return f"{scheme}://{prefix}"
        return None

    def publishes(self, link: Link, address: Address, page: str | None) -> bool:
        is_rewritten = link.kind != LinkKind.DEFINITION and not address.query
        is_file_link = is_rewritten and address.path.endswith(PAGE_SUFFIXES)
        return bool(page and is_file_link)

    def _requested_urls(self, path: str, origin: Origin, prefix: str) -> list[str]:
        base = self._address().base
        if prefix:
            return [normal_url(f"{base}/{path[len(prefix) :].lstrip('/')}")]
        here = self._nodes().get(self.pages().get(origin.page, ""))
        if not path.startswith("/"):
            return [normal_url(urlsplit(urljoin(here.url, "./" + path)).path)] if here else []
        fronts = [here.version if here and here.version else base, base, ""]
        return list(dict.fromkeys(normal_url(front + path) for front in fronts))

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        if address.path.endswith(PAGE_SUFFIXES) and not (prefix or address.path.startswith("/")):
            return None
        for url in self._requested_urls(address.path, origin, prefix):
            # Any page is also served as Markdown, at its URL with `.md`.
            for form in dict.fromkeys((url, re.sub(r"\.mdx?$", "", url))):
                chain, served, _ = self.redirects.follow(form)
                if served:
                    return served._replace(url="") if chain else served
        return None

    def reads_as_url(self, link: Link, address: Address) -> bool:
        is_click = link.kind in CLICKABLE
        return is_click and not re.search(r"\.[a-z]\w*$", address.path)

    def similar_url(self, link: Link, address: Address, origin: Origin, prefix: str) -> str | None:
        known = self.once("sorted-urls", lambda: sorted(self._nodes()))
        for url in self._requested_urls(address.path, origin, prefix):
            same_end = [other for other in known if paths.name(other) == paths.name(url)]
            if near := nearest(url, same_end, cutoff=60) or nearest(url, known, cutoff=90):
                return near
        return None

    def served(self, url: str) -> Served | None:
        nodes, address = self._nodes(), self._address()
        first = paths.relative(url[1:], address.base[1:]).partition("/")[0]
        if first in address.languages and url not in nodes:
            return Served()  # how Fern forms translated URLs is not documented
        forms = [url, *self._with_default_version(url)]
        if node := next((nodes[form] for form in forms if form in nodes), None):
            return Served(node.page, node.url)
        open_urls = self.once(
            "open", lambda: {n.url[1:] for n in self._navigation().nodes if n.is_open}
        )
        if any(not open_urls.isdisjoint(paths.ancestors(form[1:])) for form in forms):
            return Served()
        return Served() if _HOST_FILES.search(url) or self._is_published_elsewhere(url) else None

    def _with_default_version(self, url: str) -> list[str]:
        return [
            normal_url(f"{version}/{paths.relative(url[1:], short)}")
            for version, short in self._navigation().default_versions
            if paths.is_under(url[1:], short)
            and url[1:] != short
            and not paths.is_under(url[1:], version)
        ]

    def short_url(self, url: str) -> str | None:
        # Where other versions are added on publishing, one of those may be the default.
        urls = (u for r in self.redirects.entries() for u in (r.source, r.destination) if u)
        if not self.once("has-others", lambda: any(map(self._is_published_elsewhere, urls))):
            for version, short in self._navigation().default_versions:
                if paths.is_under(url[1:], version):
                    return normal_url(short + url[1 + len(version) :])
        return None

    def canonical_url(self, url: str) -> str:
        return next(iter(self._with_default_version(url)), url)

    def _is_published_elsewhere(self, url: str) -> bool:
        """Release branches often add their versions when they publish."""
        for _, above in self._navigation().default_versions:
            segment = paths.relative(url[1:], above).partition("/")[0]
            version = normal_url(f"{above}/{segment}")
            if VERSION_SEGMENT.fullmatch(segment) and version not in self._nodes():
                return True
        return False

    # Navigation

    def navigation_roots(self) -> list[str] | None:
        nodes = self._navigation().nodes
        is_whole = self._config_is_read() and not self._navigation().problems
        return [node.page for node in nodes if node.page and not node.hidden] if is_whole else None

    def _config_is_read(self) -> bool:
        return self._navigation().nodes[0].place is not None

    def hidden_pages(self) -> Iterable[str]:
        return self.pages()

    def unpublished(self) -> Iterable[str]:
        files = (draft.file for draft in self.drafts())
        return [file for file in files if not _NOT_A_PAGE.search(paths.relative(file, self.root))]
