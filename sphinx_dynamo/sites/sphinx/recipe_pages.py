"""The recipe pages that a build generates, today or at an earlier commit."""

import contextlib

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.settings import CATALOG_SETTINGS, Settings, read_settings
from sphinx_dynamo.parsing.conf import read_conf_or_nothing, with_conf
from sphinx_dynamo.sites.site import Origin, Site
from sphinx_dynamo.workspace.tree import CommitTree, Tree
lazy from sphinx_dynamo.catalog.pages import generated_pages


def generated_recipe_pages(site: Site, files: list[str]) -> dict[str, str]:
    """`files` are the site's source files."""
    tree, project, settings = site.tree, site.project, site.settings
    is_past = isinstance(tree, CommitTree)
    if is_past and (settings.catalog or has_catalog(project.at(tree, settings))):
        settings = _settings_then(site)
        project = project.at(tree, settings)
    if tree is not project.tree or not has_catalog(project):
        return {}

    def find() -> dict[str, str]:
        authored = [file for file in files if tree.kind(file)]
        shown = [page for page in authored if not is_past or _may_show_recipes(tree, page)]
        uses = [use for page in shown for use in site.uses(Origin(tree.real(page), page, site))]
        return generated_pages(project, site.root, settings.recipe_pages, uses, authored)

    return dict(site.stored("recipe-pages", find))


def _settings_then(site: Site) -> Settings:
    """Today's settings, which a build may override, with what the files stated differently."""
    then, now = (
        with_conf(read_settings(tree)[0], read_conf_or_nothing(tree, site.conf_path), tree)[
            0
        ]._asdict()
        for tree in (site.tree, site.project.tree)
    )
    return site.settings._replace(**{n: then[n] for n in CATALOG_SETTINGS if then[n] != now[n]})


def _may_show_recipes(tree: Tree, page: str) -> bool:
    """A quick look, which spares scanning every page of an earlier commit."""
    with contextlib.suppress(InputError):
        content = tree.read_bytes(page)
        return b"recipe" in content or b"include" in content
    return False
