"""The files of a Fern site: its configuration, its navigation and its translations."""

from collections.abc import Mapping
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import MODULE_SUFFIXES, Route
from sphinx_dynamo.model.document import CLICKABLE, MDX, LinkKind
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.site_index import Excerpt, Origin
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.fern.navigation import PAGE_SUFFIXES, NavigationNode, Walk, Walker
from sphinx_dynamo.sites.fern.redirect_rules import normal_url
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.workspace.cache import Cache, query, stored
lazy from sphinx_dynamo.parsing.yaml.loader import Table, Text, load_yaml


class WebAddress(NamedTuple):
    """Where the site is served."""

    base: str
    prefixes: list[str]
    """Each host with its path, as `docs.example.org/base`."""
    languages: list[str]


class FernSources(NamedTuple):
    """The folder that holds a `docs.yml`."""

    project: Project
    root: str

    @property
    def cache(self) -> Cache:
        return self.project.cache

    @property
    def config_file(self) -> str:
        return paths.join(self.root, "docs.yml")

    @query
    def config(self) -> tuple[Table, list[Finding]]:
        """The content of `docs.yml`, and its faults."""
        problems: list[Finding] = []
        try:
            config = load_yaml(self.project.tree, self.config_file, problems)
        except InputError as error:
            return Table(), list(error.findings)
        if isinstance(config, Table) and config:
            return config, problems
        return Table(), [Place(self.config_file).finding("yaml-invalid", "must be a mapping")]

    @stored
    def address(self) -> WebAddress:
        config, urls = self.config()[0], list[str]()
        for instance in config.sequence("instances"):
            if isinstance(instance, Table):
                named = [instance.text("url"), instance.text("custom-domain")]
                named += [d for d in instance.sequence("custom-domain") if isinstance(d, Text)]
                urls += [url.rpartition("://")[2].rstrip("/") for url in named if url]
        languages = [
            str(entry.text("lang") if isinstance(entry, Table) else entry)
            for entry in config.sequence("translations")
        ]
        return WebAddress(normal_url(urls[0].partition("/")[2] if urls else ""), urls, languages)

    @stored
    def walk(self) -> Walk:
        """The navigation. If `docs.yml` cannot be read, any URL may be served."""
        config, problems = self.config()
        if not config:
            return Walk([NavigationNode("/", "", False, True, None, None)], [], [], problems, [])
        found = Walker(self.project.tree).site(config, self.address().base.strip("/"))
        return found._replace(problems=problems + found.problems)

    def listings(self) -> list[Listing]:
        return [Listing(node.page, node.url) for node in self.walk().nodes if node.page]

    @stored
    def unlisted_files(self) -> list[str]:
        """The Markdown and MDX files that are not pages."""
        files, pages = self.project.tree.files_under(self.root), pages_of(self)
        return [file for file in files if file.endswith(PAGE_SUFFIXES) and not pages.at(file)]

    def translated_page(self, path: str) -> str | None:
        """The page of which a file is the translation."""
        parts = paths.relative(path, self.root).split("/", 2) if "translations/" in path else []
        if len(parts) < 3 or parts[0] != "translations":
            return None
        page = paths.join(self.root, parts[2])
        return page if page in pages_of(self).urls else None

    def dialect(self, path: str) -> str:
        return MDX

    def excerpt(self, path: str, dialect: str, options: Mapping[str, str]) -> Excerpt:
        return Excerpt(path, dialect)

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        file, page, _ = origin
        if kind == LinkKind.MODULE:
            start = Route(self.root, "@/") if path[0] == "@" else Route.from_file(file)
            return [start, start._replace(ending="", suffixes=MODULE_SUFFIXES)]
        if path.startswith("/") and kind != LinkKind.TOCTREE:
            return [Route(self.root, "/")] if page else [Route(self.root, "/"), Route("", "/")]
        if kind == LinkKind.INCLUDE or not page or file == page:
            return [Route.from_file(file)]
        # A snippet's links resolve from the page, though Fern finds its images beside it too.
        is_snippet = self.project.tree.real(page) != file and not self.translated_page(file)
        starts = [page] if is_snippet and kind in CLICKABLE else [page, file]
        return [Route.from_file(start) for start in starts]
