"""Parses an edited file again, to find a change that the edits themselves do not explain.

An edit may do as it likes within its own span. One that lies inside a link's target or a YAML
value must leave a target or value there. Everything else must read as it did.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from sphinx_dynamo.engine.edits.elements import WHOLE_LINE, Element, parse_elements
from sphinx_dynamo.engine.edits.rst_layout import with_layout
from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.workspace.text_edits import EditableText, edit_order, with_line_feeds

type _Span = tuple[int, int, str]
"""The offsets that an edit replaces, and its new text."""


class SideEffectCheck:
    """Tries sets of edits on one file."""

    def __init__(self, text: str, path: str, dialect: str | None) -> None:
        readable = text.encode(errors="replace").decode("utf-8-sig")
        self._source = EditableText(with_line_feeds(readable))
        self._path, self._dialect = path, dialect
        self._before = parse_elements(self._source.text, path, dialect)

    def side_effect(self, edits: Sequence[Edit]) -> str | None:
        """What the edits would harm, to follow the words "it would"; None if they are safe."""
        if self._before is None:  # the file is broken already, so nothing can be compared
            return None
        laid_out = with_layout(self._source.text, self._path, edits)
        try:
            after = parse_elements(self._source.edited(laid_out), self._path, self._dialect)
        except UsageError:
            return "break a table"
        if after is None:
            return "make the file's syntax invalid"
        touched, written = self._lines(laid_out)
        spans = sorted((*span, e.new) for e in edits if (span := self._source.span(e)))
        remaining = Counter(map(_identity, after))
        expected: Counter[tuple[str, str]] = Counter()
        for element in self._before:
            if outcome := self._expected(element, spans, touched):
                identity = _identity(outcome)
                if identity[0] == "broken link" and not remaining[identity]:
                    identity = ("link", identity[1])
                expected[identity] += 1
                remaining[identity] -= 1
                if remaining[identity] < 0:
                    return f"break or change {_quoted(element)} on line {element.line}"
        for element in after:
            if written.isdisjoint(range(element.line, element.line + element.text.count("\n") + 1)):
                expected[_identity(element)] -= 1
                if expected[_identity(element)] < 0:
                    return f"change the meaning of {_quoted(element)}"
        return None

    def _lines(self, edits: Sequence[Edit]) -> tuple[set[int], set[int]]:
        """The numbers of the lines that the edits touch, before and afterwards."""
        before: set[int] = set()
        after: set[int] = set()
        shift, last = 0, len(self._source.line_starts)
        for edit in sorted(edits, key=edit_order):
            old, new = (with_line_feeds(text).count("\n") for text in (edit.old, edit.new))
            first = min(edit.line, last)
            before.update(range(first, first + old + 1))
            # Appending to a last line without a line end adds one.
            after.update(range(first + shift, first + shift + new + 1 + (edit.line > last)))
            shift += new - old
        return before, after

    def _expected(self, element: Element, spans: list[_Span], touched: set[int]) -> Element | None:
        """What must become of an element; None where an edit is free to remove it."""
        if element.column == WHOLE_LINE:
            return None if element.line in touched else element
        start = self._source.offset(element.line, element.column)
        end, text = start + len(element.text), element.text
        for index in reversed(range(bisect_left(spans, (end + 1,)))):
            first, last, new = spans[index]
            if last < start:
                break
            if first < last and (last == start or first == end):
                continue  # a neighbour
            is_inside = start <= first and last <= end and last > start and first < end
            if not is_inside or "\n" in new or element.is_tentative:
                return None
            text = text[: first - start] + new + text[last - start :]
        is_erased = text != element.text and not text.strip()
        return None if is_erased else element._replace(text=text)


def _identity(element: Element) -> tuple[str, str]:
    """A fix may put a target in quotes or angle brackets, which are no part of it."""
    return element.kind, element.text.strip("<>\"' ")


def _quoted(element: Element) -> str:
    return f"`{' '.join(element.text.split())[:60]}`"
