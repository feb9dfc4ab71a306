"""The text of each cell of a reStructuredText grid or simple table."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.markup import rst_tables
from sphinx_dynamo.parsing.tables.directives import Rows

_SPAN_RULE = re.compile(r"\s*--+(?: +--+)*\s*")


def ruled_rows(lines: list[str], table: rst_tables.Table) -> tuple[Rows, Rows]:
    """The header rows and the others. A cell that spans rows or columns is given in each."""
    body = range(table.first + 1, table.end - 1)
    rule = r"\+=[=+]*\+" if table.is_grid else r"=[= ]*"
    header_end = next((n for n in body if re.fullmatch(rule, lines[n].strip())), table.first)
    ruled = range(table.first, table.end if table.is_grid else table.first + 1)
    columns = sorted({c for n in ruled for c in rst_tables.rule_columns(lines[n], table.is_grid)})
    header: Rows = []
    rows: Rows = []
    for row in rst_tables.rows(lines, table):
        if table.is_grid:
            found = list(_grid_rows(lines, row, columns))
        else:
            found = _simple_row(lines, row, columns)
        for cells in found:
            if row.start > header_end and len(set(cells)) == 1 and len(cells) > 2 and cells[0]:
                cells = [f"**{cells[0].strip('*')}**"]  # it spans the table, as a group's heading
            (header if row.start < header_end else rows).append(cells)
    return header, rows


def _grid_rows(lines: list[str], row: range, columns: list[int]) -> Iterator[list[str]]:
    """The rows between two full rules: several, where shorter rules cut some of the cells."""
    cuts = [n for n in row if rst_tables.rule_columns(lines[n], True)]
    by_column = []
    for left in columns[:-1]:
        texts: list[list[str]] = [[]]
        cell_of_part = [texts[-1]]
        for number in row:
            text, is_rule = _grid_text(lines[number], columns, left)
            if is_rule:
                texts.append([])
            else:
                texts[-1].append(text)
            if number in cuts:
                cell_of_part.append(texts[-1])
        by_column.append([_joined(cell) for cell in cell_of_part])
    yield from map(list, zip(*by_column, strict=True))


def _grid_text(line: str, columns: list[int], left: int) -> tuple[str, bool]:
    """A line's part of the cell that covers the column at `left`, and whether it is a rule."""
    edges = rst_tables.edges(line, columns, True)
    for (_, start), (right, stop) in pairwise(edges.items()):
        if right > left and columns[-1] in edges:
            text = line[start + 1 : stop]
            return text, line[start] == "+" and not text.strip("-=")
    raise UsageError(f"this line does not fit the table's rules: {line.strip()}")


def _simple_row(lines: list[str], row: range, columns: list[int]) -> Rows:
    """A line of dashes below a row says which columns its cells span."""
    own = [lines[n] for n in row if not _SPAN_RULE.fullmatch(lines[n])]
    below = lines[row.stop] if _SPAN_RULE.fullmatch(lines[row.stop]) else lines[row.stop - 1]
    starts = columns
    if _SPAN_RULE.fullmatch(below):
        starts = [match.start() for match in re.finditer("-+", below)]
    texts: dict[int, list[str]] = {start: [] for start in starts}
    for line in own:
        edges = rst_tables.edges(line + " " * columns[-1], starts, False)
        for start, stop in zip(edges, [*list(edges.values())[1:], None], strict=False):
            texts[start].append(line[edges[start] : stop])
    covering = (max([starts[0], *(s for s in starts if s <= column)]) for column in columns)
    return [[_joined(texts[start]) for start in covering]] if own else []


def _joined(lines: list[str]) -> str:
    """Without the bars of a line block, or the `..` or backslash that marks an empty cell."""
    text = " ".join(" ".join(re.sub(r"^\s*\|(?=\s|$)", "", line) for line in lines).split())
    return "" if text in ("..", "\\") else text
