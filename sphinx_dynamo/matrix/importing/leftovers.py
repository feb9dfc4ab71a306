"""Finds the words of a page's table that its matrix file lacks."""

import html
import re
from collections.abc import Iterable

from sphinx_dynamo.parsing.tables.notes import MARK

_WORD = re.compile(r"[^\W_]+")
_SHOWN_ATTRIBUTE = re.compile(r"""\b(?:title|alt)=(["'])(.*?)\1""")
_NOT_WORDS = re.compile(
    r"\]\([^()\s]*\)?|\]\[[^\]]*\]|\[[#\w-]+\]_|^\s*\.\. \[[^\]]*\]|^[\s>]*\d+[.)] "  # targets
    r"|(?:\{doc\}|:doc:)`[^`<]*`|\{[\w:-]+\}|:[\w:-]+:(?![^\s`])"  # roles and shortcodes
    r"|^\s*(?:\.\. [\w-]+::|:[\w-]+:\s.*|(?:header-rows|widths|align|class):.*)"  # directives
)


def missing_words(lines: Iterable[tuple[int, str]], known: str) -> dict[int, list[str]]:
    """The words, by line number, that a reader of the page sees and that `known` lacks."""
    placed = set(_WORD.findall(known.casefold()))
    missing = {}
    for number, line in lines:
        shown = re.sub(r"</?[A-Za-z][^<>]*>|<[^<>]*>(?=`)", _tag_words, MARK.sub(" ", line))
        words = _WORD.findall(html.unescape(_NOT_WORDS.sub(" ", shown)))
        if lacking := [word for word in words if word.casefold() not in placed]:
            missing[number] = list(dict.fromkeys(lacking))
    return missing


def _tag_words(tag: re.Match[str]) -> str:
    return f" {' '.join(words for _, words in _SHOWN_ATTRIBUTE.findall(tag[0]))} "
