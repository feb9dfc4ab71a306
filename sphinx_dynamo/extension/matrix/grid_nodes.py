"""Prints a grid, and the spans that only grids hold, as nodes."""

from collections.abc import Sequence

from docutils import nodes

from sphinx_dynamo.extension.matrix.elements import (
    dynamo_grid,
    dynamo_group,
    dynamo_header,
    dynamo_note_back,
    dynamo_note_mark,
    dynamo_status,
)
from sphinx_dynamo.extension.view_nodes import (
    NodePrinter,
    block_nodes,
    span_nodes,
    table_node,
)
from sphinx_dynamo.views import blocks as view

MOST_SPELLED_COLUMNS = 5
"""With more columns of statuses, symbols stand alone and the legend gives their words."""
LONGEST_LEVEL_HEADER = 9


@span_nodes.register
def _status(span: view.Status, printer: NodePrinter) -> list[nodes.Node]:
    return [dynamo_status("", span.label, glyph=span.glyph, tone=span.tone)]


@span_nodes.register
def _note_mark(span: view.NoteMark, printer: NodePrinter) -> list[nodes.Node]:
    return [dynamo_note_mark("", ",".join(map(str, span.numbers)), numbers=list(span.numbers))]


@block_nodes.register
def _grid(grid: view.Grid, printer: NodePrinter) -> list[nodes.Node]:
    rows: list[nodes.row] = []
    for group in grid.groups:
        if group.title:
            title = printer.paragraph((view.Strong(group.title),))
            spanning = dynamo_header("", title, scope="rowgroup", morecols=len(grid.header) - 1)
            rows.append(dynamo_group("", spanning))
        rows += [_row(cells, grid, printer, is_header=False) for cells in group.rows]
    header = _row(grid.header, grid, printer, is_header=True)
    table = table_node(header, rows, grid.caption, _table_classes(grid))
    name = grid.caption or ", ".join(filter(None, map(view.plain_text, grid.header[:4])))
    frame = dynamo_grid("", table, label=name)
    whole = nodes.container("", frame, classes=["dynamo-matrix"])
    if grid.filterable:
        whole["classes"].append("dynamo-filterable")
    if grid.legend:
        items = (nodes.list_item("", printer.paragraph(item)) for item in grid.legend)
        whole += nodes.bullet_list("", *items, bullet="-", classes=["dynamo-legend"])
    if grid.notes:
        whole += _notes(grid.notes, table, printer)
    whole += [printer.paragraph(remark, "dynamo-notes") for remark in grid.remarks]
    return [whole]


def _table_classes(grid: view.Grid) -> list[str]:
    headers = [cell for cell, centred in zip(grid.header, grid.centred, strict=True) if centred]
    if len(headers) <= MOST_SPELLED_COLUMNS:
        return []
    is_long = max(len(view.plain_text(cell)) for cell in headers) > LONGEST_LEVEL_HEADER
    return ["dynamo-dense", *(["dynamo-rotated"] if is_long else [])]


def _row(
    cells: Sequence[view.Inline], grid: view.Grid, printer: NodePrinter, is_header: bool
) -> nodes.row:
    row = nodes.row()
    for index, cell in enumerate(cells):
        scope = "col" if is_header else "" if index else "row"
        entry = dynamo_header(scope=scope) if scope else nodes.entry()
        if grid.centred[index]:
            entry["classes"].append("dynamo-centred")
        if cell:
            entry += printer.paragraph(cell)
        row += entry
    if grid.has_notes_column:
        entry["classes"].append("dynamo-notes-cell")
    return row


def _notes(
    notes: Sequence[view.Inline], table: nodes.table, printer: NodePrinter
) -> nodes.enumerated_list:
    items = [nodes.list_item("", printer.paragraph(note)) for note in notes]
    page = printer.document.settings.env.docname  # singlehtml joins the pages
    ids = [printer.add_id(item, f"matrix-note-{page}") for item in items]
    unmarked = dict(zip(ids, items, strict=True))
    for mark in table.findall(dynamo_note_mark):
        mark["notes"] = [ids[number - 1] for number in mark["numbers"]]
        mark["first_of"] = [note for note in mark["notes"] if note in unmarked]
        for note in mark["first_of"]:
            next(unmarked.pop(note).findall(nodes.paragraph)).append(dynamo_note_back(note=note))
    return nodes.enumerated_list(
        "", *items, enumtype="arabic", prefix="", suffix=".", classes=["dynamo-notes"]
    )
