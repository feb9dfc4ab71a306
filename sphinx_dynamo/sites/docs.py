"""A repository's documentation: its sites, and the files that only its host shows."""

from collections.abc import Callable
from typing import NamedTuple

from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.github import GitHub
from sphinx_dynamo.workspace.cache import Cache, query

type SiteFinder = Callable[[Project], tuple[Adapter, ...]]


class Docs(NamedTuple):
    """All that one run checks. Every rule starts from this."""

    project: Project
    adapters: tuple[Adapter, ...]
    since: str | None = None
    """The ref whose published pages must still answer, in place of each site's setting."""
    build_cache: Cache | None = None
    """Set in a Sphinx build, which checks its own site alone. What rests on doctrees is kept here,
    because the project's cache cannot tell when those change."""
    find_sites: SiteFinder | None = None
    """Finds the sites of another tree, such as those that the base commit still had."""

    @property
    def cache(self) -> Cache:
        return self.build_cache or self.project.cache

    @property
    @query
    def sites(self) -> tuple[SiteIndex, ...]:
        return tuple(adapter.site_index() for adapter in self.adapters)

    @property
    def host(self) -> SiteIndex:
        """The repository as its host shows it."""
        return GitHub(self.project).site_index()
