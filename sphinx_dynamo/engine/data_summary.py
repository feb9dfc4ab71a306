"""What the recipes and matrices of a repository say, as plain values that can be compared."""

from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.regions.uses import view_uses
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.catalog.format.entries import Fields
lazy from sphinx_dynamo.catalog.format.loading import all_catalogs
lazy from sphinx_dynamo.matrix.model import Cell, Matrix
lazy from sphinx_dynamo.matrix.reader import read_matrix
lazy from sphinx_dynamo.matrix.uses import files_named
lazy from sphinx_dynamo.views.blocks import plain_text

type Values = dict[str, dict[str, str]]
"""For each file, the text under each of its keys."""


class Summary(NamedTuple):
    recipes: Values
    """The published recipes and benchmarks, with the values that they read from other files."""
    matrices: Values
    """A key is a row's label and a column's."""


def summarize_data(docs: Docs) -> Summary:
    project, uses = docs.project, view_uses(docs)
    recipes = {
        entry.path: dict(_fields(entry, ""))
        for catalog in (all_catalogs(project) if has_catalog(project) else ())
        for listing in (catalog.recipes, catalog.benchmarks)
        for entry in listing.active.values()
    }
    files = sorted({file.path for _, file in files_named(project, uses)}) if uses else []
    matrices = {path: read_matrix(project, path).matrix for path in files}
    return Summary(recipes, {path: _cells(each) for path, each in matrices.items() if each})


def _fields(fields: Fields, prefix: str) -> Iterator[tuple[str, str]]:
    for key in fields.flat:
        if texts := fields.texts(key):
            yield prefix + key, ", ".join(texts)
        for number, record in enumerate(fields.records(key), 1):
            name = record.text("id") or record.text("name") or number
            yield from _fields(record, f"{prefix}{key}.{name}.")


def _cells(matrix: Matrix) -> dict[str, str]:
    rows, columns = matrix.rows, matrix.columns
    return {
        f"{plain_text(rows[row].label)} / {plain_text(columns[column].label)}": _text(cell)
        for (row, column), cell in matrix.cells.items()
        if not matrix.symmetric or row < column
    }


def _text(cell: Cell) -> str:
    notes = "".join(f" ({plain_text(note)})" for note in cell.notes)
    return plain_text(cell.content((cell.status,) if cell.status else ())) + notes
