"""What the catalog's directives show, for every format."""

from collections.abc import Mapping

from sphinx_dynamo.catalog.pages import Page
from sphinx_dynamo.catalog.uses import (
    catalog_of,
    entry_named,
    role_parts,
    sections_of,
    target_named,
)
from sphinx_dynamo.catalog.views.benchmark import benchmark_view
from sphinx_dynamo.catalog.views.landing import landing_view
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.recipe import RecipeView
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Block, PathLink


def catalog_view(
    project: Project, use: Use, pages: Mapping[str, Page] | None = None
) -> tuple[Block, ...]:
    """A `recipe-catalog`, `recipe` or `recipe-benchmark`. Raises InputError for a bad use.

    `pages` are those of the Sphinx site being built, if one is.
    """
    catalog, linker, sections = catalog_of(project, use), Linker(project, pages), sections_of(use)
    if use.name == "recipe-catalog":
        return tuple(landing_view(catalog, linker, sections))
    if use.name == "recipe-benchmark":
        benchmark = entry_named(catalog.benchmarks, use.argument, use)
        return tuple(benchmark_view(catalog, linker, benchmark, sections))
    recipe = entry_named(catalog.recipes, use.argument, use)
    only = target_named(recipe, use.options["target"], use) if "target" in use.options else None
    return tuple(RecipeView(catalog, linker, recipe).blocks(sections, only))


def recipe_link(project: Project, use: Use, pages: Mapping[str, Page] | None = None) -> PathLink:
    """The `recipe` role. Raises InputError for a bad use."""
    return Linker(project, pages).link(*role_parts(catalog_of(project, use), use))
