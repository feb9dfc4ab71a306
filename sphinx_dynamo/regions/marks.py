"""Pairs the marks of a file into regions, and reads what each opening mark asks for."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.spelling import nearest

INVALID = "generated-invalid"
NOUN = "region"
"""What the summary calls one that cannot be checked."""
USE_NAMES = {
    "support-matrix": "support-matrix",
    "support": "role:support",
    "recipe-matrix": "recipe-matrix",
    "recipe-catalog": "recipe-catalog",
    "recipe": "recipe",
    "recipe-benchmark": "recipe-benchmark",
}
"""The name of a use, by its name in a mark."""

_HEAD = re.compile(r"(?:<!--|\{/\*)\s*(?P<slash>/?)\s*sphinx-dynamo\s*:?")
_VALUE = r"""(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>(?!["'])\S*))"""
_WORD = re.compile(rf"\s*(?=\S)(?:(?P<key>[\w-]+)=)?+{_VALUE}(?!\S)")
_FLAGS = ("transpose", "notes")


class Region(NamedTuple):
    opening: Use
    closing: Use
    use: Use


def is_mdx(mark: Use) -> bool:
    return mark.argument.startswith("{")


def is_closing(mark: Use) -> bool:
    head = _HEAD.match(mark.argument)
    return bool(head and head["slash"])


def region_uses(marks: Sequence[Use]) -> list[Use]:
    """What the well-formed regions show."""
    return [region.use for own in by_file(marks).values() for region in pair_marks(own)[0]]


def by_file(marks: Iterable[Use]) -> dict[str, list[Use]]:
    """The marks of each file in order, once each even if several pages include the file."""
    files: dict[str, dict[tuple[int, int], Use]] = {}
    for mark in marks:
        files.setdefault(mark.path, {})[mark.line, mark.column] = mark._replace(page="", site=None)
    return {path: [own[place] for place in sorted(own)] for path, own in files.items()}


def pair_marks(marks: Sequence[Use]) -> tuple[list[Region], list[Finding]]:
    """The regions of one file, and the faults of its marks."""
    regions: list[Region] = []
    faults: list[Finding] = []
    for before, mark, after in zip([None, *marks], marks, [*marks[1:], None], strict=False):
        try:
            if is_closing(mark):
                if before is None or is_closing(before):
                    raise invalid(mark, "this mark closes no region")
            elif _HEAD.match(mark.argument) and (after is None or not is_closing(after)):
                ending = comment("/sphinx-dynamo", is_mdx(mark))
                raise invalid(mark, f"this region is never closed; end it with {ending}")
            else:
                use = parse_mark(mark)
                regions += [Region(mark, after, use)] if after else []
        except InputError as error:
            faults += error.findings
    return regions, faults


def parse_mark(mark: Use) -> Use:
    """Reads `NAME [ARGUMENT] [OPTION[=VALUE]]…`. Raises InputError."""
    text = mark.argument
    head, end = _HEAD.match(text), len(text) - len("-->")
    if head is None:
        raise invalid(mark, "this mark is misspelt; write sphinx-dynamo: or /sphinx-dynamo")
    if "\n" in text:
        raise invalid(mark, "a mark must stand on one line")
    words, position = [], head.end()
    while word := _WORD.match(text, position, end):
        words.append(word)
        position = word.end()
    if rest := text[position:end].strip():
        raise invalid(mark, f"cannot read {rest}; close each quote, and put a blank after it")
    name = words.pop(0)[0].strip() if words else ""
    if name not in USE_NAMES:
        near = nearest(name, USE_NAMES)
        hint = f"did you mean {near}?" if near else f"the choices are {', '.join(USE_NAMES)}"
        raise invalid(mark, f"unknown region {name}; {hint}" if name else f"empty mark; {hint}")
    argument, start = "", text.index(name, head.end())
    if words and not words[0]["key"] and _value(words[0]) not in _FLAGS:
        argument, start = _value(words[0]), words[0].start(words[0].lastgroup or 0)
        del words[0]
    options: dict[str, str] = {}
    for word in words:
        option, value = (word["key"], _value(word)) if word["key"] else (_value(word), "")
        if option in options:
            raise invalid(mark, f"the option {option} is given twice")
        options[option] = value
    return Use(
        USE_NAMES[name], argument, frozendict(options), mark.path, mark.line, mark.column + start
    )


def opening_mark(use: Use, mdx: bool) -> str:
    words = [use.name.removeprefix("role:"), *([_quoted(use.argument)] if use.argument else [])]
    words += [f"{key}={_quoted(value)}" if value else key for key, value in use.options.items()]
    text = " ".join(words)
    if re.search(r"\*/|-->|[\r\n]", text) or any("'" in w and '"' in w[1:-1] for w in words):
        raise InputError(use.place.finding(INVALID, f"a mark cannot hold {text}", use.argument))
    return comment(f"sphinx-dynamo: {text}", mdx)


def comment(text: str, mdx: bool) -> str:
    return f"{{/* {text} */}}" if mdx else f"<!-- {text} -->"


def invalid(mark: Use, message: str) -> InputError:
    return InputError(mark.place.finding(INVALID, message, mark.argument))


def _value(word: re.Match[str]) -> str:
    return word["double"] or word["single"] or word["bare"] or ""


def _quoted(value: str) -> str:
    if not re.search(r"""[\s"'=]""", value):
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'
