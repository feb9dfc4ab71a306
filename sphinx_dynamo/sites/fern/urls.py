"""The URLs that a Fern site serves."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Heading
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import VERSION_SEGMENT, Listing, Served, SiteAddress, Urls
from sphinx_dynamo.parsing.markup.slugs import Numbering, github_slug
from sphinx_dynamo.parsing.yaml.loader import Table, parse_yaml
from sphinx_dynamo.sites.fern.navigation import ApiReference, NavigationNode
from sphinx_dynamo.sites.fern.redirect_rules import normal_url
from sphinx_dynamo.sites.fern.redirects import redirect_entries
from sphinx_dynamo.sites.fern.slugs import title_slug
from sphinx_dynamo.sites.fern.sources import FernSources
from sphinx_dynamo.sites.pages import generated_file
from sphinx_dynamo.workspace.cache import fact, query, stored, table
from sphinx_dynamo.workspace.working_tree import WorkingTree
lazy from sphinx_dynamo.sites.fern.api_urls import ApiUrls, api_urls
lazy from sphinx_dynamo.sites.scripts import script_naming

_HOST_FILES = re.compile(
    r"/(?:llms(?:-full)?\.txt|(?:openapi|asyncapi)\.(?:json|ya?ml)|sitemap\.xml|robots\.txt)$"
    r"|/(?:openapi|asyncapi)/.+\.(?:json|ya?ml)$"
    r"|\.(?:rss|atom)$|/(?:_mcp|api/fern-docs|\.well-known)/"
)


class _Layout(NamedTuple):
    default_versions: list[tuple[str, str]]
    open_urls: set[str]
    """Without the first slash. What lies below them comes from sources that are not read."""


class FernUrls(Urls):
    __slots__ = ("_nodes", "_site")

    def __init__(self, site: FernSources) -> None:
        self._site, self._nodes = site, nodes_by_url(site)

    def listings(self) -> list[Listing]:
        return self._site.listings()

    def served(self, url: str) -> Served | None:
        address = self._site.address()
        first = paths.relative(url[1:], address.base[1:]).partition("/")[0]
        if first in address.languages and url not in self._nodes:
            return Served(unknown=Unknown("Fern does not document the URLs of translations"))
        forms = [url, *self._with_default_version(url)]
        if node := next(filter(None, map(self._nodes.get, forms)), None):
            return Served(node.page, node.url)
        open_urls = _layout(self._site).open_urls
        if any(not open_urls.isdisjoint(paths.ancestors(form[1:])) for form in forms):
            return Served(unknown=Unknown("Fern generates the pages of that section"))
        if _HOST_FILES.search(url):
            return Served()
        if url == "/":
            return Served(unknown=Unknown(f"it lies outside {address.base}, on the same host"))
        if served := self._served_by_api([form.removesuffix("/~explorer") for form in forms]):
            return served
        if unknown := next(filter(None, map(self._generated_section, forms)), None):
            return Served(unknown=unknown)
        unknown = Unknown("it leads to a version that is added on publishing")
        return Served(unknown=unknown) if _is_other_version(self._site, url) else None

    def _generated_section(self, url: str) -> Unknown | None:
        """A script that generates a folder of pages often adds them to the navigation too."""
        project = self._site.project
        for section in paths.ancestors(url[1:]):
            if page := _first_pages(self._site).get(section):
                name = paths.relative(url[1:], section).partition("/")[0]
                folder = paths.join(paths.parent(page), name)
                return generated_file(project.tree, project.settings, f"{folder}/index.mdx")
        return None

    def endpoint_urls(self, url: str) -> list[str]:
        """The URLs of the API references that a URL leads into, spelt as that one is."""
        found = set[str]()
        for form in (url, *self._with_default_version(url)):
            for api in _apis_above(self._site, form):
                urls = (f"/{each}" for each in api.served)
                found.update(urls if form == url else (self.short(each) or each for each in urls))
        return sorted(found)

    def _served_by_api(self, forms: list[str]) -> Served | None:
        unknown = None
        for form in forms:
            for api in _apis_above(self._site, form):
                if form[1:] in api.served:
                    return Served(url=form)
                if form[1:] in api.possible:
                    unknown = Unknown("the release of Fern or the API's audiences decide that URL")
                for above in (form[1:], *paths.ancestors(form[1:])):
                    unknown = unknown or api.open.get(above)
        return Served(unknown=unknown) if unknown else None

    def locate(self, path: str) -> list[str]:
        return [normal_url(self.address().base + path)]

    def address(self) -> SiteAddress:
        base, prefixes, _ = self._site.address()
        hosts = [prefix.partition("/")[0] for prefix in prefixes]
        hosts.sort(key=lambda host: host.endswith(".buildwithfern.com"))
        return SiteAddress(tuple(hosts), base.rstrip("/"))

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        numbering = Numbering()
        slugs = (h.explicit_id or github_slug(re.sub("---?", "", h.text)) for h in headings)
        unique = [numbering.unique(slug) for slug in slugs]
        return [h.explicit_id or slug for h, slug in zip(headings, unique, strict=True)]

    def canonical(self, url: str) -> str:
        return next(iter(self._with_default_version(url)), url)

    def short(self, url: str) -> str | None:
        # Where other versions are added on publishing, one of those may be the default.
        if not _redirects_name_other_versions(self._site):
            for version, short in _layout(self._site).default_versions:
                if paths.is_under(url[1:], version):
                    return normal_url(short + url[1 + len(version) :])
        return None

    def _with_default_version(self, url: str) -> list[str]:
        return [
            normal_url(f"{version}/{paths.relative(url[1:], short)}")
            for version, short in _layout(self._site).default_versions
            if paths.is_under(url[1:], short)
            and url[1:] != short
            and not paths.is_under(url[1:], version)
        ]


@query
def url_holders(site: FernSources) -> dict[str, NavigationNode]:
    """The node that gets each URL."""
    nodes: dict[str, NavigationNode] = {}
    for node in site.walk().nodes:
        first = nodes.setdefault(node.url, node)
        if node.page and (not first.page or (first.hidden and not node.hidden)):
            nodes[node.url] = node
    return nodes


@table
def nodes_by_url(site: FernSources) -> dict[str, NavigationNode]:
    """The same without their places, which any edit to the navigation changes."""
    return {url: node._replace(place=None) for url, node in url_holders(site).items()}


@table
def urls_by_shared_page(site: FernSources) -> dict[str, list[str]]:
    """The URLs of each page that has several."""
    urls: dict[str, list[str]] = {}
    for url, node in url_holders(site).items():
        urls.setdefault(node.page, []).append(url)
    return {page: each for page, each in urls.items() if page and len(each) > 1}


@stored
def _layout(site: FernSources) -> _Layout:
    walk = site.walk()
    return _Layout(walk.default_versions, {node.url[1:] for node in walk.nodes if node.is_open})


@table
def _first_pages(site: FernSources) -> dict[str, str]:
    """For each URL without its first slash, the page that has it, or else the first right below."""
    pages = {url[1:]: node.page for url, node in url_holders(site).items() if node.page}
    return {paths.parent(url): page for url, page in reversed(pages.items())} | pages


@stored
def _apis_by_root(site: FernSources) -> dict[str, list[ApiReference]]:
    apis: dict[str, list[ApiReference]] = {}
    for api in site.walk().apis:
        for root in api.roots:
            apis.setdefault(root, []).append(api)
    return apis


def _apis_above(site: FernSources, url: str) -> Iterator[ApiUrls]:
    """Specs are large, so only those of the references above a URL are read."""
    apis = _apis_by_root(site)
    for above in paths.ancestors(url[1:]):
        for api in apis.get(above, ()):
            yield api_urls(site, api)


def _is_other_version(site: FernSources, url: str) -> bool:
    """Release branches often add their versions when they publish."""
    for _, above in _layout(site).default_versions:
        segment = paths.relative(url[1:], above).partition("/")[0]
        is_listed = normal_url(f"{above}/{segment}") in nodes_by_url(site)
        if not is_listed and (
            VERSION_SEGMENT.fullmatch(segment) or segment in _versions_on_other_branches(site)
        ):
            return True
    return False


@query
def _redirects_name_other_versions(site: FernSources) -> bool:
    urls = (url for r in redirect_entries(site)[0] for url in (r.source, r.destination) if url)
    return any(_is_other_version(site, url) for url in urls)


@stored
def _versions_on_other_branches(site: FernSources) -> set[str]:
    """The versions in `docs.yml` on each branch that the repository's CI names."""
    project, slugs = site.project, set[str]()
    for branch, commit in _remote_branches(project.disk).items():
        if script_naming(project, branch):
            text = project.history.blob(commit, site.config_file).decode(errors="replace")
            with contextlib.suppress(InputError):
                for config in parse_yaml(text, site.config_file, []):
                    for version in config.sequence("versions") if isinstance(config, Table) else ():
                        if isinstance(version, Table):
                            slugs.add(
                                str(
                                    version.text("slug")
                                    or title_slug(version.text("display-name") or "")
                                )
                            )
    return slugs


@fact
def _remote_branches(tree: WorkingTree) -> dict[str, str]:
    return tree.git.remote_branches if tree.git else {}
