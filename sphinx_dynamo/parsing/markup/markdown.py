"""Markdown as GitHub renders it. MyST and MDX build on this."""

import re
from bisect import bisect_right
from typing import Any

from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.parsing.markup.collector import BARE_URL, Collector, blanked
from sphinx_dynamo.parsing.markup.commonmark import PAGE_PARSER, Events
from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER
from sphinx_dynamo.parsing.markup.html import Span, scan_html

_DESTINATION = rb"[\s>]*+(?:<((?:[^<>\\\n]|\\.)*+)>|((?:[^\s\\]++|\\.?)*+))"
_INLINE_DESTINATION = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"\[(?:[^\]\\]|\\.)*+\]:" + _DESTINATION, re.S)
_BARE_URL = re.compile(BARE_URL)
_SPACED_LINK = re.compile(
    rb"\]\(([^()\[\]<>\"\n]{1,300}\.(?:mdx?|rst|html|pdf|png|jpe?g|svg|gif)(?:#[\w-]+)?)\)"
)
_REFERENCE_LABEL = re.compile(rb"\]\[([A-Za-z][\w -]{2,60}|\d{1,3})\](?![\[(:])")
_REFERENCE_TEXT = re.compile(rb"(?<![^\s(*_!])\[([^\[\]\n]+)\Z")
_LINE_START = re.compile(rb"(?:\A|\n)[\s>#*+-]*\Z")
_RST_LINK = re.compile(rb"`([^`<]*[^`<>\s])[\s>]*+<([^`<>\s]+)>`__?(?!\w)")


