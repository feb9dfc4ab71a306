"""In reStructuredText a longer link can break a table or a title, so their rules grow with it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sphinx_dynamo.model.finding import Edit
from sphinx_dynamo.parsing.markup.rst_tables import edges, rule_columns, table_at, width
from sphinx_dynamo.workspace.text_edits import with_line_feeds

_MAY_HOLD_RST = (".rst", ".rest", ".txt", ".inc", ".py")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*\s*")


def with_layout(text: str, path: str, edits: Iterable[Edit]) -> list[Edit]:
    """The edits of one file, with its tables and title underlines widened to fit them."""
    kept: list[Edit] = []
    by_line: dict[int, list[Edit]] = {}
    is_markdown = path.endswith(".md")
    may_hold_rst = "{eval-rst}" in text if is_markdown else path.lower().endswith(_MAY_HOLD_RST)
    for edit in edits:
        if may_hold_rst and edit.old and "\n" not in edit.old + edit.new:
            by_line.setdefault(edit.line - 1, []).append(edit)
        else:
            kept.append(edit)
    lines = with_line_feeds(text).removeprefix("\ufeff").split("\n") if by_line else []
    for first, end, columns in _tables(lines):
        if any(number in by_line for number in range(first, end)):
            rows = [_cells(lines[n], columns, by_line.pop(n, [])) for n in range(first, end)]
            for number, line in enumerate(_widened_rows(rows, columns), first):
                kept.append(Edit(path, number + 1, 1, lines[number], line))
    for number, line_edits in by_line.items():
        kept += line_edits
        kept += () if is_markdown else _longer_adornments(lines, number, line_edits)
    return kept


def _longer_adornments(lines: list[str], number: int, edits: list[Edit]) -> Iterator[Edit]:
    under = lines[number + 1].rstrip() if number + 1 < len(lines) else ""
    if _ADORNMENT.fullmatch(under) and len(under) >= min(4, width(lines[number].rstrip())):
        needed = width(lines[number].rstrip()) + sum(width(e.new) - width(e.old) for e in edits)
        for row in (number - 1, number + 1):
            if row >= 0 and lines[row].rstrip() == under and needed > len(under):
                yield Edit(edits[0].path, row + 1, 1, under, under[0] * needed)


def _tables(lines: list[str]) -> Iterator[tuple[int, int, list[int]]]:
    """Each table's first line, the line after it, and the columns at which its cells start."""
    number = 0
    while number < len(lines):
        table = table_at(lines, number)
        if table:
            # The rules of a grid inside a cell count too, so that it grows with the outer one.
            ruled = lines[number : table.end if table.is_grid else number + 1]
            columns = {column for line in ruled for column in rule_columns(line, table.is_grid)}
            yield number, table.end, sorted(columns)
        number = table.end if table else number + 1


def _cells(line: str, columns: list[int], edits: list[Edit]) -> list[tuple[int, str]]:
    """The edited text of each cell in a row, with the column at which it starts."""
    is_grid = line.lstrip().startswith(("+", "|"))
    line = line if is_grid else line + " " * (columns[-1] + 1 - width(line))
    cuts = ({0: 0} | edges(line, columns, is_grid)).items()
    cells = []
    for (column, start), (_, stop) in pairwise([*cuts, (0, len(line))]):
        text = line[start:stop]
        for edit in sorted(edits, reverse=True):
            if start < edit.column <= stop:
                at = edit.column - 1 - start
                text = text[:at] + edit.new + text[at + len(edit.old) :]
        cells.append((column, text))
    return cells


def _widened_rows(rows: list[list[tuple[int, str]]], columns: list[int]) -> Iterator[str]:
    shift = dict.fromkeys([0, *columns], 0)
    spans = [(stop, start, text) for row in rows for (start, text), (stop, _) in pairwise(row)]
    gap = min((len(t) - len(t.rstrip()) for *_, t in spans if re.fullmatch("=+ +", t)), default=1)
    for stop, start, text in sorted(spans):
        needed = (
            width(text.rstrip())
            + (gap if text.endswith(" ") else 0)
            - (stop - start)
            + shift[start]
        )
        for column in columns[columns.index(stop) :]:
            shift[column] = max(shift[column], needed)
    for row in rows:
        line, is_rule = "", not "".join(text for _, text in row).strip("-= ")
        for (start, text), (stop, _) in pairwise(row):
            content, growth = text.rstrip(), shift[stop] - shift[start]
            if re.fullmatch(r"-+|=+" if is_rule else r"\+(?:-+|=+)", content):
                content += content[-1] * growth
            line += content + " " * (stop - start + growth - width(content))
        yield line + row[-1][1] if row[-1][1].strip() else line.rstrip()
