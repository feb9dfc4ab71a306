"""The format-neutral view: what a catalog or matrix shows, before it is printed.

A plain `str` is always literal text; printers escape it for their format.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.model.inline import Code as Code
from sphinx_dynamo.model.inline import Emphasis as Emphasis
from sphinx_dynamo.model.inline import Inline as Inline
from sphinx_dynamo.model.inline import Span as Span
from sphinx_dynamo.model.inline import Strong as Strong

_SCRIPT_SCHEMES = ("javascript:", "vbscript:", "data:")


def is_script_link(target: str) -> bool:
    """Whether following the link would run code. Browsers skip blanks and controls in a scheme."""
    return re.sub(r"[\x00-\x20]", "", target).lower().startswith(_SCRIPT_SCHEMES)


@dataclass(frozen=True)
class WrittenLink(Span):
    """A link that an author wrote at `place`, relative to that file."""

    content: Inline
    target: str
    place: Place


@dataclass(frozen=True)
class PathLink(Span):
    """A link to a repository path: to the page if it is one, else to the file."""

    content: Inline
    path: str
    fragment: str = ""


@dataclass(frozen=True)
class Status(Span):
    """A word, and a symbol for the formats that can show one."""

    label: str
    glyph: str
    """For HTML, where it sits on a badge in the colour of `tone`."""
    emoji: str
    """For Markdown, which has no colours."""
    tone: str


@dataclass(frozen=True)
class NoteMark(Span):
    """Points at notes of the `Grid` that it stands in, counted from 1."""

    numbers: tuple[int, ...]


@dataclass(frozen=True)
class LineBreak(Span):
    """Sets the items of a table cell apart."""


def plain_text(content: Inline) -> str:
    return "".join(map(_plain_span, content))


def _plain_span(span: str | Span) -> str:
    if isinstance(span, (Strong, Emphasis, WrittenLink, PathLink)):
        return plain_text(span.content)
    if isinstance(span, Code):
        return span.text
    if isinstance(span, Status):
        return span.label
    if isinstance(span, LineBreak):
        return " "
    return span if isinstance(span, str) else ""


def joined(parts: Iterable[Inline], separator: str | Span) -> Inline:
    """The parts that are not empty, with `separator` between them."""
    return tuple(span for part in parts if part for span in (separator, *part))[1:]


class Block:
    """Content that stands on its own lines."""


@dataclass(frozen=True)
class Paragraph(Block):
    content: Inline


@dataclass(frozen=True)
class Group(Block):
    """Blocks that belong together. Only HTML shows that they do."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Section(Block):
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Bullets(Block):
    items: tuple[Inline, ...]


@dataclass(frozen=True)
class CodeBlock(Block):
    text: str
    language: str


@dataclass(frozen=True)
class Table(Block):
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    caption: str = ""
    searchable: bool = False
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RowGroup:
    title: Inline
    rows: tuple[tuple[Inline, ...], ...]


@dataclass(frozen=True)
class Grid(Block):
    """A table whose first column labels its rows, followed by a legend and numbered notes."""

    caption: str
    header: tuple[Inline, ...]
    groups: tuple[RowGroup, ...]
    centred: tuple[bool, ...]
    """By column: whether it holds statuses."""
    legend: tuple[Inline, ...] = ()
    notes: tuple[Inline, ...] = ()
    remarks: tuple[Inline, ...] = ()
    """Notes on the whole table, which have no number."""
    has_notes_column: bool = False
    """Whether the last column holds the notes of each row."""
    filterable: bool = False
    """Whether HTML offers a filter for its rows."""


@dataclass(frozen=True)
class Card:
    title: str
    link: PathLink | None
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Cards(Block):
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Choice(Block):
    """Alternatives of which a reader wants one, such as a recipe's targets."""

    options: tuple[Option, ...]
    default: str
