"""Reads a label or a note. Only inline markup counts: `1.`, `#` and `<b>` stay text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

lazy from linkify_it import LinkifyIt

from sphinx_dynamo.model.inline import Code, Emphasis, Inline, Span, Strong
lazy from sphinx_dynamo.parsing.markup.commonmark import plain_events

_MAY_BE_MARKUP = re.compile(r"[*_`\[&\\]|://|<mailto:")
_DESTINATION = re.compile(rb"\]\(\s*+(?:<((?:[^<>\\]|\\.)*+)>|((?:[^\s\\]|\\.?)*+))")
_LEAD_IN = "x "  # after a word, nothing can open a block
_DEEPEST = 8


class Destination(NamedTuple):
    url: str
    """With escapes and entities undone."""
    written: str
    offset: int
    """Where `written` starts in the text, in characters."""


MakeLink = Callable[[Inline, Destination], Inline]


def parse_inline(
    text: str, make_link: MakeLink, definitions: dict[str, str] | None = None
) -> Inline:
    """`definitions` maps lower-case reference labels to their URLs."""
    if not _MAY_BE_MARKUP.search(text):
        words = " ".join(text.split())
        return (words,) if words else ()
    return _InlineReader(text, make_link, definitions or {}).content()


class _InlineReader:
    def __init__(self, text: str, make_link: MakeLink, definitions: dict[str, str]) -> None:
        source = _LEAD_IN + re.sub(r"[\r\n]", " ", text)
        self._data, self._make_link = source.encode(), make_link
        self._events = plain_events(source, definitions)
        self._end = self._counted_bytes = self._counted_characters = 0

    def content(self) -> Inline:
        next(self._events)  # the paragraph
        lead_in, *rest = self._children(0, in_link=False)
        first = str(lead_in)[1:].lstrip()
        return (first, *rest) if first else tuple(rest)

    def _children(self, depth: int, in_link: bool) -> Inline:
        spans: list[str | Span] = []
        skipped = 0
        for event, span in self._events:
            if "End" in event:
                if not skipped:
                    break
                skipped -= 1
            elif "Code" in event:
                spans.append(Code(event["Code"]))
            elif "Text" in event:
                spans += [event["Text"]] if in_link else self._with_urls(event["Text"], span)
            elif "InlineHtml" in event:
                spans.append(event["InlineHtml"])
            elif "Start" in event and depth > _DEEPEST:
                skipped += 1
            elif event == {"Start": "Strong"}:
                spans.append(Strong(self._children(depth + 1, in_link)))
            elif event == {"Start": "Emphasis"}:
                spans.append(Emphasis(self._children(depth + 1, in_link)))
            elif "Start" in event:
                self._end = span["start"]
                content = self._children(depth + 1, in_link=True)
                (details,) = event["Start"].values()
                spans += content if in_link else self._link(content, details, span)
            self._end = span["end"]
        return tuple(spans)

    def _link(self, content: Inline, details: Any, span: Any) -> Inline:
        """An image becomes a link to it."""
        url, start, end = details["dest_url"], span["start"], span["end"]
        written = url
        if details["link_type"] in ("Autolink", "Email"):
            if "://" not in url and not url.startswith("mailto:"):
                return (f"<{url}>",)  # a placeholder, such as <host:port>
            start += 1
        elif details["link_type"] == "Inline" and (
            match := _DESTINATION.search(self._data, self._end, end - 1)
        ):
            start, written = match.start(match.lastindex or 0), match[match.lastindex or 0].decode()
        shown = content or (url,)
        return self._make_link(shown, Destination(url, written, self._offset(start)))

    def _with_urls(self, text: str, span: Any) -> list[str | Span]:
        spans: list[str | Span] = []
        done, start = 0, span["start"]
        for match in (_linkifier().match(text) or []) if "://" in text else []:
            found = self._data.find(match.raw.encode(), start, span["end"])
            if found >= 0 and match.schema in ("http:", "https:"):
                destination = Destination(match.raw, match.raw, self._offset(found))
                spans += [text[done : match.index], *self._make_link((match.raw,), destination)]
                done, start = match.last_index, found + 1
        return [part for part in (*spans, text[done:]) if part]

    def _offset(self, byte: int) -> int:
        """Links come in order, so counting on from the last one keeps this linear."""
        self._counted_characters += len(self._data[self._counted_bytes : byte].decode())
        self._counted_bytes = byte
        return self._counted_characters - len(_LEAD_IN)


@cache
def _linkifier() -> Any:
    return LinkifyIt(options={"fuzzy_link": False, "fuzzy_email": False})
