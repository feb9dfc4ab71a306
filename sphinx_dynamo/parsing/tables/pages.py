"""Finds the table at a line of a page, and gives its cells as Markdown."""

import csv
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.tables.cell_markup import as_markdown
from sphinx_dynamo.workspace.tree import Tree

_DIRECTIVE = re.compile(
    r"(?P<indent>\s*+)(?:\.\. (?P<rst>(?:csv|list)-table)::"
    r"|(?P<fence>`{3,}+|~{3,}+|:{3,}+) ?\{(?P<myst>(?:csv|list)-table)\})(?P<title>.*)"
)
_OPTION = re.compile(r"\s*:?([\w-]+):(?:\s+(.*))?")
_RULE_CELL = re.compile(r":?-+:?")
_ROW_START = re.compile(r"[-*+](?:\s|$)")


class PageTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    last_line: int


def table_at(tree: Tree, page: str, lines: list[str], line: int) -> PageTable:
    """`line`, counted from 1, is any line of the table."""
    starts = []
    for first, last in _table_spans(lines):
        if first < line <= last:
            block = lines[first:last]
            directive = _DIRECTIVE.fullmatch(block[0])
            title, rows = _directive(tree, page, directive, block) if directive else _pipes(block)
            return _rectangular(title, rows, f"{page}:{first + 1}", last)
        starts.append(str(first + 1))
    hint = f"; tables start on line {', '.join(starts)}" if starts else ""
    raise UsageError(f"{page}:{line} is not in a Markdown table, csv-table or list-table{hint}")


def _rectangular(title: str, rows: list[list[str]], where: str, last_line: int) -> PageTable:
    header, *body = rows
    body = [row for row in body if any(row)]
    if not body:
        raise UsageError(f"the table at {where} has no rows")
    width = max(len(header), *(max(i for i, cell in enumerate(row) if cell) + 1 for row in body))
    header, *body = [(row + [""] * width)[:width] for row in (header, *body)]
    return PageTable(title, header, body, last_line)


def _table_spans(lines: list[str]) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(lines):
        last = first + 1
        if directive := _DIRECTIVE.fullmatch(lines[first]):
            while last < len(lines) and not _ends(directive, lines[last]):
                last += 1
        elif last < len(lines) and "|" in lines[first] and _is_rule(lines[last]):
            while last < len(lines) and "|" in lines[last]:
                last += 1
        if last > first + 1:
            yield first, last
        first = last


def _ends(directive: re.Match[str], line: str) -> bool:
    if directive["fence"]:
        return line.strip().startswith(directive["fence"])
    return bool(line[: len(directive["indent"]) + 1].strip())


def _is_rule(line: str) -> bool:
    return "|" in line and all(map(_RULE_CELL.fullmatch, _pipe_cells(line)))


def _pipe_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.lstrip(" \t>").rstrip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _pipes(block: list[str]) -> tuple[str, list[list[str]]]:
    rows = [block[0], *block[2:]]
    return "", [[as_markdown(cell, is_rst=False) for cell in _pipe_cells(row)] for row in rows]


def _directive(
    tree: Tree, page: str, directive: re.Match[str], block: list[str]
) -> tuple[str, list[list[str]]]:
    options, content = _split_options(dedent("\n".join(block[1:])).split("\n"))
    if "list-table" in directive.groups():
        rows = [[" ".join(cell).strip() for cell in _items(row)] for row in _items(content)]
        header = []
    else:
        if file := options.get("file"):
            content = tree.read_text(paths.join(paths.parent(page), file)).splitlines()
        rows, header = _csv(content, options), _csv([options.get("header", "")], options)
        if header and len(header[0]) == 1:  # older docutils read the header with commas
            header = _csv([options["header"]], {})
    count = int(number) if (number := options.get("header-rows", "")).isdecimal() else 0
    header += rows[:count]
    width = max(map(len, header), default=0)
    # Several header rows become one.
    merged = [" ".join(r[i] for r in header if i < len(r)).strip() for i in range(width)]
    is_rst = bool(directive["rst"])
    cells = [[as_markdown(cell, is_rst) for cell in row] for row in (merged, *rows[count:])]
    return directive["title"].strip(), cells


def _split_options(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    options: dict[str, str] = {}
    is_yaml = lines[0].strip() == "---"
    name = ""
    for index, line in enumerate(lines[is_yaml:], is_yaml):
        if (is_yaml or line.startswith(":")) and (option := _OPTION.fullmatch(line.rstrip())):
            name = option[1]
            options[name] = option[2] or ""
        elif name and line[:1].isspace() and line.strip():
            options[name] += " " + line.strip()
        else:
            return options, lines[index + is_yaml :]
    return options, []


def _items(lines: list[str]) -> list[list[str]]:
    """The lines of each item of a bullet list."""
    items: list[list[str]] = []
    for line in dedent("\n".join(lines)).split("\n"):
        if _ROW_START.match(line):
            items.append([" " + line[1:]])
        elif items:
            items[-1].append(line)
    return items


def _csv(lines: list[str], options: dict[str, str]) -> list[list[str]]:
    delimiter = options.get("delim") or ","
    try:
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter={"tab": "\t", "space": " "}.get(delimiter, delimiter),
            quotechar=options.get("quote") or '"',
            escapechar=options.get("escape") or None,
            skipinitialspace=True,
        )
        return [[cell.strip() for cell in row] for row in reader if row]
    except (csv.Error, TypeError, ValueError) as error:
        raise UsageError(f"the csv-table cannot be read: {error}") from error
