"""Gathers a scanner's results. Scanners work on UTF-8 bytes; this turns offsets into positions."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from sphinx_dynamo.markup.document import Document, Heading, Link, LinkKind, Use

BARE_URL = rb"https?://[^\s<>\"'`\\|\x00-\x1f]++"
_SENTENCE_END = b".,:;!?*_~"
_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))
_MARK = re.compile(rb"(?:<!--|\{/\*)\s*/?\s*sphinx-dynamo\s*(?::|-->|\*/\})")


def blanked(part: bytes) -> bytes:
    """Spaces in place of everything but line ends, so that later offsets still hold."""
    return part.translate(_SPACES)


class Collector:
    def __init__(self, text: str, path: str) -> None:
        self.data = text.replace("\r\n", "\n").encode()
        self.path = path
        self.document = Document.empty()
        self.tentative = False
        self._line_ends: list[int] = []
        self._last = (0, 0, 1)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="ignore")

    def position(self, offset: int) -> tuple[int, int]:
        if not self._line_ends:
            self._line_ends = list(accumulate(len(line) + 1 for line in self.data.split(b"\n")))
        index = bisect_right(self._line_ends, offset)
        # Counting on from the last position keeps one long line of many links linear.
        last_index, start, column = self._last
        if last_index != index or start > offset:
            start, column = self._line_ends[index - 1] if index else 0, 1
        column += len(self.text(start, offset))
        self._last = (index, offset, column)
        return index + 1, column

    def link(self, kind: str, start: int, end: int, text: str = "", detail: Any = None) -> None:
        line, column = self.position(start)
        target = self.text(start, end)
        self.document.links.append(Link(kind, target, line, column, text, detail, self.tentative))

    def bare_url(self, start: int, end: int) -> None:
        """Closing punctuation belongs to the sentence, not to the URL."""
        data = self.data
        excess = {
            close: data.count(close, start, end) - data.count(opening, start, end)
            for opening, close in (b"()", b"[]")
        }
        while (last := data[end - 1]) in _SENTENCE_END or excess.get(last, 0) > 0:
            excess[last] = excess.get(last, 0) - 1
            end -= 1
        self.link(LinkKind.URL, start, end)

    def mistake(self, whole: tuple[int, int], target: tuple[int, int], right: str | None) -> None:
        """Something meant as a link that is shown as text."""
        detail = [self.position(whole[0])[1], right]
        self.link(LinkKind.SYNTAX, *target, self.text(*whole), detail)

    def heading(self, level: int, text: str, offset: int, explicit_id: str = "") -> None:
        self.document.headings.append(Heading(level, text, self.position(offset)[0], explicit_id))

    def use(self, name: str, start: int, end: int, options: dict[str, str]) -> None:
        use = Use(name, self.text(start, end), options, self.path, *self.position(start))
        self.document.uses.append(use)

    def comment(self, start: int, end: int) -> None:
        if _MARK.match(self.data, start, end):
            self.use("mark", start, end, {})

    def trait(self, trait: str) -> None:
        if trait not in self.document.traits:
            self.document.traits.append(trait)

    def finish(self) -> Document:
        self.document.links.sort(key=lambda link: (link.line, link.column))
        self.document.headings.sort(key=lambda heading: heading.line)
        self.document.uses.sort(key=lambda use: (use.line, use.column))
        return self.document
