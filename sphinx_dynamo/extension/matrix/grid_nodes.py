"""A grid as nodes. Each is a kind of standard node, and only the HTML writer treats it apart."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from sphinx_dynamo.extension.view_nodes import (
    NodePrinter,
    block_nodes,
    dynamo_break,
    span_nodes,
    table_node,
    visit_break,
)
from sphinx_dynamo.views import blocks as view

MOST_SPELLED_COLUMNS = 5
"""With more columns of statuses, symbols stand alone and the legend gives their words."""
LONGEST_LEVEL_HEADER = 9


class dynamo_grid(nodes.container):
    """Holds the table, and scrolls it."""


class dynamo_header(nodes.entry):
    """A header cell that says whether it heads a row, a column or a group of rows."""


class dynamo_group(nodes.row):
    """The heading of a group of rows."""


class dynamo_status(nodes.inline):
    """Holds the word; HTML adds the symbol."""


class dynamo_note_mark(nodes.superscript):
    """Holds the numbers; HTML links them to their notes."""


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
        rows += [_row(cells, grid.centred, printer, is_header=False) for cells in group.rows]
    header = _row(grid.header, grid.centred, printer, is_header=True)
    table = table_node(header, rows, grid.caption, _table_classes(grid))
    name = grid.caption or ", ".join(filter(None, map(view.plain_text, grid.header[:4])))
    frame = dynamo_grid("", table, label=name)
    whole = nodes.container("", frame, classes=["dynamo-matrix"])
    if grid.legend:
        items = (nodes.list_item("", printer.paragraph(item)) for item in grid.legend)
        whole += nodes.bullet_list("", *items, bullet="-", classes=["dynamo-legend"])
    if grid.notes:
        whole += _notes(grid.notes, table, printer)
    return [whole]


def _table_classes(grid: view.Grid) -> list[str]:
    headers = [cell for cell, centred in zip(grid.header, grid.centred, strict=True) if centred]
    if len(headers) <= MOST_SPELLED_COLUMNS:
        return []
    is_long = max(len(view.plain_text(cell)) for cell in headers) > LONGEST_LEVEL_HEADER
    return ["dynamo-dense", *(["dynamo-rotated"] if is_long else [])]


def _row(
    cells: Sequence[view.Inline], centred: Sequence[bool], printer: NodePrinter, is_header: bool
) -> nodes.row:
    row = nodes.row()
    for index, cell in enumerate(cells):
        scope = "col" if is_header else "" if index else "row"
        entry = dynamo_header(scope=scope) if scope else nodes.entry()
        if centred[index]:
            entry["classes"].append("dynamo-centred")
        if cell:
            entry += printer.paragraph(cell)
        row += entry
    return row


def _notes(
    notes: Sequence[view.Inline], table: nodes.table, printer: NodePrinter
) -> nodes.enumerated_list:
    items = [nodes.list_item("", printer.paragraph(note)) for note in notes]
    page = printer.document.settings.env.docname  # singlehtml joins the pages
    ids = [printer.add_id(item, f"matrix-note-{page}") for item in items]
    for mark in table.findall(dynamo_note_mark):
        mark["notes"] = [ids[number - 1] for number in mark["numbers"]]
    return nodes.enumerated_list(
        "", *items, enumtype="arabic", prefix="", suffix=".", classes=["dynamo-notes"]
    )


def _visit_grid(html: HTML5Translator, node: dynamo_grid) -> None:
    # The keyboard can scroll only what it can focus.
    label = {"role": "group", "tabindex": "0", "aria-label": node["label"]}
    html.body.append(html.starttag(node, "div", CLASS="dynamo-scroll", **label))


def _depart_grid(html: HTML5Translator, node: dynamo_grid) -> None:
    html.body.append("</div>\n")


def _visit_header(html: HTML5Translator, node: dynamo_header) -> None:
    tag = "th" if node.children else "td"  # an empty header is noise to a screen reader
    attributes = {"scope": node["scope"]} if node.children else {}
    if node.get("morecols"):
        attributes["colspan"] = node["morecols"] + 1
    html.body.append(html.starttag(node, tag, "", **attributes))
    html.context.append(f"</{tag}>\n")


def _depart_header(html: HTML5Translator, node: dynamo_header) -> None:
    html.depart_entry(node)


def _visit_group(html: HTML5Translator, node: dynamo_group) -> None:
    if node.parent[0] is not node:
        html.body.append("</tbody>\n<tbody>\n")
    html.body.append('<tr class="dynamo-group">')


def _depart_group(html: HTML5Translator, node: dynamo_group) -> None:
    html.depart_row(node)


def _visit_status(html: HTML5Translator, node: dynamo_status) -> None:
    word = escape(node.astext())
    html.body.append(
        f'<span class="dynamo-status dynamo-{node["tone"]}" title="{word}">'
        f'<span class="dynamo-symbol" aria-hidden="true">{escape(node["glyph"])}</span>'
        f'<span class="dynamo-word">{word}</span></span>'
    )
    raise nodes.SkipNode


def _visit_note_mark(html: HTML5Translator, node: dynamo_note_mark) -> None:
    links = (
        f'<a href="#{note}" aria-label="Note {number}">{number}</a>'
        for number, note in zip(node["numbers"], node["notes"], strict=True)
    )
    html.body.append(f'<sup class="dynamo-mark">{",".join(links)}</sup>')
    raise nodes.SkipNode


def setup_grid_nodes(app: Sphinx) -> None:
    app.add_node(dynamo_grid, html=(_visit_grid, _depart_grid))
    app.add_node(dynamo_header, html=(_visit_header, _depart_header))
    app.add_node(dynamo_group, html=(_visit_group, _depart_group))
    app.add_node(dynamo_break, html=(visit_break, None))
    app.add_node(dynamo_status, html=(_visit_status, None))
    app.add_node(dynamo_note_mark, html=(_visit_note_mark, None))
