"""Inline content: what a label or a note holds once its markup is read."""

from dataclasses import dataclass


class Span:
    """Inline content other than plain text."""


type Inline = tuple[str | Span, ...]


@dataclass(frozen=True)
class Code(Span):
    text: str


@dataclass(frozen=True)
class Strong(Span):
    content: Inline


@dataclass(frozen=True)
class Emphasis(Span):
    content: Inline
