"""Expands the variables of a shell script, as far as its own text settles them."""

import re
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import UNKNOWN, Fact
from sphinx_dynamo.parsing.yaml.loader import Text
lazy from sphinx_dynamo.parsing.shell import Assignment, Command, Word, parse_shell

VARIABLE = re.compile(
    r"\$(?:(?P<bare>\d|\w+|[@*])|\((?P<kubernetes>\w+)\)"
    r"|\{(?P<braced>\w+|[@*])(?:\[[@*]\])?"
    r"(?:(?P<colon>:?)(?:[-=](?P<default>(?:[^{}\n]|\{\w+\})*+)|\?[^{}\n]*+))?\})"
)
_LONGEST_VALUE = 4000
_MOST_CHARACTERS = 200_000
"""Variables that multiply each other stop being expanded here."""
_PARAMETERS = "123456789@*"

type Variables = MutableMapping[str, tuple[Fact, ...]]
"""The words that each variable holds: one, unless it is an array."""


class Script(NamedTuple):
    text: str
    path: str
    line: int = 1
    keeps_lines: bool = True
    """Whether its lines are those of the file, which is not so in a folded YAML scalar."""


class Invocation(NamedTuple):
    words: list[Fact]
    variables: Variables
    """As they stand when it is yielded; copy them to keep them."""
    is_optional: bool = False
    may_repeat: bool = False


def script_in(text: Text) -> Script:
    first_line = text.start.line + (2 if text.style in ("|", ">") else 1)
    return Script(str(text), text.path, first_line, text.style == "|")


def substitute(word: Fact, variables: Mapping[str, tuple[Fact, ...]]) -> Fact:
    """A word with its known variables filled in. One that is only a variable gets its place."""
    if "$" not in word.text:
        return word

    def value(match: re.Match[str]) -> str:
        held = variables.get(name_in(match))
        text = match[0] if held is None else " ".join(item.text for item in held)
        if match["default"] is not None and (held is None or (match["colon"] and not text)):
            return substitute(word.saying(match["default"].strip("\"'")), variables).text
        return text

    if word.text.count("$") > _LONGEST_VALUE // 10:
        return word.saying(UNKNOWN)
    whole = VARIABLE.fullmatch(word.text)
    source = next(iter(variables.get(name_in(whole), ())), word) if whole else word
    text = VARIABLE.sub(value, word.text)
    return source.saying(text if len(text) <= len(word.text) + _LONGEST_VALUE else UNKNOWN)


def name_in(variable: re.Match[str]) -> str:
    return variable["bare"] or variable["kubernetes"] or variable["braced"]


def invocations(script: Script, variables: Variables) -> Iterator[Invocation]:
    """The commands of a script that is run without arguments. It adds to `variables`."""
    shell = _Shell(script, variables)
    for command in parse_shell(script.text):
        if invocation := shell.run(command):
            yield invocation


class _Shell:
    def __init__(self, script: Script, variables: Variables) -> None:
        self._script, self._variables = script, variables
        variables.setdefault("@", ())
        variables.setdefault("*", ())
        breaks = re.finditer("\n", script.text) if script.keeps_lines else ()
        self._line_ends = [match.start() for match in breaks]
        self._room = _MOST_CHARACTERS

    def run(self, command: Command) -> Invocation | None:
        kinds = {block.kind for block in command.blocks}
        is_optional = bool(kinds - {"group", "subshell"}) or command.before == "||"
        scope = self._variables
        if "function" in kinds:
            unknown = (Fact(UNKNOWN, self._script.line, self._script.path),)
            scope = ChainMap(dict.fromkeys(_PARAMETERS, unknown), scope)
        words = [found for word in command.words for found in self._expand(word, scope)]
        program = words[0].text if words else "export"
        if program in ("export", "local", "readonly", "declare"):
            for assignment in command.assignments:
                self._assign(assignment, scope, is_optional or command.before == "&&")
            return None
        if program in ("for", "read"):
            for name in words[1:2] if program == "for" else words[1:]:
                self._variables[name.text] = (name.saying(UNKNOWN),)
            return None
        own = {a.name: self._value(a, scope) for a in command.assignments}
        may_repeat = not kinds.isdisjoint(("loop", "function"))
        return Invocation(words, ChainMap(own, scope), is_optional, may_repeat)

    def _assign(self, assignment: Assignment, scope: Variables, is_optional: bool) -> None:
        value, before = self._value(assignment, scope), self._variables.get(assignment.name)
        if is_optional and before is not None:
            if any(re.fullmatch(r"\$\{?(?:[1-9]|OPTARG)\}?", item.text) for item in value):
                return  # it reads an option, and the script is given none
            if assignment.appends and assignment.is_array:
                value = tuple(v if v.text.startswith("--") else v.saying(UNKNOWN) for v in value)
            elif assignment.appends or [v.text for v in value] != [v.text for v in before]:
                value = ((*value, *before)[0].saying(UNKNOWN),)
        if assignment.appends and before:
            joined = before[0].saying("".join(item.text for item in before + value))
            value = before + value if assignment.is_array else (joined,)
        self._variables[assignment.name] = value

    def _value(self, assignment: Assignment, scope: Variables) -> tuple[Fact, ...]:
        return tuple(
            found
            for word in assignment.values
            for found in self._expand(word, scope, splits=assignment.is_array)
        )

    def _expand(self, word: Word, scope: Variables, splits: bool = True) -> list[Fact]:
        script = self._script
        line = script.line + bisect_left(self._line_ends, word.start)
        written = Fact(word.value, line, script.path)
        if word.is_literal:
            return [written]
        if self._room < 0:
            return [written.saying(UNKNOWN)]
        whole = VARIABLE.fullmatch(word.value)
        if whole and splits and "@" in word.value and name_in(whole) in scope:
            found = list(scope[name_in(whole)])
        else:
            found = [substitute(written, scope)]
            is_quoted = any(part.is_quoted for part in word.parts)
            if splits and not is_quoted and not re.search(r"\$\(|`", found[0].text):
                found = [found[0].saying(text) for text in found[0].text.split()]
        self._room -= sum(len(item.text) + 1 for item in found)
        return found
