"""A matrix computed from the recipe catalog, whose cells link to their targets."""

from collections.abc import Mapping

from sphinx_dynamo.catalog.pages import Page
from sphinx_dynamo.catalog.views.grid import grid_axes, recipe_grid
from sphinx_dynamo.matrix.selection import unknown
from sphinx_dynamo.matrix.uses import fault
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Grid, Inline, LineBreak, RowGroup, Strong, joined

OPTIONS = ("rows", "columns", "transpose", "caption")
NO_RECIPE = "—"


def check_options(use: Use) -> None:
    """Raises InputError. The facets that the options name are the catalog's to judge."""
    if use.argument:
        raise fault(use, "recipe-matrix takes no argument", use.argument)
    if faults := [unknown(use, "option", n, OPTIONS) for n in use.options if n not in OPTIONS]:
        raise InputError(*faults)


def recipe_matrix_view(
    project: Project, use: Use, pages: Mapping[str, Page] | None = None
) -> tuple[Grid, ...]:
    """`pages` are those of the Sphinx site being built, if one is."""
    check_options(use)
    down, across = grid_axes(project, use)
    if "transpose" in use.options:
        down, across = across, down
    grid = recipe_grid(project, down, across, use.path if use.site is None else use.site, pages)
    if not grid.cells:
        return ()

    def cell(row: str, column: str) -> Inline:
        links = (
            (Strong((target.link,)) if target.is_recommended else target.link,)
            for target in grid.cells.get((row, column), ())
        )
        return joined(links, LineBreak()) or (NO_RECIPE,)

    filled_rows, filled_columns = map(set, zip(*grid.cells, strict=True))
    columns = [column for column in grid.columns if column in filled_columns]
    rows = tuple(
        ((row,), *(cell(row, column) for column in columns))
        for row in grid.rows
        if row in filled_rows
    )
    legend: list[Inline] = []
    if any(target.is_recommended for targets in grid.cells.values() for target in targets):
        legend.append((Strong(("Bold",)), ": recommended"))
    if len(grid.cells) < len(rows) * len(columns):
        legend.append((f"{NO_RECIPE}: no recipe, which does not mean unsupported",))
    header = tuple((title,) for title in (grid.row_title, *columns))
    caption, centred = use.options.get("caption", ""), (False,) * len(header)
    return (Grid(caption, header, (RowGroup((), rows),), centred, tuple(legend)),)
