"""What each of the catalog's directives shows on a page of the site."""

from typing import NamedTuple

from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.uses import ROLE, catalog_of, condition
from sphinx_dynamo.catalog.views.benchmark import benchmark_list
from sphinx_dynamo.catalog.views.directives import catalog_view, recipe_link
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.recipe_matrix import recipe_matrix_view
from sphinx_dynamo.extension.catalog.generated import Layout
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Block, Inline, Section


class Condition(NamedTuple):
    """The targets that a `recipe-when` is for."""

    recipe: str
    anchors: tuple[str, ...]
    words: str


class Content(NamedTuple):
    blocks: tuple[Block, ...] = ()
    inline: Inline = ()
    condition: Condition | None = None
    toctree: tuple[str, ...] = ()
    """The generated pages that it puts in the navigation."""


def content(project: Project, layout: Layout, docname: str, use: Use) -> Content:
    """Empty for a bad use, which the checks report."""
    try:
        return _content(project, layout, docname, use)
    except InputError:
        return Content()


def _content(project: Project, layout: Layout, docname: str, use: Use) -> Content:
    catalog, neighbours = catalog_of(project, use), layout.uses.get(use.page, ())
    if use.name == ROLE:
        return Content(inline=(recipe_link(project, use, layout.pages),))
    if use.name == "recipe-matrix":
        return Content(recipe_matrix_view(project, use, layout.pages))
    if use.name == "recipe-when":
        recipe, targets, words = condition(catalog, use, neighbours)
        return Content(condition=Condition(recipe.id, tuple(t.anchor for t in targets), words))
    if docname in layout.generated and use.name == "recipe-catalog":
        return _benchmark_index(project, layout, catalog)
    blocks = catalog_view(project, use, layout.pages)
    if docname in layout.generated:
        entries = catalog.recipes if use.name == "recipe" else catalog.benchmarks
        return Content((Section(entries.active[use.argument].title, blocks),))
    lines = [other.line for other in neighbours if other.name == "recipe-catalog"]
    if use.name != "recipe-catalog" or use.line in lines[1:]:
        return Content(blocks)
    listed = (
        name
        for name, page in layout.generated.items()
        if page.landing_page == use.page and page.directive != "recipe-benchmark"
    )
    return Content(blocks, toctree=tuple(listed))


def _benchmark_index(project: Project, layout: Layout, catalog: Catalog) -> Content:
    """The generated page under which the navigation groups the benchmarks."""
    benchmarks = (b for b in catalog.benchmarks.active.values() if b.path in layout.pages)
    blocks = benchmark_list(Linker(project, layout.pages), benchmarks)
    below = (n for n, page in layout.generated.items() if page.directive == "recipe-benchmark")
    return Content((Section("Benchmarks", tuple(blocks)),), toctree=tuple(below))
