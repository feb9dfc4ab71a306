"""TOML, JSON and YAML files as one kind of tree, in which every value has its place."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal
lazy import tomllib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, Items, Node, Text, parse_yaml

DATA_SUFFIXES = (".toml", ".json", *YAML_SUFFIXES)


@dataclass(frozen=True)
class Data:
    kind: Literal["value", "list", "mapping", "computed"]
    """`computed` is what only running the code would tell."""
    place: Place
    text: str = ""
    """A value as it is written, so that 1.20 is not 1.2. Null is empty."""
    read_children: Callable[[], dict[str, Data]] = field(default=dict, repr=False)
    key_place: Place | None = None

    @cached_property
    def children(self) -> dict[str, Data]:
        """By key, or in a list by index. They are read on demand, since files can be large."""
        return self.read_children()

    def under(self, key: str) -> Iterator[Data]:
        """What a dotted key leads to. A name may hold dots, as `app.kubernetes.io/name` does."""
        if self.kind == "computed":
            yield self
        if key in self.children:
            yield self.children[key]
        for dot in re.finditer(r"\.", key):
            if child := self.children.get(key[: dot.start()]):
                yield from child.under(key[dot.end() :])

    def keys_like(self, key: str) -> list[str]:
        """`key` with its first wrong step replaced by each step that exists there."""
        step, dot, rest = key.partition(".")
        if step in self.children and rest:
            return [f"{step}.{name}" for name in self.children[step].keys_like(rest)]
        return [name + dot + rest for name in self.children]


def parse_data(text: str, path: str) -> list[Data]:
    """The documents of a file. Raises InputError for bad YAML, and ValueError otherwise."""
    if paths.suffix(path) == ".toml":
        return [_Locator(text, path).data(tomllib.loads(text, parse_float=str), 0)]
    if paths.suffix(path) == ".json":
        return [_Locator(text, path).data(json.loads(text, parse_float=str, parse_int=str), 0)]
    return [_yaml_data(document) for document in parse_yaml(text, path)]


def _yaml_data(node: Node) -> Data:
    if isinstance(node, Text):
        return Data("value", node.content_place, "" if node.is_null else " ".join(node.split()))
    if isinstance(node, Items):
        return Data(
            "list", node.place, "", lambda: {str(n): _yaml_data(x) for n, x in enumerate(node)}
        )

    def children() -> dict[str, Data]:
        return {
            str(key): replace(_yaml_data(value), key_place=key.content_place)
            for key, value in node.items()
            if isinstance(key, Text)
        }

    return Data("mapping", node.place, "", children)


class _Locator:
    """The TOML and JSON parsers keep no positions, so each key is searched for after the last."""

    def __init__(self, text: str, path: str) -> None:
        self._text, self._path = text, path
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def data(self, value: object, start: int) -> Data:
        if isinstance(value, dict):
            return Data("mapping", self._place(start), "", lambda: self._pairs(value, start))
        if isinstance(value, list):
            return Data("list", self._place(start), "", lambda: self._items(value, start))
        text = json.dumps(value) if isinstance(value, bool) else "" if value is None else str(value)
        return Data("value", self._place(self._find(text, start)), " ".join(text.split()))

    def _pairs(self, table: dict[str, object], start: int) -> dict[str, Data]:
        pairs = {}
        for key, value in table.items():
            written = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?\s*[=:.\]])""")
            found = written.search(self._text, start)
            at, start = found.span() if found else (start, start)
            pairs[key] = replace(self.data(value, start), key_place=self._place(at))
        return pairs

    def _items(self, values: list[object], start: int) -> dict[str, Data]:
        items = {}
        for index, value in enumerate(values):
            first = next(iter(value), "") if isinstance(value, dict) else str(value)
            start = self._find(first, start)
            items[str(index)] = self.data(value, start)
            start += 1
        return items

    def _find(self, text: str, start: int) -> int:
        return max(self._text.find(text, start), start)

    def _place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self._path, line, offset - self._line_starts[line - 1] + 1)
