"""The one YAML loader: scalars stay text, nodes keep their place, duplicate keys are refused."""

import re
from collections.abc import Iterator
from typing import Any

lazy import yaml

from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.workspace.tree import Tree

YAML_SUFFIXES = (".yaml", ".yml")
MAX_DEPTH = 100
MAX_ALIAS_NODES = 1_000_000
_INDENT_BELOW = re.compile(r"[\r\n]\n?( *)")
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


class Located:
    """The position of a node. An alias has the position of its anchor."""

    __slots__ = ()
    path: str
    start: Any
    end: Any

    @property
    def place(self) -> Place:
        return Place(self.path, self.start.line + 1, self.start.column + 1)

    @property
    def end_place(self) -> Place:
        return Place(self.path, self.end.line + 1, self.end.column + 1)


class Text(Located, str):
    __slots__ = ("end", "indent", "path", "start", "style")  # there are many, and this is faster
    style: str
    """Empty for a plain scalar, else its quote, `|` or `>`."""
    indent: int
    """Of the first line below `|` or `>`."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """The cache keeps the text alone."""
        return str, (str(self),)

    @property
    def is_null(self) -> bool:
        return not self.style and self in _NULLS

    @property
    def content_place(self) -> Place:
        """Where the text itself starts, if it stands on one line: inside any quote or anchor."""
        return Place(self.path, *self.content_position)

    @property
    def content_position(self) -> tuple[int, int]:
        line, first = self.start.line, self.start.column + 1
        if self.indent:
            return line + 2, self.indent + 1
        if line != self.end.line:
            return line + 1, first
        column = self.end.column + 1 - len(self) - bool(self.style)
        return line + 1, column if column > first else first


class Items(Located, list["Node"]):
    is_flow: bool
    item_last_lines: list[int]


class Table(Located, dict[str, "Node"]):
    """A mapping. Its keys are `Text` too."""

    is_flow: bool
    last_line: int
    """Where its last value ends. Its end mark lies past any comments that follow."""

    def key(self, name: str) -> Text:
        return next(key for key in self if key == name and isinstance(key, Text))

    def text(self, name: str) -> Text | None:
        """The value under `name`, if it is a scalar other than null."""
        value = self.get(name)
        return value if isinstance(value, Text) and not value.is_null else None

    def table(self, name: str) -> Table:
        """The mapping under `name`, or an empty one."""
        value = self.get(name)
        return value if isinstance(value, Table) else Table()

    def sequence(self, name: str) -> list[Node]:
        """The list under `name`, or an empty one."""
        value = self.get(name)
        return value if isinstance(value, Items) else []


type Node = Text | Items | Table


def text_at(like: Located, value: str) -> Text:
    """A scalar that is not in the file, at the start of a node that is. "" is null."""
    text = Text(value)
    text.path, text.start, text.end = like.path, like.start, like.start
    text.style, text.indent = '"' if value else "", 0
    return text


def plain(node: Node) -> Any:
    """The node as ordinary strings, lists and dictionaries, with None for null."""
    if isinstance(node, Text):
        return None if node.is_null else str(node)
    if isinstance(node, Items):
        return [plain(item) for item in node]
    return {str(key): plain(value) for key, value in node.items()}


def load_yaml(tree: Tree, path: str, problems: list[Finding] | None = None) -> Node | None:
    """The single document of a file, or None if it is empty. See `parse_yaml` for errors."""
    documents = [
        document
        for document in parse_yaml(tree.read_text(path), path, problems)
        if not (isinstance(document, Text) and document.is_null)
    ]
    if len(documents) > 1:
        raise _invalid(documents[1].place, "a second YAML document starts here; keep one per file")
    return documents[0] if documents else None


def parse_yaml(text: str, path: str, problems: list[Finding] | None = None) -> list[Node]:
    """Every document in `text`. Raises InputError for bad YAML.

    Given `problems`, duplicate keys are added to it instead of raised, and the first value stands.
    """
    duplicates: list[Finding] = [] if problems is None else problems
    loader = yaml.CSafeLoader(text)
    try:
        documents = list(_Composer(loader.get_event, text, path, duplicates).documents())
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from error
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise _invalid(Place(path, line), f"bad YAML: {error.reason}") from error
    if problems is None and duplicates:
        raise InputError(*duplicates)
    return documents


def _invalid(place: Place, message: str) -> InputError:
    return InputError(place.finding("yaml-invalid", message))


def _syntax_error(error: Any, text: str, path: str) -> InputError:
    mark = error.problem_mark
    message = f"bad YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context}, from line {error.context_mark.line + 1})"
    if text[mark.index : mark.index + 1] == "\t":
        message += "; indent with spaces, not tabs"
    elif ":\xa0" in text[: mark.index]:
        message += "; a no-break space follows a colon above, where YAML needs a plain one"
    elif "mapping values are not allowed" in message:
        message += "; put text that holds ': ' in quotes"
    last_line = len(f"{text}.".splitlines())  # libyaml may point past the end
    return _invalid(Place(path, min(mark.line + 1, last_line), mark.column + 1), message)


class _Composer:
    """Builds nodes from parser events. PyYAML's own composer has no limit on depth or aliases."""

    def __init__(self, next_event: Any, text: str, path: str, duplicates: list[Finding]) -> None:
        self._next, self._text, self._path, self._duplicates = next_event, text, path, duplicates
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = self._aliased = self._deepest = 0
        self._last_mark: Any = None

    def documents(self) -> Iterator[Node]:
        while event := self._next():
            if type(event) is yaml.DocumentStartEvent:
                yield self._node(self._next(), 0)

    def _place(self, event: Any) -> Place:
        return Place(self._path, event.start_mark.line + 1, event.start_mark.column + 1)

    def _node(self, event: Any, depth: int) -> Node:
        if (kind := type(event)) is yaml.ScalarEvent:
            return self._scalar(event, depth)
        self._last_mark = event.end_mark
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        before, deepest = self._nodes, self._deepest
        self._nodes += 1
        self._deepest = depth
        self._check_depth(event, depth + 1)
        node = self._items(depth) if kind is yaml.SequenceStartEvent else self._table(depth)
        node.is_flow = bool(event.flow_style)
        if node.is_flow:
            self._last_mark = node.end
        if isinstance(node, Table):
            node.last_line = self._last_line()
        node.path, node.start = self._path, event.start_mark
        if event.anchor:
            self._anchors[event.anchor] = (node, self._nodes - before, self._deepest - depth)
        if deepest > self._deepest:
            self._deepest = deepest
        return node

    def _scalar(self, event: Any, depth: int) -> Text:
        node = Text(event.value)
        node.path, node.start, node.indent = self._path, event.start_mark, 0
        node.end = self._last_mark = event.end_mark
        node.style = style = event.style or ""
        if style and style in "|>" and node:
            below = _INDENT_BELOW.search(self._text, event.start_mark.index)
            node.indent = len(below[1]) if below else 0
        self._nodes += 1
        if depth > self._deepest:
            self._deepest = depth
        if event.anchor:
            self._anchors[event.anchor] = (node, 1, 0)
        return node

    def _last_line(self) -> int:
        line: int = self._last_mark.line + (self._last_mark.column > 0)
        return line

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise _invalid(self._place(event), f"nested deeper than the limit of {MAX_DEPTH}")

    def _alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self._anchors:
            message = f"*{event.anchor} names no earlier anchor; quote text that starts with *"
            raise _invalid(self._place(event), message)
        node, size, height = self._anchors[event.anchor]
        self._nodes += size
        self._aliased += size
        self._deepest = max(self._deepest, depth + height)
        self._check_depth(event, depth + height)
        if self._aliased > MAX_ALIAS_NODES:
            message = f"aliases expand to more than the limit of {MAX_ALIAS_NODES:,} values"
            raise _invalid(self._place(event), message)
        return node

    def _items(self, depth: int) -> Items:
        items = Items()
        items.item_last_lines = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._node(event, depth + 1))
            items.item_last_lines.append(self._last_line())
        items.end = event.end_mark
        return items

    def _table(self, depth: int) -> Table:
        table = Table()
        merged: list[Node] = []
        end, scalar, take, below = yaml.MappingEndEvent, yaml.ScalarEvent, self._next, depth + 1
        while (kind := type(event := take())) is not end:  # most nodes are scalars in a mapping
            key = self._scalar(event, below) if kind is scalar else self._node(event, below)
            kind = type(event := take())
            value = self._scalar(event, below) if kind is scalar else self._node(event, below)
            if not isinstance(key, Text):
                raise _invalid(key.place, "a key must be text; quote it if it starts with { or [")
            if key == "<<" and not key.style:
                merged += value if isinstance(value, Items) else [value]
            elif key in table:
                message = (
                    f"duplicate key {key}, first given on line {table.key(key).start.line + 1}"
                )
                self._duplicates.append(key.place.finding("yaml-invalid", message, key))
            else:
                table[key] = value
        if merged:
            table = _merge(table, merged)
        table.end = event.end_mark
        return table


def _merge(own: Table, sources: list[Node]) -> Table:
    table = Table()
    for source in sources:
        if not isinstance(source, Table):
            raise _invalid(source.place, "<< merges a mapping or a list of mappings")
        table.update({key: value for key, value in source.items() if key not in table})
    table.update(own)
    return table
