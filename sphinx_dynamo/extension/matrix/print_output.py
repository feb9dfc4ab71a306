"""Splits a wide grid into several narrower tables for print and text output."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from sphinx_dynamo.extension.matrix.elements import dynamo_grid, dynamo_group
lazy from sphinx_dynamo.extension.view_nodes import column_widths, table_node

PAGE_CHARACTERS = 100
_CELL_BORDER = 3


class SplitWideGrids(SphinxPostTransform):
    default_priority = 300  # links are resolved by now, so their copies are not judged again
    formats = ("latex", "text", "man", "texinfo")

    def run(self, **kwargs: Any) -> None:
        for grid in list(self.document.findall(dynamo_grid)):
            grid[:] = list(_narrow_tables(next(grid.findall(nodes.table))))


def _narrow_tables(table: nodes.table) -> Iterator[nodes.table]:
    header, *rows = table.findall(nodes.row)
    widths = column_widths(header, rows)
    for number, columns in enumerate(_column_sets(widths)):
        body = [_part(row, columns) for row in rows]
        if number:  # a triangle's first rows end before these columns
            body = _without_empty_rows(body) or body
        part = table_node(_part(header, columns), body, "", ["longtable", "colwidths-given"])
        part["classes"].remove("colwidths-auto")
        if number == 0 and isinstance(table[0], nodes.title):
            part["ids"] = table["ids"]
            part.insert(0, table[0])
        yield part


def _column_sets(widths: list[int]) -> list[list[int]]:
    sets: list[list[int]] = []
    used = PAGE_CHARACTERS
    for index, width in enumerate(widths[1:], 1):
        used += width + _CELL_BORDER
        if used > PAGE_CHARACTERS:
            sets.append([0])
            used = widths[0] + width + 2 * _CELL_BORDER
        sets[-1].append(index)
    return sets


def _part(row: nodes.row, columns: list[int]) -> nodes.row:
    if isinstance(row, dynamo_group):
        title = nodes.entry("", *row[0].deepcopy().children)  # man pages cannot span cells
        return dynamo_group("", title, *(nodes.entry() for _ in columns[1:]))
    return nodes.row("", *(row[index].deepcopy() for index in columns))


def _without_empty_rows(rows: list[nodes.row]) -> list[nodes.row]:
    kept = [r for r in rows if isinstance(r, dynamo_group) or any(e.children for e in r[1:])]
    return [
        row
        for row, following in zip(kept, [*kept[1:], dynamo_group()], strict=False)
        if not (isinstance(row, dynamo_group) and isinstance(following, dynamo_group))
    ]
