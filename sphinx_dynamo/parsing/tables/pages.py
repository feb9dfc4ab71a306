"""Finds the table at a line of a page, and gives its cells as Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.markup import rst_tables
from sphinx_dynamo.parsing.tables import directives
from sphinx_dynamo.parsing.tables.cell_markup import CellMarkup
from sphinx_dynamo.parsing.tables.directives import DIRECTIVE, Rows
from sphinx_dynamo.parsing.tables.ruled import ruled_rows
from sphinx_dynamo.workspace.tree import Tree

_REGION_MARK = re.compile(r"(?:<!--|\{/\*)\s*(?P<closes>/?)sphinx-dynamo(?!: ignore)")
_RULE_CELL = re.compile(r":?-+:?")


class PageTable(NamedTuple):
    title: str
    header: list[str]
    rows: Rows
    lines: range
    """The indexes of its lines in the page."""
    markup: CellMarkup
    label: str = ""
    """The `:name:` of its directive."""


def table_at(tree: Tree, page: str, lines: list[str], line: int) -> PageTable:
    """`line`, counted from 1, is any line of the table. Raises UsageError and InputError."""
    spans = list(table_spans(lines))
    for span in spans:
        if line - 1 in span:
            return _read(tree, page, lines, span)
    starts = ", ".join(str(span.start + 1) for span in spans)
    hint = f"; tables start on line {starts}" if spans else ""
    raise UsageError(f"{page}:{line} is not in a Markdown or reStructuredText table{hint}")


def table_spans(lines: list[str]) -> Iterator[range]:
    first = 0
    while first < len(lines):
        end = first + 1
        if directive := DIRECTIVE.fullmatch(lines[first]):
            end = directives.end_of(directive, lines, first)
            while not lines[end - 1].strip():
                end -= 1
        elif ruled := rst_tables.table_at(lines, first):
            end = ruled.end
        elif end < len(lines) and "|" in lines[first] and _is_rule(lines[end]):
            while end < len(lines) and "|" in lines[end]:
                end += 1
        if end > first + 1:
            yield range(first, end)
        first = end


def generated_lines(lines: list[str]) -> set[int]:
    """The indexes of the lines inside this product's generated regions."""
    inside: set[int] = set()
    opening = None
    for number, line in enumerate(lines):
        for mark in _REGION_MARK.finditer(line):
            if mark["closes"] and opening is not None:
                inside.update(range(opening + 1, number))
            opening = None if mark["closes"] else number
    return inside


def _read(tree: Tree, page: str, lines: list[str], span: range) -> PageTable:
    block, where = lines[span.start : span.stop], f"{page}:{span.start + 1}"
    options: dict[str, str] = {}
    if directive := DIRECTIVE.fullmatch(block[0]):
        options, block = directives.options_and_content(directive, block)
    if directive and directive["name"] != "table":
        header, body = directives.header_and_body(tree, page, directive["name"], options, block)
        is_rst = not directive["fence"]
    elif inner := next(table_spans(block), None):
        ruled = rst_tables.table_at(block, inner.start)
        header, body = ruled_rows(block, ruled) if ruled else _pipes(block[inner.start :])
        is_rst = ruled is not None
    else:
        header, body, is_rst = [], [], False
    markup = CellMarkup(lines, is_rst)
    body = [row for row in body if any(row)]
    if not header and body and all(re.fullmatch(r"\*\*.+\*\*|", cell) for cell in body[0]):
        header, body = body[:1], body[1:]  # a bold first row serves as the header
    if not body:
        raise UsageError(f"the table at {where} has no rows")
    filled = (index + 1 for row in body for index, cell in enumerate(row) if cell)
    width = max([*map(len, header), *filled])
    merged = [markup.as_markdown(_column_header(header, index)) for index in range(width)]
    title = directive["title"].strip() if directive else ""
    rows = [[markup.as_markdown(cell) for cell in (row + [""] * width)[:width]] for row in body]
    return PageTable(title, merged, rows, span, markup, options.get("name", ""))


def _column_header(header: Rows, index: int) -> str:
    """Several header rows become one. A cell that spans them counts once."""
    return " ".join(text for text, _ in groupby(row[index] for row in header if index < len(row)))


def _is_rule(line: str) -> bool:
    return "|" in line and all(map(_RULE_CELL.fullmatch, _pipe_cells(line)))


def _pipes(block: list[str]) -> tuple[Rows, Rows]:
    """Unlike a Markdown parser, it keeps the cells that a row has beyond its header's."""
    return [_pipe_cells(block[0])], [_pipe_cells(line) for line in block[2:]]


def _pipe_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.lstrip(" \t>").rstrip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
