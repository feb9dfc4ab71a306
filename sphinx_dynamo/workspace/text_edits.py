"""Applies edits to text, keeping its byte order mark and its line ends."""

import re
from collections.abc import Iterable

from sphinx_dynamo.model.finding import Edit, Place, UsageError

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")


def with_line_feeds(text: str) -> str:
    """The text as the parsers see it: CRLF and a lone CR each end a line."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_end_of(text: str) -> str:
    """The line end in which to write new lines: the first one with an LF, or else CR."""
    first = text.find("\n")
    if first < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[:first].endswith("\r") else "\n"


def edit_order(edit: Edit) -> tuple[int, int, bool]:
    """A sort key. Insertions at one place keep their order, and precede a replacement there."""
    return edit.line, edit.column, bool(edit.old)


class EditableText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [int(text.startswith(_BOM))]
        self.line_starts += (match.end() for match in _LINE_END.finditer(text))

    def offset(self, line: int, column: int) -> int:
        """A line past the last one stands for the end of the text."""
        if line > len(self.line_starts):
            return len(self.text)
        return self.line_starts[line - 1] + column - 1

    def span(self, edit: Edit) -> tuple[int, int] | None:
        """The offsets of the text that an edit replaces; None if that text is not there."""
        old = with_line_feeds(edit.old)
        start = self.offset(edit.line, edit.column)
        end = self.offset(*Place(*edit[:3]).after(old))
        return (start, end) if with_line_feeds(self.text[start:end]) == old else None

    def edited(self, edits: Iterable[Edit]) -> str:
        """Raises UsageError for edits that overlap, or whose old text is not there."""
        text, line_end, parts, done = self.text, line_end_of(self.text), [], 0
        lacks_line_end = len(text) > self.line_starts[-1]
        for edit in sorted(edits, key=edit_order):
            span = self.span(edit)
            if span is None or span[0] < done:
                place = f"{edit.path}:{edit.line}:{edit.column}"
                raise UsageError(f"{place}: cannot edit {edit.old} in place; nothing was changed")
            parts.append(text[done : span[0]])
            if lacks_line_end and edit.line > len(self.line_starts):
                parts.append(line_end)
                lacks_line_end = False
            parts.append(with_line_feeds(edit.new).replace("\n", line_end))
            done = span[1]
        return "".join([*parts, text[done:]])
