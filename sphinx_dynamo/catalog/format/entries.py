"""A catalog file's values with their places, as plain data that can be cached.

Reading is lenient: a value of the wrong shape is absent. So one fault does not hide the
others, and the page is still built.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from sys import intern
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.parsing.yaml.loader import Items, Table, Text

NAME = re.compile(r"[^\W_](?:[\w.-]*[^\W_])?")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*")
HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[\w.-]+")
COUNT_OR_RANGE = re.compile(r"([1-9]\d{0,8})(?: *[-–] *([1-9]\d{0,8}))?")
LARGEST = 10**9
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
_CONTROLS_IN_SHELL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029]+")
BLANK = "unknown"
"""What `new recipe` writes in a field that it cannot fill in. It counts as no value."""
_MAY_BE_BLANK = ("provider", "hardware.gpu", "runtime.framework", "workload.type")
_TRUE = frozenset(("true", "yes", "on", "y", "t", "1"))

type Flat = dict[str, list[tuple[str, int, int] | Flat]]
"""The items under each dotted key: a scalar's text, line and column, or a nested mapping."""


def is_command(key: str) -> bool:
    return key.startswith("commands.") or key == "deploy.command"


def flatten(table: Table) -> Flat:
    flat: Flat = {}
    _flatten_into(flat, table, "")
    return flat


def _flatten_into(flat: Flat, table: Table, prefix: str) -> None:
    for key, node in table.items():
        if isinstance(node, Table):
            _flatten_into(flat, node, f"{prefix}{key}.")
            continue
        name = intern(prefix + key)  # the cache then holds each name once
        items = flat.setdefault(name, [])
        for item in node if isinstance(node, Items) else (node,):
            if isinstance(item, Table):
                items.append(flatten(item))
            elif isinstance(item, Text) and not item.is_null and (text := _cleaned(item, name)):
                items.append((text, *item.content_position))


def _cleaned(text: str, key: str) -> str:
    """Without control characters, or outer spaces. A blank is empty."""
    if not text.isprintable():
        text = (_CONTROLS_IN_SHELL if is_command(key) else _CONTROLS).sub(" ", text)
    return "" if text == BLANK and key in _MAY_BE_BLANK else text.strip()


class Value(NamedTuple):
    text: str
    place: Place

    def finding(self, message: str, rule: str = "catalog-invalid", fix: str = "") -> Finding:
        return self.place.finding(rule, message, self.text, fix or None)


type Sources = Mapping[Place, Value | None]
"""The place of each value that is read from another file, with its `from` if that is written."""


class Fields:
    def __init__(self, path: str, flat: Flat) -> None:
        self.path, self.flat = path, flat

    def values(self, key: str) -> list[Value]:
        return [
            Value(item[0], Place(self.path, item[1], item[2]))
            for item in self.flat.get(key, ())
            if isinstance(item, tuple)
        ]

    def value(self, key: str) -> Value | None:
        for item in self.flat.get(key, ()):
            if isinstance(item, tuple):
                return Value(item[0], Place(self.path, item[1], item[2]))
        return None

    def texts(self, key: str) -> list[str]:
        return [item[0] for item in self.flat.get(key, ()) if isinstance(item, tuple)]

    def text(self, key: str) -> str:
        for item in self.flat.get(key, ()):
            if isinstance(item, tuple):
                return item[0]
        return ""

    def is_true(self, key: str) -> bool:
        return self.text(key).lower() in _TRUE

    def number(self, key: str) -> float | None:
        try:
            number = float(self.text(key))
        except ValueError:
            return None
        return number if number == 0 or 1 / LARGEST <= number <= LARGEST else None

    def records(self, key: str) -> list[Fields]:
        items = self.flat.get(key, ())
        return [Fields(self.path, item) for item in items if isinstance(item, dict)]

    def mapping(self, key: str) -> dict[str, str]:
        """The scalars below `key`, by the rest of their dotted keys."""
        below = (name for name in self.flat if name.startswith(key + "."))
        return {name[len(key) + 1 :]: self.text(name) for name in below if self.text(name)}


class Entry(Fields):
    """A recipe or a benchmark. Its file's name identifies it, whatever the file holds."""

    kind: str
    """The directive that shows it."""

    def __init__(self, path: str, flat: Flat, sources: Sources = frozendict()) -> None:
        super().__init__(path, flat)
        self.sources = sources

    @cached_property
    def id(self) -> str:
        return paths.without_suffix(paths.name(self.path))

    @property
    def title(self) -> str:
        return self.text("title") or self.id

    @property
    def slug(self) -> str:
        return self.text("slug") if NAME.fullmatch(self.text("slug")) else self.id

    @cached_property
    def assets(self) -> list[tuple[Value, bool]]:
        """Each repository path that it names, and whether that is something to deploy."""
        raise NotImplementedError


class Target(Fields):
    def __init__(self, recipe: Recipe, flat: Flat) -> None:
        super().__init__(recipe.path, flat)
        self.recipe = recipe
        self.id = self.text("id")
        self.anchor = re.sub(r"[^\w.]+", "-", f"{recipe.id}-{self.id}")

    @property
    def is_recommended(self) -> bool:
        return self.is_true("recommended")

    @property
    def gpu_count(self) -> int | None:
        count = self.number("hardware.count")
        return int(count) if count is not None and count.is_integer() else None

    @property
    def hf_id(self) -> Value | None:
        return self.value("hf_id") or self.recipe.value("model.hf_id")

    @property
    def has_results(self) -> bool:
        return self.is_true("expected_performance.available")

    @property
    def result(self) -> str:
        return self.text("expected_performance.summary") if self.has_results else ""

    @property
    def points(self) -> list[Fields]:
        return [
            point
            for point in self.records("expected_performance.points")
            if self.has_results
            and point.number("tokens_per_gpu")
            and point.number("tokens_per_user")
        ]


class Recipe(Entry):
    kind = "recipe"

    @cached_property
    def written_targets(self) -> list[Target]:
        return [Target(self, record.flat) for record in self.records("targets")]

    @cached_property
    def targets(self) -> list[Target]:
        """The targets that can be shown: those with an id of their own."""
        unique: dict[str, Target] = {}
        for target in self.written_targets:
            if target.id:
                unique.setdefault(target.anchor, target)
        return list(unique.values())

    @property
    def first_choice(self) -> Target:
        return next((target for target in self.targets if target.is_recommended), self.targets[0])

    @cached_property
    def assets(self) -> list[tuple[Value, bool]]:
        return [(value, True) for value in self.values("setup")] + [
            (value, key == "deploy.asset")
            for target in self.written_targets
            for key in ("deploy.asset", "benchmark.asset")
            for value in target.values(key)
        ]


class Benchmark(Entry):
    kind = "recipe-benchmark"

    @property
    def gpu_counts(self) -> range:
        """Empty where none can be read."""
        stated = COUNT_OR_RANGE.fullmatch(self.text("hardware.count"))
        ends = [int(end) for end in stated.groups() if end] if stated else []
        return range(min(ends), max(ends) + 1) if ends else range(0)

    @property
    def result(self) -> str:
        return self.text("results.summary") if self.is_true("results.available") else ""

    @cached_property
    def assets(self) -> list[tuple[Value, bool]]:
        return [
            (value, key == "deploy")
            for arm in self.records("arms")
            for key in ("deploy", "perf")
            for value in arm.values(key)
        ]
