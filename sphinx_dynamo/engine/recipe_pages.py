"""Fern has no build step of ours, so a recipe's page is a file that `generate` writes."""

import json
from collections.abc import Sequence

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.catalog.format.loading import all_catalogs
from sphinx_dynamo.catalog.pages import is_home, stated_page, written_page
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Finding, InputError, Place
from sphinx_dynamo.parsing.yaml.editing import append_pair
from sphinx_dynamo.parsing.yaml.loader import Table, load_yaml
from sphinx_dynamo.regions.generate import STALE, render_region
from sphinx_dynamo.regions.links import link_speller
from sphinx_dynamo.regions.marks import region_uses
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.fern.adapter import FernAdapter
from sphinx_dynamo.sites.fern.new_pages import navigation_entry
from sphinx_dynamo.sites.fern.sources import FernSources


def missing_recipe_pages(docs: Docs, marks: Sequence[Use]) -> list[Finding]:
    """A finding for each recipe without a page, whose edits write the page and list it."""
    project, findings = docs.project, []
    fern_sites = [adapter for adapter in docs.adapters if isinstance(adapter, FernAdapter)]
    landings = [mark.path for mark in marks if "recipe-catalog" in mark.argument]
    homes = _home_pages(fern_sites, marks)
    for catalog in all_catalogs(project) if fern_sites and has_catalog(project) else ():
        recipes = [
            (recipe, written_page(project, recipe)) for recipe in catalog.recipes.active.values()
        ]
        siblings = {page for _, page in recipes if page} or set(landings)
        for recipe in (recipe for recipe, page in recipes if page is None):
            if recipe.id in homes and not stated_page(project, recipe):
                site, page = homes[recipe.id]
                message = f"the recipe {recipe.id} does not name its page, {page}"
                finding = Place(recipe.path).finding(STALE, message, page)
                if edits := tuple(_page_field(site, recipe.path, page)):
                    findings.append(finding._replace(edits=edits))
                continue
            hosts = [
                s
                for s in fern_sites
                if paths.is_under(recipe.path, s.sources.root)
                or any(map(s.site_index().page_at, siblings))
            ]
            if not hosts and len(docs.adapters) > 1:
                continue
            site = (hosts or fern_sites)[0].sources
            usual = paths.join(site.root, f"{project.settings.recipe_pages}/{recipe.slug}.mdx")
            page = stated_page(project, recipe) or usual
            if (
                paths.suffix(page) not in (".md", ".mdx")
                or paths.is_outside(page)
                or project.tree.kind(page)
            ):
                continue  # the catalog's own rules report it
            use = Use("recipe", recipe.id, frozendict(), paths.without_suffix(page) + ".mdx", 1, 1)
            text = f"---\ntitle: {json.dumps(recipe.title, ensure_ascii=False)}\n---\n\n"
            try:
                text += render_region(project, use, link_speller(docs))
            except InputError as error:
                findings += error.findings
                continue
            edits = (
                Edit(page, END_OF_FILE, 1, "", text),
                *navigation_entry(site, page, recipe.title, siblings),
                *_page_field(site, recipe.path, page),
            )
            message = f"the recipe {recipe.id} has no page; `sphinx-dynamo generate` writes {page}"
            findings.append(Place(recipe.path).finding(STALE, message, page)._replace(edits=edits))
    return findings


def _home_pages(
    sites: Sequence[FernAdapter], marks: Sequence[Use]
) -> dict[str, tuple[FernSources, str]]:
    """By recipe id, the first Fern page whose regions show the recipe and do not just quote it."""
    shown: dict[str, list[Use]] = {}
    for use in region_uses(marks):
        if use.name == "recipe":
            shown.setdefault(use.argument, []).append(use._replace(page=use.path))
    return {
        recipe: (site.sources, use.path)
        for recipe, uses in shown.items()
        for use in reversed(uses)
        for site in sites
        if is_home(use, uses) and site.site_index().page_at(use.path)
    }


def _page_field(site: FernSources, recipe_file: str, page: str) -> list[Edit]:
    """Edits that record a recipe's `page`, so that it keeps the page when that moves."""
    entry = load_yaml(site.project.tree, recipe_file, [])
    if not isinstance(entry, Table) or "page" in entry:
        return []
    return append_pair(entry, "page", paths.relative(page, site.root))
