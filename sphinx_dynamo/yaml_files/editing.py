"""Edits to YAML files that keep every comment and all formatting."""

from __future__ import annotations

import json
import re

from sphinx_dynamo.findings.finding import Edit, Place
from sphinx_dynamo.yaml_files.loader import Items, Node, Table

_PLAIN = re.compile(r"[\w/.](?:[^\s:,\[\]{}]|:(?=\S)| (?![ #]|$))*")


def scalar(text: str, quote: bool = False) -> str:
    """`text` as a YAML value, quoted if asked or needed."""
    is_plain = _PLAIN.fullmatch(text) and not re.fullmatch(r"[\d.]+|(?i:null|true|false)", text)
    return text if is_plain and not quote else json.dumps(text, ensure_ascii=False)


def replace_scalar(text: str, place: Place, old: str, new: str) -> Edit:
    """Replace a whole one-line value, whose content starts at `place`, in its own quoting."""
    before = text.split("\n", place.line)[place.line - 1][: place.column - 1]
    if before.endswith("'"):
        new = new.replace("'", "''")
    else:
        new = json.dumps(new, ensure_ascii=False)[1:-1] if before.endswith('"') else scalar(new)
    return Edit(*place, old, new)


def remove_lines(text: str, path: str, first: int, last: int) -> Edit:
    lines = text.replace("\r\n", "\n").split("\n")
    old = "\n".join(lines[first - 1 : last]) + ("\n" if last < len(lines) else "")
    return Edit(path, first, 1, old, "")


def last_line(node: Node) -> int:
    """A block collection's own end mark lies past any comments that follow it."""
    children = list(node.values()) if isinstance(node, Table) else node
    if isinstance(children, list) and children and not getattr(node, "is_flow", False):
        return max(map(last_line, children))
    return node.end_place.line - (node.end_place.column == 1)


def insert_mapping(items: Items, index: int, fields: dict[str, str]) -> Edit:
    """Add a mapping to a list before its item `index`, laid out like its neighbours."""
    pairs = [f"{key}: {value}" for key, value in fields.items()]
    if items.is_flow:
        flow = "{" + ", ".join(pairs) + "}"
        if index < len(items):
            return Edit(*items[index].place, "", flow + ", ")
        path, line, column = items.place
        return (
            Edit(*items[-1].end_place, "", ", " + flow)
            if items
            else Edit(path, line, column + 1, "", flow + ", ")
        )
    dash, model = items.place.column - 1, items[min(index, len(items) - 1)]
    indent = model.place.column - 1 if model.place.column > dash + 2 else dash + 2
    text = f"{' ' * dash + '-':<{indent}}" + f"\n{' ' * indent}".join(pairs) + "\n"
    line = last_line(items[index - 1]) + 1 if index else items.place.line
    return Edit(items.path, line, 1, "", text)
