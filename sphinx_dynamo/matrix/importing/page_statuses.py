"""Reads the status that a cell of a page's table states, with the help of the page's legend."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from sphinx_dynamo.matrix.status_words import AMBIGUOUS, SYMBOLS, WORDS
from sphinx_dynamo.parsing.tables.pages import PageTable, generated_lines, table_spans
from sphinx_dynamo.views.blocks import Inline, Strong, WrittenLink, plain_text

_VARIANT = re.compile("[\ufe0e\ufe0f]")
_KNOWN_WORD = "|".join(map(re.escape, sorted(WORDS, key=len, reverse=True)))
_LEADING_WORD = re.compile(rf"({_KNOWN_WORD})\b", re.I)
_PREPOSITION = re.compile(r" (?:since|from|in|on|via|with|for|as|by|through|until)\b", re.I)
_RESERVATION = re.compile(r"\b(?:caveat|limit|restrict|except|known issue|but\b|only\b)", re.I)
_LEGEND_ENTRY = re.compile(
    r"(?:^[-*+> ]*|[:·•|;,] *)`?([^\w\x00-\x7f])`? *[-=:–—]? *(\w.*?)(?= *(?:[·•|]|[;,] *[^ -~]|$))"
)


class Meaning(NamedTuple):
    """What a page's legend says of a symbol."""

    status: str | None
    markdown: str
    line: int


type Legend = dict[str, Meaning]


class StatusCell(NamedTuple):
    status: str
    symbol: str
    word: str
    rest: Inline
    link: str | None

    @property
    def is_plainly_a_status(self) -> bool:
        return (self.symbol or self.word).casefold() not in AMBIGUOUS


def read_legend(lines: list[str], table: PageTable) -> Legend:
    """The nearest lines outside any table or region that give words for several symbols."""
    skipped = generated_lines(lines).union(*table_spans(lines))
    legends = []
    for is_text, run in groupby(enumerate(lines), lambda pair: bool(pair[1].strip())):
        legend = {
            symbol: Meaning(_first_status(words), words, number + 1)
            for number, line in run
            if is_text and number not in skipped
            for symbol, words in _LEGEND_ENTRY.findall(
                _VARIANT.sub("", table.markup.as_markdown(line)).replace("**", "")
            )
            if _is_symbol(symbol)
        }
        # A list of a product's merits has symbols too, but not these words.
        if len({meaning.status for meaning in legend.values()} - {None}) > 1:
            legends.append(legend)

    def distance(legend: Legend) -> int:
        line = min(meaning.line for meaning in legend.values())
        return max(table.lines.start - line, line - table.lines.stop)

    return min(legends, key=distance, default={})


def _first_status(words: str) -> str | None:
    leading = _LEADING_WORD.match(words)
    return leading and (read_phrase(words)[0] or WORDS[leading[1].casefold()])


def _is_symbol(character: str) -> bool:
    return character in SYMBOLS or (len(character) == 1 and unicodedata.category(character) == "So")


def unwrapped(content: Inline) -> tuple[Inline, str | None]:
    """Without the bold and the link that cover all of it, and that link."""
    link = None
    while len(content) == 1 and isinstance(span := content[0], (Strong, WrittenLink)):
        link = span.target if isinstance(span, WrittenLink) else link
        content = span.content
    return content, link


def read_phrase(text: str) -> tuple[str | None, str]:
    """The status that the text starts with, and the words that state it."""
    phrase = re.split(r"\s*[(,;:]|\.?$|\s[-–—]\s", text)[0]
    if status := WORDS.get(phrase.casefold()):
        return status, phrase
    leading = _LEADING_WORD.match(phrase)
    if leading and leading[1].casefold() not in AMBIGUOUS:
        status = WORDS[leading[1].casefold()]
        if status == "yes" and _RESERVATION.search(phrase):
            return "partial", phrase
        if _PREPOSITION.match(phrase, leading.end()):
            return status, leading[1]
    return None, ""


def read_status(content: Inline, legend: Legend) -> StatusCell | None:
    """None unless the cell starts with a status, as in `✅`, `❌ see #12` and `Yes (Linux)`."""
    first, link = unwrapped(content[:1])
    if not first or not isinstance(first[0], str):
        return None
    text, whole = _VARIANT.sub("", first[0]).strip(), plain_text(content).strip()
    symbol = text[:1] if _is_symbol(text[:1]) else ""
    if symbol in AMBIGUOUS and whole != symbol:
        return None
    status = _symbol_status(symbol, legend)
    others = [_symbol_status(c, legend) for c in whole[1:] if c not in AMBIGUOUS]
    if status and any(others):  # as in `✅ GPU ❌ CPU`
        is_mixed = {status, *others} - {None} != {status}
        return StatusCell("partial" if is_mixed else status, symbol, "", content, None)
    remainder = text.removeprefix(symbol).lstrip()
    said, word = read_phrase(remainder)
    if not said and symbol in legend and legend[symbol].markdown.startswith(f"{remainder}: "):
        said, word = status, remainder  # the page's own word, as in `🟢 Functional: It works.`
    # Words are more exact than a symbol, but `⚠ Supported` is still a warning.
    if said and (status in (None, said) or said not in ("yes", "no")):
        status, remainder = said, remainder.removeprefix(word).lstrip(" ,;:.-–—")
    else:
        word = ""
    if status is None:
        return None
    gap = " " if first[0].endswith(" ") else ""
    rest = (*([remainder + gap] if remainder else []), *first[1:], *content[1:])
    return StatusCell(status, symbol, word, rest, link)


def _symbol_status(symbol: str, legend: Legend) -> str | None:
    """Projects differ in what they mean by 🟡 or 🚧, but not by ✅ or ❌."""
    usual = SYMBOLS.get(symbol)
    if symbol in legend and usual not in ("yes", "no"):
        return legend[symbol].status or usual
    return usual


def without_brackets(content: Inline) -> Inline | None:
    """The inside, if one pair of brackets encloses all of the content."""
    spans = [span for span in content if not isinstance(span, str) or span.strip()]
    if not spans or not isinstance(spans[0], str) or not isinstance(spans[-1], str):
        return None
    text, depth = "".join(span for span in spans if isinstance(span, str)).strip(), 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if (depth <= 0) != (index == len(text) - 1) or text[0] != "(":
            return None
    inside = list(content[content.index(spans[0]) :])
    inside[0] = str(inside[0]).lstrip().removeprefix("(")
    inside[-1] = str(inside[-1]).rstrip().removesuffix(")")
    return tuple(filter(None, inside))
