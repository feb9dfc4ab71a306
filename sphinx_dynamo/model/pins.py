"""A pin: one version, and the patterns in which files repeat it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.spelling import did_you_mean

VERSION = r"\d++(?:\.\d++)*+(?:\.?(?:alpha|beta|a|b|rc|post|dev)\d*+(?![a-z]))*+"
"""What `{}` stands for."""
_ANY = r"""[^\s"'`]{0,200}?"""
_WORD_START = r"(?<!\w)(?<!\w-)"
_WORD_END = r"(?![\w+/@-]|[.:]\w|\.\*(?!\*))"
_SELECTORS = ("requirement", "key", "pattern", "symbol")
_TEXT_KEYS = ("name", "value", "from", *_SELECTORS)
_LIST_KEYS = ("in", "files", "except")


class Pin(NamedTuple):
    name: str
    patterns: tuple[str, ...]
    value: str | None = None
    source: tuple[str, str | None, str | None, str | None, str | None] | None = None
    """The fields of a value source, where no `value` is stated."""
    files: tuple[str, ...] | None = None
    """Globs. None stands for the pages and READMEs that `check` reads."""
    excepted: tuple[str, ...] = ()


class Occurrence(NamedTuple):
    """A version that a pattern found."""

    offset: int
    version: str
    word: str
    """All that the pattern matched."""


def read_pins(entries: Any, folder: str) -> tuple[Pin, ...]:
    """The `pins` setting of a file in `folder`. Raises ValueError."""
    if not isinstance(entries, list | tuple) or not all(isinstance(e, dict) for e in entries):
        raise ValueError("must be a list of tables; in TOML, start each with [[pins]]")
    pins: dict[str, Pin] = {}
    for number, entry in enumerate(entries, 1):
        try:
            pin = _read_pin(entry, folder)
            if pins.setdefault(pin.name, pin) is not pin:
                raise ValueError("has the name of an earlier one")
        except ValueError as error:
            raise ValueError(f"entry {entry.get('name') or number} {error}") from None
    return tuple(pins.values())


def _read_pin(entry: dict[str, Any], folder: str) -> Pin:
    lists: dict[str, tuple[str, ...]] = {}
    for key, value in entry.items():
        if key not in (*_TEXT_KEYS, *_LIST_KEYS):
            hint = did_you_mean(str(key), (*_TEXT_KEYS, *_LIST_KEYS))
            raise ValueError(f"has the unknown key {key}{hint}")
        is_list = key in _LIST_KEYS and isinstance(value, list | tuple)
        lists[key] = tuple(value) if is_list else (value,)
        if not lists[key] or not all(isinstance(x, str) and x.strip() for x in lists[key]):
            raise ValueError(f"needs quoted text for {key}")
    if missing := [key for key in ("name", "in") if key not in entry]:
        raise ValueError(f"lacks {' and '.join(missing)}")
    selectors = [entry.get(key) for key in _SELECTORS]
    if ("value" in entry) == ("from" in entry) or any(selectors) != ("from" in entry):
        raise ValueError(f"needs either a value, or from with one of {', '.join(_SELECTORS)}")
    for pattern in lists["in"]:
        if "{}" not in pattern or not re.search(r"[^\W\d]", pattern):
            raise ValueError(f"has the pattern {pattern}, which needs a name and {{}}: tool=={{}}")

    def globs(key: str) -> tuple[str, ...]:
        return tuple(paths.join(folder, glob.replace("\\", "/")) for glob in lists.get(key, ()))

    requirement, key_path, regex, symbol = selectors
    return Pin(
        entry["name"],
        lists["in"],
        entry.get("value"),
        (entry["from"], requirement, key_path, regex, symbol) if "from" in entry else None,
        globs("files") or None,
        globs("except"),
    )


def longest_literal(pattern: str) -> str:
    """Text that every match of a pattern holds."""
    return max(re.split(r"\{\}|\*", pattern), key=len)


def occurrences(pattern: str, text: str, value: str) -> Iterator[Occurrence]:
    """The versions that a pattern finds. Where `value` has a dot, a port or a count is none."""
    if longest_literal(pattern) in text:
        for match in _compiled(pattern, value.startswith("v")).finditer(text):
            for group, version in enumerate(match.groups(), 1):
                if "." in version or "." not in value:
                    yield Occurrence(match.start(group), version, match[0].rstrip())


@cache
def _compiled(pattern: str, allows_v: bool) -> re.Pattern[str]:
    version = rf"{'v?' if allows_v else ''}(?<!\d)(?<!\d\.)({VERSION})"
    parts = re.split(r"(\{\}|\*+)", pattern.lstrip("*"))
    body = "".join(
        version if part == "{}" else _ANY if part.startswith("*") else re.escape(part)
        for part in parts
    )
    start = _WORD_START if re.match(r"\w|\{\}", pattern) else ""
    return re.compile(start + body + (_WORD_END if re.search(r"[\w}*]\Z", pattern) else ""))
