"""Looks pages up by path and by URL, for any adapter that can list them."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.site_index import Adapter, Source
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import Cache, query, table
from sphinx_dynamo.workspace.tree import Tree


class PageLister(Protocol):
    @property
    def project(self) -> Project: ...
    @property
    def cache(self) -> Cache: ...
    def listings(self) -> list[Listing]: ...


class Pages(NamedTuple):
    """The pages of one site."""

    tree: Tree
    urls: Mapping[str, str]
    """Each page's first URL."""
    by_url: Mapping[str, str]
    by_target: Mapping[str, str]
    """The page that is a symlink to each file."""

    def at(self, path: str) -> str | None:
        """The page that a path names: directly, or as either end of a symlink."""
        if path in self.urls:
            return path
        real = self.tree.real(path)
        return real if real != path and real in self.urls else self.by_target.get(real)

    def sources(self, adapter: Adapter) -> list[Source]:
        return [Source(adapter, self.tree.real(page), page) for page in self.urls]


@query
def pages_of(site: PageLister) -> Pages:
    return Pages(site.project.tree, _first_urls(site), _by_url(site), _by_target(site))


@table
def _first_urls(site: PageLister) -> dict[str, str]:
    urls: dict[str, str] = {}
    for page, url in site.listings():
        urls.setdefault(page, url)
    return urls


@table
def _by_url(site: PageLister) -> dict[str, str]:
    return {url: page for page, url in site.listings()}


@table
def _by_target(site: PageLister) -> dict[str, str]:
    real = site.project.tree.real
    return {real(page): page for page, _ in reversed(site.listings()) if real(page) != page}


def is_for_contributors(path: str) -> bool:
    """Whether a file is named like README.md or CONTRIBUTING.md, which the host shows."""
    stem = paths.name(path).removesuffix(".md")
    return (
        path.endswith(".md") and stem.isupper() and stem.replace("_", "").replace("-", "").isalpha()
    )


def generated_file(tree: Tree, settings: Settings, path: str) -> Unknown | None:
    """Why a missing file may still be made before it is needed."""
    if paths.matches(path, settings.generated):
        return Unknown("the setting generated names its target")
    if tree.is_ignored(path):
        return Unknown("git ignores its target, so a build may make it")
    is_symlink = path in tree.symlinks and tree.real(path) not in tree.symlinks
    return generated_file(tree, settings, tree.real(path)) if is_symlink else None
