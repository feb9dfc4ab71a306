"""Markdown as GitHub renders it. MyST and MDX build on this."""

import re
from bisect import bisect_right
from itertools import takewhile
from typing import Any

from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.parsing.markup.collector import BARE_URL, Collector, Span, blanked, link_name
from sphinx_dynamo.parsing.markup.commonmark import PAGE_PARSER, Events
from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER
from sphinx_dynamo.parsing.markup.markdown_mistakes import Reference, find_mistakes
lazy from sphinx_dynamo.parsing.markup.html import scan_html

_DESTINATION = rb"[\s>]*+(?:<((?:[^<>\\\n]|\\.)*+)>|((?:[^\s\\]++|\\.?)*+))"
_INLINE_DESTINATION = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"\[(?:[^\]\\]|\\.)*+\]:" + _DESTINATION, re.S)
_BARE_URL = re.compile(BARE_URL)
_PATH_LIKE = re.compile(rb"/\w|\w\.[A-Za-z]\w*+(?:#|\Z)|\A#\w")
_RST_LINK = re.compile(rb"`([^`<]*[^`<>\s])[\s>]*+<([^`<>\s]+)>`__?(?!\w)")


def language(info: str) -> str:
    """The language in a fence's info string, such as `bash title="Run"`."""
    return re.split(r"[^\w+-]", info.lstrip(" {."), maxsplit=1)[0]


class MarkdownScanner:
    html_headings = True

    def __init__(self, out: Collector) -> None:
        self.out = out
        self._markup: list[Span] = []
        """The spans that are not running text: code, links and raw HTML."""
        self._definitions: list[tuple[str, Span, bool]] = []
        """The name and destination of each definition, and whether it is tentative."""
        self.used_names: set[str] = set()
        self._undefined: list[Reference] = []

    def scan_file(self) -> None:
        data = self.out.data
        if front := FRONT_MATTER.match(data):
            data = blanked(front[0]) + data[front.end() :]
        self.scan(self.mask(data), 0)
        self._match_definitions()

    def _match_definitions(self) -> None:
        """Done last, since a directive's content is parsed apart from the rest of the file."""
        out, defined = self.out, {name for name, _, _ in self._definitions}
        for whole, label in self._undefined:
            if link_name(name := out.text(*label)) not in defined:
                out.mistake(whole, label, None, f"is shown as text: nothing defines [{name}]")
        for name, destination, is_tentative in self._definitions:
            is_used = name in self.used_names
            # Unused, `[0.5, 1.0]: 31` and `[//]: # (a comment)` are not meant as links.
            if is_used or _PATH_LIKE.search(out.data[slice(*destination)]):
                out.link(LinkKind.DEFINITION, *destination)
                out.amend_link(tentative=is_tentative, is_unused=not is_used)

    def mask(self, data: bytes) -> bytes:
        """Rewrite the dialect's own syntax as CommonMark of the same length."""
        return data

    def scan(self, data: bytes, base: int) -> None:
        """Scan text that starts at the offset `base` of the file."""
        outer, self._markup = self._markup, []
        text = data.decode()
        events: Events = PAGE_PARSER.events_with_range(text)
        take, with_code = self._markup.append, self.out.with_code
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
                if with_code:
                    self.code_span(base + first, base + last)
                if data[first - 1] in b"}:" or data[last : last + 1] == b"_":
                    self.decorated_code(base + first, base + last)
            elif "InlineHtml" in event:
                take((base + span["start"], base + span["end"]))
                self._html(*self._markup[-1])
        if b"]:" in data:
            self._read_definitions(text, base)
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
        if b"{{" in data or b"{%" in data:
            self.out.template_markup(data, lambda offset: self.is_running_text(base + offset))
        references = find_mistakes(self.out, data, base, self.is_running_text)
        if not self.out.tentative:
            self._undefined += references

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
            if style == "Indented":
                self.out.code_block(first, last, "")
            else:
                self.fence(style["Fenced"], first, events, base)

    def _html(self, first: int, last: int, headings: bool = False) -> None:
        scan_html(self.out, self.out.data[first:last], first, headings=headings)

    def heading(self, level: int, text: str, offset: int) -> None:
        self.out.heading(level, text, offset)

    def inline_link(self, kind: str, target: tuple[int, int], code: str, end: int) -> None:
        self.out.link(kind, *target, code)

    def fence(self, info: str, start: int, events: Events, base: int) -> None:
        """Read a fenced block, whose content comes next in `events`."""
        if not self.out.with_code:
            return
        spans = [span for _, span in takewhile(lambda pair: "End" not in pair[0], events)]
        if spans:
            self.out.code_block(base + spans[0]["start"], base + spans[-1]["end"], language(info))

    def code_span(self, start: int, end: int) -> None:
        data = self.out.data
        ticks = end - start - len(data[start:end].lstrip(b"`"))
        self.out.inline_code(start + ticks, end - ticks)

    def decorated_code(self, start: int, end: int) -> None:
        """Read a code span that is part of a role, or of a reStructuredText link."""
        if self.out.data[end : end + 1] == b"_" and (rst := _RST_LINK.match(self.out.data, start)):
            right = f"[{self.out.text(*rst.span(1))}]({self.out.text(*rst.span(2))})"
            problem = "is shown as text: it is reStructuredText, not Markdown"
            self.out.mistake(rst.span(), rst.span(2), right, problem)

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
                if self.out.with_code:
                    self.code_span(first, end)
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
        out, inside, code_before = self.out, len(self._markup), len(self.out.code)
        text, text_end, is_code = self._inline(events, base, nesting)
        self._markup[inside:] = [(first, last)]
        details = start.get("Link") or start["Image"]
        kind = LinkKind.LINK if "Link" in start else LinkKind.IMAGE
        if details["link_type"] == "Autolink":
            names_file = self.out.data.startswith((b"project:", b"path:", b"source:"), first + 1)
            self.out.link(kind if names_file else LinkKind.URL, first + 1, last - 1)
        elif details["link_type"] == "Inline":
            match = _INLINE_DESTINATION.search(self.out.data, max(text_end, first), last - 1)
            span = match.span(match.lastindex or 0) if match else (first, first)
            if span[0] < span[1]:
                name = text if ("_" in text and " " not in text) or text.endswith("()") else ""
                self.inline_link(kind, span, f"`{text}`" if is_code else name, last)
                if match and match.lastindex == 1 and match[1].isalpha():
                    out.amend_link(tentative=True)  # `<name>` is a blank to fill in
                if kind == LinkKind.LINK and out.link_text(first + 1, text_end):
                    del out.code[code_before:]  # it is checked and mended with its link
            elif match and (text.strip() or kind == LinkKind.IMAGE):  # a badge may lead nowhere
                out.mistake((first, last), span, None, "leads nowhere: its destination is empty")
        elif details["link_type"] != "Email":
            self.used_names.add(link_name(details["id"]))
            line, column = self.out.position(first)
            use = Link(LinkKind.REFERENCE, details["dest_url"], line, column)
            self.out.document.links.append(use)
        if out.code and "//" in details["dest_url"]:
            del out.code[code_before:]  # a path in it belongs to the place that it links to
        return text

    def _read_definitions(self, text: str, base: int) -> None:
        for label, definition in PAGE_PARSER.reference_definitions(text).items():
            span = (base + definition["span"]["start"], base + definition["span"]["end"])
            self._markup.append(span)
            if match := _DEFINITION.match(self.out.data, *span):
                destination = match.span(match.lastindex or 0)
                self._definitions.append((link_name(label), destination, self.out.tentative))
