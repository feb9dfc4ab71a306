"""Gathers a scanner's results. Scanners work on UTF-8 bytes; this turns offsets into positions."""

import re
from typing import Any

from sphinx_dynamo.model.document import Document, Heading, Link, LinkKind, Mistake, Use

BARE_URL = rb"https?://[^\s<>\"'`\\|\x00-\x1f]++"
_SENTENCE_END = b".,:;!?*_~"
_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))
_MARK = re.compile(rb"(?:<!--|\{/\*)[\s/\\]*+sphinx[-_ .]?dynamo\s*+(?::|/?-->|\*/\})", re.I)
"""A region mark. Near misses count, so that they are refused and not passed over."""


def blanked(part: bytes) -> bytes:
    """Replace everything but line ends with spaces, which keeps all offsets."""
    return part.translate(_SPACES)


class Collector:
    def __init__(self, text: str, path: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.data = text.encode()
        self.path = path
        self.document = Document.empty()
        self.tentative = False
        self._last = (0, 1, 1)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "ignore")

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset. Counting starts at the last offset asked for."""
        data, (start, line, column) = self.data, self._last
        if offset < start:
            line -= data.count(b"\n", offset, start)
            start, column = data.rfind(b"\n", 0, offset) + 1, 1
        elif crossed := data.count(b"\n", start, offset):
            line += crossed
            start, column = data.rfind(b"\n", start, offset) + 1, 1
        column += len(data[start:offset].decode("utf-8", "ignore"))
        self._last = (offset, line, column)
        return line, column

    def link(self, kind: str, start: int, end: int, text: str = "") -> None:
        line, column = self.position(start)
        self.document.links.append(
            Link(kind, self.text(start, end), line, column, text, self.tentative)
        )

    def amend_link(self, **fields: Any) -> None:
        """Set further fields of the link that was recorded last."""
        self.document.links[-1] = self.document.links[-1]._replace(**fields)

    def tentative_link(self, kind: str, start: int, end: int) -> None:
        """Record text that probably names a file. It is not checked, but `mv` mends it."""
        self.link(kind, start, end)
        self.amend_link(tentative=True)

    def bare_url(self, start: int, end: int) -> None:
        """Record a URL in prose, without the sentence's punctuation after it."""
        data = self.data
        excess = {
            close: data.count(close, start, end) - data.count(opening, start, end)
            for opening, close in (b"()", b"[]")
        }
        while (last := data[end - 1]) in _SENTENCE_END or excess.get(last, 0) > 0:
            excess[last] = excess.get(last, 0) - 1
            end -= 1
        self.link(LinkKind.URL, start, end)

    def mistake(
        self,
        whole: tuple[int, int],
        target: tuple[int, int],
        right: str | None,
        certain: bool = True,
    ) -> None:
        """Record broken link markup. `right` is what to write in place of `whole`."""
        mistake = Mistake(*self.position(whole[0]), right, certain)
        self.link(LinkKind.SYNTAX, *target, self.text(*whole))
        self.amend_link(mistake=mistake)

    def heading(self, level: int, text: str, offset: int, explicit_id: str = "") -> None:
        self.document.headings.append(Heading(level, text, self.position(offset)[0], explicit_id))

    def use(self, name: str, start: int, end: int, options: dict[str, str]) -> None:
        use = Use(
            name, self.text(start, end), frozendict(options), self.path, *self.position(start)
        )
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
