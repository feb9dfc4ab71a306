"""Gives a Sphinx site's adapter the recipe pages that a build generates."""

import contextlib

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.settings import CATALOG_SETTINGS, Settings
from sphinx_dynamo.model.site_index import Adapter
from sphinx_dynamo.parsing.settings import read_settings, with_conf
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.discovery import find_sites
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import CommitTree, Tree
lazy from sphinx_dynamo.catalog.pages import generated_pages
lazy from sphinx_dynamo.parsing.conf import read_conf_or_nothing
lazy from sphinx_dynamo.sites.sphinx.sources import SphinxSources


@query
def sites_of(project: Project) -> tuple[Adapter, ...]:
    """The sites of any tree, with their generated pages."""
    return find_sites(project, recipe_pages).adapters


@query
def recipe_pages(site: SphinxSources) -> dict[str, str]:
    """Each generated document's name, with the page that lists it."""
    project, tree, settings = site.project, site.project.tree, site.settings
    is_past = isinstance(tree, CommitTree)
    if is_past and (settings.catalog or has_catalog(project.at(tree, settings))):
        settings = _settings_then(site)
        project = project.at(tree, settings)
    if not has_catalog(project):
        return {}
    authored = [file for file in site.files() if tree.kind(file)]
    showing = [page for page in authored if not is_past or _may_show_recipes(tree, page)]
    uses = [use for page in showing for use in site.scan(tree.real(page), page).uses]
    return generated_pages(project, site.root, settings.recipe_pages, uses, authored)


def _settings_then(site: SphinxSources) -> Settings:
    """Today's settings, which a build may override, with what the files stated differently."""

    def stated_in(tree: Tree) -> dict[str, object]:
        conf = read_conf_or_nothing(tree, site.conf.path)
        return with_conf(read_settings(tree)[0], conf, tree)[0]._asdict()

    then, now = stated_in(site.project.tree), stated_in(site.project.disk)
    changed = {name: then[name] for name in CATALOG_SETTINGS if then[name] != now[name]}
    return site.settings._replace(**changed)  # type: ignore[arg-type]


def _may_show_recipes(tree: Tree, page: str) -> bool:
    """A quick look, which spares scanning every page of an earlier commit."""
    with contextlib.suppress(InputError):
        content = tree.read_bytes(page)
        return b"recipe" in content or b"include" in content
    return False
