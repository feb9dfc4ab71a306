"""Where the cells of reStructuredText's grid and simple tables lie."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

GRID_RULE = re.compile(r"\+[-=+]+\+")
_SIMPLE_RULE = re.compile(r"=+(?: +=+)+")
_AFTER_A_TABLE = " \t`~:\"'"
"""A blank line, or the end of the fence or docstring that holds it."""
_MOST_COLUMNS = 100

Cell = list[tuple[int, int, int]]
"""For each of its lines: the line's index, and the offsets between which the cell lies."""


class Table(NamedTuple):
    first: int
    end: int
    """The line after it."""
    is_grid: bool


def table_at(lines: Sequence[str], first: int) -> Table | None:
    top, end = lines[first].strip(), first + 1
    if GRID_RULE.fullmatch(top):
        while end < len(lines) and lines[end].lstrip().startswith(("+", "|")):
            end += 1
        return Table(first, end, True)
    if _SIMPLE_RULE.fullmatch(top) and "".join(lines[end : end + 1]).strip():
        rules = (n for n in range(end, len(lines)) if _SIMPLE_RULE.fullmatch(lines[n].strip()))
        for number in islice(rules, 2):  # the header's, then the last
            if not "".join(lines[number + 1 : number + 2]).strip(_AFTER_A_TABLE):
                return Table(first, number + 1, False)
    return None


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def rule_columns(line: str, is_grid: bool) -> list[int]:
    """The columns at which the rules in a line say that cells start."""
    if not is_grid:
        return [match.start() for match in re.finditer("=+", line)]
    columns, column, at = [], 0, 0
    for rule in re.finditer(r"\+[-=+]*", line):
        column, at = column + width(line[at : rule.start()]), rule.start()
        if GRID_RULE.fullmatch(rule[0]):
            columns += [column + n for n, character in enumerate(rule[0]) if character == "+"]
    return columns


def edges(line: str, columns: Sequence[int], is_grid: bool) -> dict[int, int]:
    """The columns at which a line has the edge of a cell, each with its offset in the line."""
    offsets: dict[int, int] = {}
    column = 0
    for offset, character in enumerate(line):
        offsets.setdefault(column, offset)
        column += width(character)
    return {
        column: at
        for column in columns
        if (at := offsets.get(column)) is not None
        and (line[at] in "+|" if is_grid else not line[at - 1 : at].strip())
    }


def rows(lines: Sequence[str], table: Table) -> Iterator[range]:
    """The lines of each row. Rows that share a cell count as one."""
    rule, body = GRID_RULE if table.is_grid else _SIMPLE_RULE, range(table.first, table.end)
    rules = {number for number in body if rule.fullmatch(lines[number].strip())}
    starts = {number + 1 for number in rules}
    if not table.is_grid:
        second_column = rule_columns(lines[table.first], False)[1]
        starts.update(number for number in body if lines[number][:second_column].strip())
    for start, end in pairwise(sorted({*rules, *starts, table.end})):
        if start not in rules:
            yield range(start, end)


def cells(lines: Sequence[str], table: Table, row: range) -> list[Cell]:
    """Nothing if the row is malformed, or too wide to be meant."""
    is_grid = table.is_grid
    columns = rule_columns(lines[row.start - 1 if is_grid else table.first], is_grid)
    if len(columns) > _MOST_COLUMNS:
        return []
    padded = {n: lines[n].ljust(0 if is_grid else columns[-1] + 1) for n in row}
    cuts = {n: edges(line, columns, is_grid) for n, line in padded.items()}
    shared = [column for column in columns if all(column in cut for cut in cuts.values())]

    def part(number: int, left: int, right: int | None) -> tuple[int, int, int]:
        line = lines[number]
        start, stop = (
            cuts[number][left] + is_grid,
            len(line) if right is None else cuts[number][right],
        )
        is_rule = not line[start:stop].strip("-=") and (not is_grid or line[start - 1] == "+")
        return (number, 0, 0) if is_rule else (number, start, stop)

    sides = zip(shared, [*shared[1:], *[None] * (not is_grid)], strict=False)
    return [[part(number, left, right) for number in row] for left, right in sides]
