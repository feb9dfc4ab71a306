"""Finds where a character of a YAML scalar stands in its file, through quotes and folding."""

import re
from collections.abc import Iterator
from itertools import accumulate

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.yaml.loader import Text

# What spells one character of the value, by the scalar's quote.
_SPELLINGS = {
    '"': re.compile(r"\\(?:x..|u.{4}|U.{8}|.|$)|\S"),
    "'": re.compile(r"''|\S"),
    "": re.compile(r"\S"),
}


class ScalarPlaces:
    """Folding changes only blanks, so the other characters pair up with those in the file.

    They are counted from the end, since an anchor, a tag or a block's header may come first.
    """

    def __init__(self, scalar: Text, lines: list[str]) -> None:
        self._path = scalar.path
        self._positions = list(_visible_positions(scalar, lines))
        self._seen = [0, *accumulate(not character.isspace() for character in scalar)]

    def at(self, offset: int) -> Place:
        index = len(self._positions) - (self._seen[-1] - self._seen[offset])
        line, column = self._positions[min(max(index, 0), len(self._positions) - 1)]
        return Place(self._path, line + 1, column + 1)


def _visible_positions(scalar: Text, lines: list[str]) -> Iterator[tuple[int, int]]:
    quote = scalar.style if scalar.style in _SPELLINGS else ""
    for number in range(scalar.start.line, min(scalar.end.line + 1, len(lines))):
        line = lines[number]
        start = scalar.start.column if number == scalar.start.line else 0
        end = scalar.end.column - len(quote) if number == scalar.end.line else len(line)
        if quote and number == scalar.start.line:
            start = line.find(quote, start) + 1
        for match in _SPELLINGS[quote].finditer(line, start, end):
            if quote != '"' or not _is_blank_escape(match[0]):
                yield number, match.start()


def _is_blank_escape(spelling: str) -> bool:
    if not spelling.startswith("\\"):
        return False
    if len(spelling) > 2:
        return chr(int(spelling[2:], 16)).isspace()
    return spelling[1:] in " \ttnvfrN_LP"
