"""Reads a container's command line, or the shell script in it, without running anything."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sphinx_dynamo.parsing.yaml.loader import Text

UNKNOWN = "$?"
"""Stands for the value of a variable that only the cluster knows."""

_ROOM_TO_EXPAND = 20_000
_DEEPEST_VARIABLE = 4
_MOST_VALUES = 20
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_WORD = r"""(?:"[^"\n]*"|'[^'\n]*'|\$\(\w+\)|[^\s"';&|)])"""
_ASSIGNMENT = re.compile(rf"(?<![^\s;&(])([A-Za-z_]\w*)=(\(|{_WORD}*)")
_VARIABLE = re.compile(r"\$(?:(\w+)|\((\w+)\)|\{(\w+)(?:\[[@*]\]|:?[-=]([^${}\n]*))?\})")
_FLAG = re.compile(rf"(?<![\w-])--([\w-]+)(?:[= \t\n]+(?!-)({_WORD}+))?")
_MODULE = re.compile(r"(?<![\w./-])dynamo\.(\w+)([^\n;&|]*)")
_CONFIG_LINE = re.compile(r"^([\w-]+):[ \t]+(\S+)", re.M)


class Fact(NamedTuple):
    text: str
    line: int

    @property
    def is_known(self) -> bool:
        return not re.search(r"[$`<]|\{\{", self.text)


def fact(text: Text) -> Fact:
    return Fact(str(text), text.place.line)


class Launch:
    def __init__(
        self, words: Sequence[Text], environment: Mapping[str, Fact], files: Mapping[str, Text]
    ) -> None:
        """`files` are the mounted files, by name; those that the command names are read too."""
        command = " ".join(words)
        named = {name: text for name, text in files.items() if _names_file(command, name)}
        scripts = [text for name, text in named.items() if name.endswith(".sh")]
        self._sources = [*words, *named.values()]
        self._environment = environment
        script = "\n".join(
            " ".join(_COMMENT.sub("", piece) for piece in pieces) for pieces in (words, scripts)
        ).replace("\\\n", " ")
        self._variables = {name: value.text for name, value in environment.items()}
        self._assign(script)
        script = self._expand(script)
        self._flags: dict[str, list[str]] = {}
        settings = (_CONFIG_LINE.findall(text) for text in named.values())
        for name, value in [*_FLAG.findall(script), *(pair for s in settings for pair in s)]:
            self._flags.setdefault(name.replace("_", "-"), []).append(_unquote(value))
        launches = _MODULE.findall(script)
        self.modules = [
            Fact(module, self._line(f"dynamo.{module}"))
            for module in list(dict(launches))[:_MOST_VALUES]
        ]
        self.is_opaque = (
            (bool(words) and not launches and not words[0].startswith("-"))
            or any(_has_unknown_arguments(arguments) for _, arguments in launches)
            or any(path.rpartition("/")[2] not in named for path in self._flags.get("config", ()))
        )
        """Whether it may get flags that cannot be seen from here."""

    def has_flag(self, name: str) -> bool:
        return name in self._flags

    def flag(self, *names: str) -> list[Fact]:
        """Every value given to one of these flags."""
        given = {value: name for name in names for value in self._flags.get(name, ()) if value}
        if len(given) > _MOST_VALUES:
            given = {UNKNOWN: names[0]}
        return [Fact(value, self._line(name, value)) for value, name in given.items()]

    def variable(self, name: str) -> list[Fact]:
        if name not in self._variables:
            return []
        stated = self._environment.get(name)
        line = stated.line if stated else self._line(f"{name}=")
        return [Fact(self._expand(self._variables[name]), line)]

    def _assign(self, script: str) -> None:
        """Which branch runs is unknown, and so is a variable that gets two values."""
        for name, written in _ASSIGNMENT.findall(script):
            # The flags in an array are read where they stand.
            value = "" if written == "(" else _unquote(written)
            if name in value:
                value = self._expand(value)
            self._variables[name] = value if self._variables.get(name, value) == value else UNKNOWN

    def _expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            default = match[0] if match[4] is None else match[4]
            return self._variables.get(match[1] or match[2] or match[3], default)

        limit = 2 * len(text) + _ROOM_TO_EXPAND
        for _ in range(_DEEPEST_VARIABLE):
            if "$" not in text:
                break
            if sum(len(value(match)) for match in _VARIABLE.finditer(text)) > limit:
                break  # variables that multiply each other stay unknown
            text = _VARIABLE.sub(value, text)
        return text

    def _line(self, name: str, value: str = "") -> int:
        """The line that gives `value` to `name`, or else the nearest thing to it."""
        holders = (held.line for held in self._environment.values() if value and held.text == value)
        line = self._find(name, value) or self._find(value or name) or next(holders, 0)
        return line or self._find(name) or next((s.place.line for s in self._sources), 1)

    def _find(self, first: str, second: str = "") -> int:
        for source in self._sources:
            for offset, line in enumerate(source.split("\n") if first in source else ()):
                if first in line and second in line and not line.lstrip().startswith("#"):
                    is_literal, is_folded = source.style == "|", source.style == ">"
                    return source.place.line + is_folded + (offset + 1) * is_literal
        return 0


def _names_file(command: str, name: str) -> bool:
    return f"/{name}" in command and bool(re.search(rf"/{re.escape(name)}(?![\w.-])", command))


def _unquote(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def _has_unknown_arguments(arguments: str) -> bool:
    """Whether a variable stands where a flag would, as in `dynamo.frontend $EXTRA_ARGS`."""
    words = _unquote(arguments).split()
    return any(
        word.startswith("$") and not before.startswith(("--", ">"))
        for before, word in zip(["", *words], words, strict=False)
    )
