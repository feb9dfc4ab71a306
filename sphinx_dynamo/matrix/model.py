"""A matrix once it is read: defaults applied, notes looked up, values fetched."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sphinx_dynamo.views.blocks import (
    Emphasis,
    Inline,
    Status,
    Strong,
    WrittenLink,
    joined,
    plain_text,
)

MAX_CELLS = 250_000


class StatusKind(NamedTuple):
    status: Status
    meaning: Inline = ()


BUILT_IN_STATUSES = {
    name: StatusKind(Status(label, glyph, emoji, name.replace("/", "")), (meaning,))
    for name, label, glyph, emoji, meaning in (
        ("yes", "Yes", "✓", "✅", "supported"),
        ("partial", "Partial", "◐", "🟡", "supported with limits"),
        ("experimental", "Experimental", "△", "🧪", "may change or break"),
        ("planned", "Planned", "…", "🚧", "not available yet"),
        ("no", "No", "✕", "❌", "not supported"),
        ("unknown", "Unknown", "?", "❓", "not tested or not stated"),
        ("n/a", "N/A", "/", "➖", "does not apply"),
    )
}


class Cell(NamedTuple):
    status: str | None = None
    """None in a text column."""
    text: Inline = ()
    notes: tuple[Inline, ...] = ()
    link: WrittenLink | None = None
    since: str = ""

    def content(self, status: Inline) -> Inline:
        """What the cell shows, less its notes."""
        is_aside = status and self.text and not plain_text(self.text).startswith("(")
        text = ("(", *self.text, ")") if is_aside else self.text
        main = linked(joined((status, text), " "), self.link)
        return joined((main, (f"since {self.since}",) if self.since else ()), " ")


class Axis(NamedTuple):
    """A row or a column."""

    id: str
    label: Inline
    short: str = ""
    link: WrittenLink | None = None
    notes: tuple[Inline, ...] = ()
    group: Inline = ()
    is_text: bool = False


@dataclass(frozen=True)
class Matrix:
    title: str
    heading: Inline
    rows: dict[str, Axis]
    columns: dict[str, Axis]
    cells: dict[tuple[str, str], Cell]
    """By row and column. A symmetric matrix holds both orders of a pair, and no diagonal."""
    statuses: dict[str, StatusKind]
    symmetric: bool = False
    notes: tuple[Inline, ...] = ()
    """Those of the whole table."""


def linked(content: Inline, link: WrittenLink | None) -> Inline:
    if link is None:
        return content
    if not content or _holds_a_link(content):  # links cannot nest
        return joined((content, (replace(link, content=("(details)",)),)), " ")
    return (replace(link, content=content),)


def _holds_a_link(content: Inline) -> bool:
    return any(
        isinstance(span, WrittenLink)
        or (isinstance(span, (Strong, Emphasis)) and _holds_a_link(span.content))
        for span in content
    )
