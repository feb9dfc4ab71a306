"""Edits to YAML files that keep every comment and all formatting."""

import re
from functools import lru_cache
lazy import json

from sphinx_dynamo.model.finding import Edit, Place, position_in
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text

_PLAIN = re.compile(r"[\w/.](?:[^\s:,\[\]{}]|:(?=\S)| (?![ #]|$))*")
_BLOCK_HEADER = re.compile(r"\s[|>][-+\d]*+\s*+(?:#|$)")
_FIRST_DASH = re.compile(r"(?:[&!]\S+\s+|#.*\s+)*+(- *)")


def scalar(text: str, quote: bool = False) -> str:
    """`text` as a YAML value, quoted if asked or needed."""
    is_plain = _PLAIN.fullmatch(text) and not re.fullmatch(r"[\d.]+|(?i:null|true|false)", text)
    return text if is_plain and not quote else json.dumps(text, ensure_ascii=False)


def replace_scalar(text: str, place: Place, old: str, new: str) -> Edit:
    """Replace a whole one-line value, whose content starts at `place`, in its own quoting."""
    lines = _lines(text)
    before = lines[place.line][: place.column - 1]
    if before.endswith("'"):
        new = new.replace("'", "''")
    elif before.strip() or not _BLOCK_HEADER.search(lines[place.line - 1]):
        new = json.dumps(new, ensure_ascii=False)[1:-1] if before.endswith('"') else scalar(new)
    return Edit(*place, old, new)


def remove_lines(text: str, path: str, first: int, last: int) -> Edit:
    lines = _lines(text)
    old = "\n".join(lines[first : last + 1]) + ("\n" if last + 1 < len(lines) else "")
    return Edit(path, first, 1, old, "")


def remove_flow_entry(text: str, start: Place, end: Place) -> Edit:
    """Remove an entry of `[...]` or `{...}` with its comma, and its lines if it has its own."""
    lines = list(_lines(text)[start.line : end.line + 1])
    before, after = lines[0][: start.column - 1], lines[-1][end.column - 1 :]
    rest = after.lstrip().removeprefix(",").lstrip()
    if not before.strip() and not rest:
        return remove_lines(text, start.path, start.line, end.line)
    lines[-1] = lines[-1].removesuffix(rest)
    return Edit(*start, "\n".join(lines)[len(before) :], "")


@lru_cache(maxsize=1)
def _lines(text: str) -> tuple[str, ...]:
    """The lines, numbered from 1. One file may get thousands of edits in a row."""
    return ("", *re.split(r"\r\n?|\n", text))


def is_bare(node: Items | Table) -> bool:
    """Whether it is written as just `[]` or `{}`, with no blank or comment inside."""
    return not node and node.end_place == node.place._replace(column=node.place.column + 2)


def clear(empty: Node) -> Edit:
    """Remove a null, `[]` or `{}`, so that a block can follow in its place."""
    written = str(empty) if isinstance(empty, Text) else "[]" if isinstance(empty, Items) else "{}"
    return Edit(*empty.place, written, "")


def append_pair(table: Table, key: str, value: str) -> list[Edit]:
    pair, (path, line, column) = f"{scalar(key)}: {scalar(value)}", table.place
    if is_bare(table):
        return [clear(table), Edit(path, line + 1, 1, "", pair + "\n")]
    if table.is_flow:
        return [Edit(path, line, column + 1, "", pair + ", ")]
    last_key = next(reversed(table))
    assert isinstance(last_key, Text)
    indent = " " * (last_key.place.column - 1)
    return [Edit(path, table.last_line + 1, 1, "", f"{indent}{pair}\n")]


def insert_mapping(text: str, items: Items, index: int, fields: dict[str, str]) -> Edit:
    """Add a mapping to a list before its item `index`, laid out like its neighbours."""
    pairs = [f"{key}: {value}" for key, value in fields.items()]
    if items.is_flow:
        flow = "{" + ", ".join(pairs) + "}"
        if items and index == len(items):
            return Edit(*items[-1].end_place, "", ", " + flow)
        start = items[index].place if items else items.place._replace(column=items.place.column + 1)
        return Edit(*start, "", flow + ", ")
    first = _FIRST_DASH.match(text, items.start.index)
    start_of_dash = first.start(1) if first else items.start.index
    first_line, column = position_in(text, start_of_dash)
    dash = " " * (column - 1) + (first[1] if first and " " in first[1] else "- ")
    line = items.item_last_lines[index - 1] + 1 if index else first_line
    return Edit(items.path, line, 1, "", dash + f"\n{' ' * len(dash)}".join(pairs) + "\n")
