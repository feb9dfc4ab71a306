"""What a parser sees in a file, as a flat list that can be compared before and after an edit."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
lazy import ast
lazy import json
lazy import tomllib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import DOCSTRINGS, GITHUB, MYST, NOTEBOOK, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.markup.scan import dialect_of, scan
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, Items, Node, Text, parse_yaml
from sphinx_dynamo.workspace.text_edits import EditableText
lazy from sphinx_dynamo.parsing.markup.commonmark import PAGE_PARSER

WHOLE_LINE = 0
_BLOCKS = ("BlockQuote", "CodeBlock", "FootnoteDefinition", "Item", "Table")
_DIALECTS = frozendict({".md": MYST, ".py": DOCSTRINGS, ".ipynb": NOTEBOOK})


class Element(NamedTuple):
    """A link's target, a heading, a YAML value, or a line together with the blocks around it."""

    kind: str
    text: str
    """As written."""
    line: int
    column: int = WHOLE_LINE
    is_tentative: bool = False
    """Whether the parser only guesses at it from its spelling."""


def likely_dialect(path: str) -> str | None:
    """MyST's parser finds all that GitHub's does, so it serves for any Markdown file."""
    return _DIALECTS.get(paths.suffix(path)) or dialect_of(path)


def parse_elements(text: str, path: str, dialect: str | None) -> list[Element] | None:
    """None if the text is not valid in its file's language. `text` has line feeds and no BOM."""
    try:
        _require_syntax(text, paths.suffix(path))
        if path.endswith(YAML_SUFFIXES):
            source = EditableText(text)
            documents = parse_yaml(text, path)
            return [e for root in documents for e in _yaml_elements(root, source, 0)]
    except InputError, SyntaxError, ValueError, RecursionError:
        return None
    elements = list(_markup_elements(text, path, dialect)) if dialect else []
    return elements + _markdown_lines(text) if dialect in (GITHUB, MYST) else elements


def _require_syntax(text: str, suffix: str) -> None:
    if suffix == ".py":
        ast.parse(text)
    elif suffix == ".toml":
        tomllib.loads(text)
    elif suffix in (".json", ".ipynb"):
        json.loads(text)


def _markup_elements(text: str, path: str, dialect: str) -> Iterator[Element]:
    document = scan(text, path, dialect)
    for link in document.links:
        if link.kind != LinkKind.REFERENCE:  # it only repeats its definition's target
            kind = "broken link" if link.kind == LinkKind.SYNTAX else "link"
            yield Element(kind, link.target, link.line, link.column, link.tentative)
    for heading in document.headings:
        yield Element(f"heading of level {heading.level}", heading.text, heading.line)
    for use in document.uses:
        yield Element(use.name, use.argument, use.line, use.column)


def _markdown_lines(text: str) -> list[Element]:
    data = text.encode()
    lines = data.split(b"\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    blocks = [""] * len(lines)
    for event, span in PAGE_PARSER.events_with_range(text):
        tag = event.get("Start") if isinstance(event, dict) else None
        name = next(iter(tag)) if isinstance(tag, dict) else tag
        if name in _BLOCKS:
            end = span["start"] + len(data[span["start"] : span["end"]].rstrip())
            for number in range(bisect_right(starts, span["start"]), bisect_right(starts, end) + 1):
                blocks[number - 1] += f" {name}"
    return [
        Element(f"line{around}", line.decode(), number)
        for number, (line, around) in enumerate(zip(lines, blocks, strict=True), 1)
        if line.strip(b"> \t")
    ]


def _yaml_elements(node: Node, source: EditableText, depth: int) -> Iterator[Element]:
    if isinstance(node, Text):
        start, end = node.place[1:], node.end_place[1:]
        written = source.text[source.offset(*start) : source.offset(*end)].rstrip()
        if written:
            yield Element(f"value at depth {depth}", written, *start)
        return
    for child in node if isinstance(node, Items) else (*node.keys(), *node.values()):
        if isinstance(child, Text | Items | dict):
            yield from _yaml_elements(child, source, depth + 1)
