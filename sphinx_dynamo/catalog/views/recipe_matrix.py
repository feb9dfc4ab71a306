"""`recipe-matrix`: the catalog as a table of two facets, whose cells link to their targets."""

from collections import Counter
from collections.abc import Mapping

from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.pages import Page
from sphinx_dynamo.catalog.uses import catalog_of, refusal
from sphinx_dynamo.catalog.views.axes import target_labels
from sphinx_dynamo.catalog.views.blocks import TargetLink
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Grid, Inline, LineBreak, RowGroup, Span, Strong, joined

OPTIONS = ("rows", "columns", "transpose", "caption")
NO_RECIPE = "—"

type Cells = dict[tuple[str, str], list[Span]]
"""A link to each target, by the labels of its row and column."""


def grid_axes(project: Project, use: Use) -> tuple[str, str]:
    """The facets of the rows and of the columns. Raises InputError for a bad use."""
    _check_options(use)
    catalog = catalog_of(project, use)
    has_models = all(catalog.terms(target, "model") for target in catalog.targets)
    rows = use.options.get("rows") or ("model" if has_models else "recipe")
    filters = (f for f in catalog.vocabulary.filters if f != "provider" and f != rows)
    fallback = "gpu" if catalog.labels("gpu") else next(filter(catalog.labels, filters), "gpu")
    columns = use.options.get("columns") or fallback
    for facet in (rows, columns):
        if facet not in catalog.facets:
            raise refusal(use, f"the catalog has no facet {facet}", facet, catalog.facets)
    if rows == columns:
        raise refusal(use, f"rows and columns are both {rows}", rows)
    return (columns, rows) if "transpose" in use.options else (rows, columns)


def _check_options(use: Use) -> None:
    faults = {use.argument: "recipe-matrix takes no argument"} if use.argument else {}
    for name in use.options:
        if name not in OPTIONS:
            near = nearest(name, OPTIONS)
            hint = f"did you mean {near}?" if near else f"the choices are {', '.join(OPTIONS)}"
            faults[name] = f"unknown option {name}; {hint}"
    if faults:
        raise InputError(*(use.place.finding("matrix-invalid", m, at) for at, m in faults.items()))


def recipe_matrix_view(
    project: Project, use: Use, pages: Mapping[str, Page] | None = None
) -> tuple[Grid, ...]:
    """`pages` are those of the Sphinx site being built, if one is."""
    down, across = grid_axes(project, use)
    catalog = catalog_of(project, use)
    cells = _cells(catalog, Linker(project, pages), down, across)
    if not cells:
        return ()

    def cell(row: str, column: str) -> Inline:
        links = cells.get((row, column), ())
        return joined(((link,) for link in links), LineBreak()) or (NO_RECIPE,)

    # A wide table scrolls, so the fullest columns come first.
    filled = Counter(column for _, column in cells)
    columns = sorted(_labels(catalog, across, set(filled)), key=lambda column: -filled[column])
    rows = tuple(
        ((row,), *(cell(row, column) for column in columns))
        for row in _labels(catalog, down, {row for row, _ in cells})
    )
    legend: list[Inline] = []
    if any(isinstance(link, Strong) for links in cells.values() for link in links):
        legend.append((Strong(("Bold",)), ": recommended"))
    if len(cells) < len(rows) * len(columns):
        legend.append((f"{NO_RECIPE}: no recipe, which does not mean unsupported",))
    header = tuple((title,) for title in (catalog.vocabulary.title(down), *columns))
    caption, centred = use.options.get("caption", ""), (False,) * len(header)
    return (Grid(caption, header, (RowGroup((), rows),), centred, tuple(legend)),)


def _cells(catalog: Catalog, linker: Linker, down: str, across: str) -> Cells:
    cells: Cells = {}
    names_recipe = {"model", "recipe"}.isdisjoint((down, across))
    for recipe in catalog.recipes.active.values():
        labels = target_labels(catalog, recipe, omit=(down, across))
        for target in recipe.targets:
            label = f"{recipe.title}: {labels[target.id]}" if names_recipe else labels[target.id]
            plain = linker.link(label, recipe, target)
            link = TargetLink(plain.content, plain.path, plain.fragment)
            item = Strong((link,)) if target.is_recommended else link
            for row in catalog.terms(target, down):
                for column in catalog.terms(target, across):
                    cells.setdefault((row.label, column.label), []).append(item)
    return cells


def _labels(catalog: Catalog, facet: str, used: set[str]) -> list[str]:
    """The used labels of a facet, in the catalog's order."""
    return list(dict.fromkeys(term.label for term in catalog.choices(facet) if term.label in used))
