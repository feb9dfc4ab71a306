"""The format-neutral view: what a catalog or matrix shows, before it is printed.

A plain `str` is always literal text; printers escape it for their format.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

from sphinx_dynamo.findings.finding import Place

_SCRIPT_SCHEMES = ("javascript:", "vbscript:", "data:")


def is_script_link(target: str) -> bool:
    """Whether following the link would run code. Browsers skip blanks and controls in a scheme."""
    return re.sub(r"[\x00-\x20]", "", target).lower().startswith(_SCRIPT_SCHEMES)


class Span:
    """Inline content other than plain text."""


Inline: TypeAlias = tuple[str | Span, ...]


@dataclass(frozen=True)
class Code(Span):
    text: str


@dataclass(frozen=True)
class Strong(Span):
    content: Inline


@dataclass(frozen=True)
class Emphasis(Span):
    content: Inline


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


class Block:
    """Content that stands on its own lines."""


@dataclass(frozen=True)
class Paragraph(Block):
    content: Inline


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
