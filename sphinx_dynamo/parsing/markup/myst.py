"""MyST: Markdown with directives, roles, labels and comments."""

import re

from sphinx_dynamo.model.document import OPAQUE, ORPHAN, LinkKind
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.parsing.markup.collector import Collector, Span, blanked, link_name
from sphinx_dynamo.parsing.markup.commonmark import Events
from sphinx_dynamo.parsing.markup.directives import (
    CODE_ROLES,
    Body,
    Directive,
    body_kind_of,
    code_language,
    prose_options,
    record_code_body,
    record_directive,
    record_equation,
    record_role,
)
from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER
from sphinx_dynamo.parsing.markup.markdown import MarkdownScanner
from sphinx_dynamo.parsing.markup.rst import scan_rst

MAX_NESTING = 50

_COLON_FENCE = re.compile(rb"^((?:[ \t>]|[-*+] |\d+[.)] )*+)(:{3,})", re.M)
_COMMENT = re.compile(rb"^([ \t>]*+)(%.*)", re.M)
_MAY_HAVE_COMMENT = re.compile(rb"\n[ \t>]*+%")
_DISPLAY_MATH = re.compile(rb"^[ \t]*+\$\$(?:[^$\n]++|\n(?![ \t]*\n))*+\$\$", re.M)
_EQUATION_LABEL = re.compile(rb"\$\$ *+\(([^\s()$]++)\)")
_OPENING = re.compile(rb"[`~:]+[ \t]*\{([^\s{}]+)\}[ \t]*+((?:[^\n]*\S)?)")
_VALUE = rb"""[ \t]*+("[^"\n]*+"|'[^'\n]*+'|(?:\S++|[ \t]++(?=[^\s#]))*+).*+"""
"""As in YAML, ` #` starts a comment."""
_COLON_OPTION = re.compile(rb"[ \t]*:([\w-]+):%b(?:\n|\Z)" % _VALUE)
_YAML_OPTIONS = re.compile(rb"-{3,}[ \t]*\n((?:.*+\n)*?)-{3,}[ \t]*(?:\n|\Z)")
_YAML_OPTION = re.compile(rb"^([\w-]+):" + _VALUE, re.M)
_NOT_PLAIN = re.compile(rb"""\#|[|>][-+]?[ \t]*\n|"[^"\\\n]*+\\|'[^'\n]*+''""")
"""A YAML value that is not the text as written: a comment, a block, or one with escapes.
Such an option counts as empty."""
_ORPHAN = re.compile(rb"""^["']?orphan["']? *:(?! *["']?(?i:false|no)\b)""", re.M)
_SUBSTITUTED_LINK = re.compile(rb"\]\(([^\s()\\]++)")
_ROLE_NAME = re.compile(rb"(?<!\\)\{([\w+:.-]+)\}\Z|(?<![\w`]):(doc|ref):\Z")
_LABEL = re.compile(rb"^(?:[ \t>]|[-*+] )*+\(([^\n]+)\)=[ \t]*$", re.M)
_BRACKETED = re.compile(rb"\[([^\[\]]{1,999}+)\](?!:)")
_EXTERNAL = re.compile(rb"\{(?:[^{}\n]{0,200} )?\.external[ }]")
"""Says that a link leads to something that Sphinx does not build."""
_ID_ATTRIBUTE = re.compile(rb"\{(?:[^{}\n#]{0,200} )?#([\w:.-]+)[^{}\n]{0,200}\}")


