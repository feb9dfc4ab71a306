"""The Markdown parser. Only this module knows the library behind it."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyromark

type Events = Iterator[tuple[Any, Any]]
"""pulldown-cmark's events, each with its range of bytes."""

PAGE_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)


def plain_events(text: str, definitions: Mapping[str, str]) -> Events:
    """The events of CommonMark alone. `definitions` gives URLs by lower-case reference label."""

    def define(link: Any) -> tuple[str, str] | None:
        url = definitions.get(link["reference"].lower())
        return None if url is None else (url, "")

    events: Events = pyromark.events_with_range(text, merge_text=True, broken_link_callback=define)
    return events
