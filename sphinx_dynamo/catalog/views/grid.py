"""The catalog as a grid of two facets, from which `recipe-matrix` makes its table."""

from collections.abc import Mapping
from typing import NamedTuple

from sphinx_dynamo.catalog.format.loading import Catalog, catalog_near
from sphinx_dynamo.catalog.pages import Page
from sphinx_dynamo.catalog.uses import catalog_of, refusal
from sphinx_dynamo.catalog.views.axes import target_labels
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import PathLink

DEFAULT_AXES = {"rows": "model", "columns": "gpu"}


class GridTarget(NamedTuple):
    label: str
    link: PathLink
    is_recommended: bool


class Grid(NamedTuple):
    row_title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: dict[tuple[str, str], tuple[GridTarget, ...]]
    """By row and column label. A cell without targets is absent."""
    files: tuple[str, ...]
    """The repository files that it was made from."""


def grid_axes(project: Project, use: Use) -> tuple[str, str]:
    """The facets that a `recipe-matrix` asks for. Raises InputError for a bad use."""
    catalog = catalog_of(project, use)
    rows, columns = (use.options.get(name) or usual for name, usual in DEFAULT_AXES.items())
    for facet in (rows, columns):
        if facet not in catalog.facets:
            raise refusal(use, f"the catalog has no facet {facet}", facet, catalog.facets)
    if rows == columns:
        raise refusal(use, f"rows and columns are both {rows}", rows)
    return rows, columns


def recipe_grid(
    project: Project,
    rows: str,
    columns: str,
    near: str = "",
    pages: Mapping[str, Page] | None = None,
) -> Grid:
    """The published targets of the catalog closest to `near`; `pages` are a Sphinx site's."""
    catalog = catalog_near(project, near)
    linker = Linker(project, pages)
    cells: dict[tuple[str, str], list[GridTarget]] = {}
    names_recipe = {"model", "recipe"}.isdisjoint((rows, columns))
    for recipe in catalog.recipes.active.values():
        labels = target_labels(catalog, recipe, always=("engine", "topology"), omit=(rows, columns))
        for target in recipe.targets:
            label = f"{recipe.title}: " * names_recipe + labels[target.id]
            item = GridTarget(label, linker.link(label, recipe, target), target.is_recommended)
            for row in catalog.terms(target, rows):
                for column in catalog.terms(target, columns):
                    cells.setdefault((row.label, column.label), []).append(item)
    return Grid(
        catalog.vocabulary.title(rows),
        _labels(catalog, rows),
        _labels(catalog, columns),
        {place: tuple(items) for place, items in cells.items()},
        tuple(
            file.path
            for file in (catalog.recipes.index, catalog.providers, *catalog.recipes.active.values())
            if file.path
        ),
    )


def _labels(catalog: Catalog, facet: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term.label for term in catalog.choices(facet)))