class MystScanner(MarkdownScanner):
    html_headings = False

    def __init__(self, out: Collector) -> None:
        super().__init__(out)
        self._unmasked = [out.data]
        """The file, then the content of each directive that is being read."""

    def scan_file(self) -> None:
        front = FRONT_MATTER.match(self.out.data)
        if (front and _ORPHAN.search(front[1])) or self.out.data.startswith(b":orphan:"):
            self.out.trait(ORPHAN)
        if front and (start := front[0].find(b"substitutions:")) >= 0:
            for link in _SUBSTITUTED_LINK.finditer(front[0], start):
                self.out.tentative_link(LinkKind.LINK, *link.span(1))
        super().scan_file()

    def mask(self, data: bytes) -> bytes:
        if b":::" in data:
            data = _COLON_FENCE.sub(lambda match: match[1] + b"~" * len(match[2]), data)
        if b"%" in data and _MAY_HAVE_COMMENT.search(b"\n" + data):
            data = _COMMENT.sub(lambda match: match[1] + blanked(match[2]), data)
        if b"$$" in data:
            for label in _EQUATION_LABEL.findall(data):
                record_equation(self.out, label.decode())
            data = _DISPLAY_MATH.sub(lambda match: blanked(match[0]), data)
        return data

    def scan_running_text(self, data: bytes, base: int) -> None:
        super().scan_running_text(data, base)
        for pattern, hint in ((_LABEL, b")="), (_ID_ATTRIBUTE, b"{")):
            for match in pattern.finditer(data) if hint in data else ():
                if self.is_running_text(base + match.start(1)):
                    self.out.document.labels.append(match[1].decode(errors="ignore").strip())
        unmasked = self._unmasked[-1]
        for match in _COMMENT.finditer(unmasked) if b"sphinx-dynamo" in unmasked else ():
            if self.is_running_text(base + match.start(2)):
                self.out.comment(base + match.start(2), base + match.end(2))
        if len(self._unmasked) > 1:  # the parser did not see the definitions outside a directive
            self.used_names.update(link_name(x.decode()) for x in _BRACKETED.findall(data))
        braces = re.finditer(rb"\{\{", data) if b"{{" in data else ()
        if any(self.is_running_text(base + match.start()) for match in braces):
            self.out.trait(OPAQUE)  # a substitution may hold anything

    def code_span(self, start: int, end: int) -> None:
        data = self.out.data
        role = data[start - 1] in b"}:" and _ROLE_NAME.search(data, max(start - 60, 0), start)
        if not role or role[1] in CODE_ROLES:
            super().code_span(start, end)

    def decorated_code(self, start: int, end: int) -> None:
        super().decorated_code(start, end)
        data = self.out.data
        if data[start - 1] not in b"}:":
            return
        if role := _ROLE_NAME.search(data, max(start - 60, 0), start):
            ticks = end - start - len(data[start:end].lstrip(b"`"))
            content = (start + ticks, end - ticks)
            if role[1]:
                record_role(self.out, role[1].decode(), *content)
            else:
                right = f"{{{role[2].decode()}}}{self.out.text(start, end)}"
                problem = "is shown as text: it is reStructuredText, not MyST"
                self.out.mistake((role.start(), end), content, right, problem)

    def inline_link(self, kind: str, target: Span, code: str, end: int) -> None:
        out = self.out
        is_external = kind == LinkKind.LINK and _EXTERNAL.match(out.data, end)
        if is_external and b"://" not in out.data[slice(*target)]:
            out.tentative_link(LinkKind.URL, *target)
        else:
            out.link(kind, *target, code)

    def fence(self, info: str, start: int, events: Events, base: int) -> None:
        out = self.out
        opening = _OPENING.match(out.data, start)
        if opening is None:
            if out.data.startswith(b":", start):  # a plain colon fence is a container of prose
                self._scan_nested(*self._content(events, base), start, Body.PROSE)
            else:
                super().fence(info, start, events, base)
            return
        body, offset = self._content(events, base)
        options, length = ({}, 0) if opening[1] == b"eval-rst" else _options(body, offset)
        directive = Directive(opening[1].decode(), start, opening.span(2), options)
        body, offset = body[length:], offset + length
        record_directive(out, directive)
        body_kind = body_kind_of(directive.name)
        for first, last in prose_options(directive):
            self._scan_nested(out.data[first:last], first, start, Body.PROSE)
        if directive.name == "eval-rst":
            scan_rst(out, body, offset)
        elif body_kind is Body.CODE:
            record_code_body(out, directive, body, offset)
            if (language := code_language(out, directive)) is not None:
                out.code_block(offset, offset + len(body), language)
        else:
            if directive.name not in ("figure", "button-link", "button-ref"):
                self._scan_nested(opening[2], opening.start(2), start, body_kind)
            self._scan_nested(body, offset, start, body_kind)

    def _scan_nested(self, body: bytes, offset: int, start: int, body_kind: Body) -> None:
        if len(self._unmasked) > MAX_NESTING:
            place = Place(self.out.path, *self.out.position(start))
            message = f"directives are nested deeper than the limit of {MAX_NESTING}"
            raise InputError(place.finding("file-unreadable", message))
        was_tentative = self.out.tentative
        self.out.tentative |= body_kind is Body.UNKNOWN
        self._unmasked.append(body)
        self.scan(self.mask(body), offset)
        self._unmasked.pop()
        self.out.tentative = was_tentative

    def _content(self, events: Events, base: int) -> tuple[bytes, int]:
        """A fence's content and its offset. The indent of a list or quote around it moves to the
        end of the line before, where it does no harm and keeps every offset."""
        content, first = bytearray(), None
        for event, span in events:
            if "End" in event:
                break
            start, end = base + span["start"], base + span["end"]
            first = start if first is None else first
            gap = start - first - len(content)
            if gap > 0:
                content[-1:-1] = b" " * gap
            content += self._unmasked[-1][start - base : end - base]
        return bytes(content), first or 0


def _options(body: bytes, base: int) -> tuple[dict[str, Span], int]:
    """A directive's options, and the length of the text that states them."""
    if block := _YAML_OPTIONS.match(body):
        matches, length = list(_YAML_OPTION.finditer(body, *block.span(1))), block.end()
    else:
        matches, length = [], 0
        while option := _COLON_OPTION.match(body, length):
            matches.append(option)
            length = option.end()
    options = {}
    for match in matches:
        if _NOT_PLAIN.match(body, match.start(2)):
            options[match[1].decode()] = (base + match.start(2),) * 2
            continue
        is_quoted = len(match[2]) > 1 and match[2][0] == match[2][-1] and match[2][0] in b"\"'"
        span = (base + match.start(2) + is_quoted, base + match.end(2) - is_quoted)
        options[match[1].decode()] = span
    return options, length