class MarkdownScanner:
    html_headings = True

    def __init__(self, out: Collector) -> None:
        self.out = out
        self._markup: list[Span] = []
        """The spans that are not running text: code, links and raw HTML."""
        self._defined: set[str] = set()
        self._undefined: list[tuple[Span, Span]] = []

    def scan_file(self) -> None:
        data = self.out.data
        if front := FRONT_MATTER.match(data):
            data = blanked(front[0]) + data[front.end() :]
        self.scan(self.mask(data), 0)
        # A directive's content is parsed apart from the definitions that it may use.
        for whole, label in self._undefined:
            if self.out.text(*label).lower() not in self._defined:
                self.out.mistake(whole, label, None)

    def mask(self, data: bytes) -> bytes:
        """Rewrite the dialect's own syntax as CommonMark of the same length."""
        return data

    def scan(self, data: bytes, base: int) -> None:
        """Scan text that starts at the offset `base` of the file."""
        outer, self._markup = self._markup, []
        text = data.decode()
        events: Events = PAGE_PARSER.events_with_range(text)
        take = self._markup.append
        # The hottest loop of `check`: most events must leave it after one or two tests.
        for event, span in events:
            if "Text" in event or "End" in event:
                continue
            if "Start" in event:
                start = event["Start"]
                if start == "HtmlBlock" or (type(start) is not str and "List" not in start):
                    self._start(start, base + span["start"], base + span["end"], events, base)
            elif "Code" in event:
                first, last = span["start"], span["end"]
                take((base + first, base + last))
                if data[first - 1] in b"}:" or data[last : last + 1] == b"_":
                    self.decorated_code(base + first, base + last)
            elif "InlineHtml" in event:
                take((base + span["start"], base + span["end"]))
                self._html(*self._markup[-1])
        if b"]:" in data:
            self._definitions(text, base)
        self._markup.sort()
        self.scan_running_text(data, base)
        self._markup = outer

    def is_running_text(self, offset: int) -> bool:
        index = bisect_right(self._markup, (offset + 1, -1))
        return index == 0 or self._markup[index - 1][1] <= offset

    def scan_running_text(self, data: bytes, base: int) -> None:
        for match in _BARE_URL.finditer(data):
            if self.is_running_text(base + match.start()):
                self.out.bare_url(base + match.start(), base + match.end())
        for match in _SPACED_LINK.finditer(data):
            if b" " in match[1] and self._link_text(data, match.start(), base):
                span = (base + match.start(1), base + match.end(1))
                self.out.mistake(span, span, self.out.text(*span).strip().replace(" ", "%20"))
        for match in _REFERENCE_LABEL.finditer(data):
            text = self._link_text(data, match.start(), base)
            if text and not self.out.tentative and _is_surely_a_reference(text, match[1]):
                whole = (base + text.start(), base + match.end())
                self._undefined.append((whole, (base + match.start(1), base + match.end(1))))

    def _link_text(self, data: bytes, close: int, base: int) -> re.Match[bytes] | None:
        if not self.is_running_text(base + close):
            return None
        opening = data.rfind(b"[", max(close - 200, 0), close)
        return _REFERENCE_TEXT.match(data, opening, close) if opening >= 0 else None

    def _start(self, start: Any, first: int, last: int, events: Events, base: int) -> None:
        if start == "HtmlBlock":
            self._markup.append((first, last))
            self._html(first, last, self.html_headings)
        elif "Link" in start or "Image" in start:
            self._link(start, first, last, events, base)
        elif "Heading" in start:
            self.heading(int(start["Heading"]["level"][1]), self._inline(events, base)[0], first)
        elif "CodeBlock" in start:
            self._markup.append((first, last))
            style = start["CodeBlock"]
            if style != "Indented":
                self.fence(style["Fenced"], first, events, base)

    def _html(self, first: int, last: int, headings: bool = False) -> None:
        scan_html(self.out, self.out.data[first:last], first, headings=headings)

    def heading(self, level: int, text: str, offset: int) -> None:
        self.out.heading(level, text, offset)

    def inline_link(self, kind: str, target: tuple[int, int], code: str, end: int) -> None:
        self.out.link(kind, *target, code)

    def fence(self, info: str, start: int, events: Events, base: int) -> None:
        """Called at the start of a fenced block, whose content comes next in `events`."""

    def decorated_code(self, start: int, end: int) -> None:
        """Read a code span that is part of a role, or of a reStructuredText link."""
        if self.out.data[end : end + 1] == b"_" and (rst := _RST_LINK.match(self.out.data, start)):
            right = f"[{self.out.text(*rst.span(1))}]({self.out.text(*rst.span(2))})"
            self.out.mistake(rst.span(), rst.span(2), right)

    def _inline(self, events: Events, base: int, nesting: int = 0) -> tuple[str, int, bool]:
        """Read to the end of a heading or link: its text, its last offset, whether it is code."""
        parts: list[str] = []
        depth = end = count = 0
        is_code = False
        for event, span in events:
            if depth == 0 and "End" in event:
                break
            first, end = base + span["start"], base + span["end"]
            count += 1
            if "Text" in event:
                parts.append(event["Text"])
            elif "End" in event:
                depth -= 1
            elif "Code" in event:
                parts.append(event["Code"])
                is_code = True
                self._markup.append((first, end))
                self.decorated_code(first, end)
            elif "InlineHtml" in event:
                self._html(first, end)
            elif "Start" in event:
                start = event["Start"]
                if nesting < 2 and type(start) is dict:
                    text = self._link(start, first, end, events, base, nesting + 1)
                    parts.append(text if "Link" in start else "")
                else:
                    depth += 1
        return "".join(parts), end, is_code and count == 1

    def _link(
        self, start: Any, first: int, last: int, events: Events, base: int, nesting: int = 0
    ) -> str:
        inside = len(self._markup)
        text, text_end, is_code = self._inline(events, base, nesting)
        self._markup[inside:] = [(first, last)]
        details = start.get("Link") or start["Image"]
        kind = LinkKind.LINK if "Link" in start else LinkKind.IMAGE
        if details["link_type"] == "Autolink":
            names_file = self.out.data.startswith((b"project:", b"path:", b"source:"), first + 1)
            self.out.link(kind if names_file else LinkKind.URL, first + 1, last - 1)
        elif details["link_type"] == "Inline":
            match = _INLINE_DESTINATION.search(self.out.data, max(text_end, first), last - 1)
            if match:
                is_code = is_code or ("_" in text and " " not in text) or text.endswith("()")
                span = match.span(match.lastindex or 0)
                self.inline_link(kind, span, text if is_code else "", last)
        elif details["link_type"] != "Email":
            line, column = self.out.position(first)
            use = Link(LinkKind.REFERENCE, details["dest_url"], line, column)
            self.out.document.links.append(use)
        return text

    def _definitions(self, text: str, base: int) -> None:
        for label, definition in PAGE_PARSER.reference_definitions(text).items():
            self._defined.add(label.lower())
            span = (base + definition["span"]["start"], base + definition["span"]["end"])
            self._markup.append(span)
            if match := _DEFINITION.match(self.out.data, *span):
                self.out.link(LinkKind.DEFINITION, *match.span(match.lastindex or 0))


def _is_surely_a_reference(text: re.Match[bytes], label: bytes) -> bool:
    """True for `[the guide][guide]`; false for `[a-z][0-9]`, `[INFO][main]`, `[fix][core] A`."""
    if re.fullmatch(rb"(?:\w-\w)+[\w-]?", label) or text[1].isdigit():
        return False
    if b" " in text[1].strip() and not text[1][:1].isdigit() and label[:1].islower():
        return True
    line_start = _LINE_START.search(text.string[max(text.start() - 20, 0) : text.start()])
    after = text.end() + len(label) + 3
    is_tag = line_start and text.string[after : after + 1] == b" "
    if label.isdigit():
        return b" " in text[1].strip() and text[1].replace(b" ", b"").isalpha()
    return label.islower() and text[1].isalpha() and not text[1].isupper() and not is_tag
