"""MDX as Fern reads it: JSX and JavaScript are read and blanked, and the rest is Markdown."""

import re

from sphinx_dynamo.model.document import OPAQUE, LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector, Span, blanked
from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER
from sphinx_dynamo.parsing.markup.markdown import MarkdownScanner, language

COMPONENT = 0
"""The level of a `Heading` that stands for a titled component."""

_FILLER = "\x01"
_FILLED = bytes(10 if byte == 10 else ord(_FILLER) for byte in range(256))
_FENCE = rb"(?:[ \t>]|[-*+] |\d+[.)] )*+(?P<fence>`{3,}+(?![^\n`]*+`)|~{3,}+)"
_BLOCK = re.compile(rb"%b|(?P<module>(?:import|export) )" % _FENCE)
_PLAIN = re.compile(
    rb"(?:[^`<{\\\n]++|`[^`\n]++`(?!`)|\\[^\n]?|<(?![A-Za-z/!])"
    rb"|\n(?!(?:[ \t>]|[-*+] |\d+[.)] )*+(?:```|~~~)|import |export ))*+"
)
_QUOTE = re.compile(rb"[ \t>]*+")
_TICKS = re.compile(rb"`+")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n|\Z")
_TAG = re.compile(rb"<(/?)([A-Za-z][\w.-]*+)(?=[\s/>])")
_ATTRIBUTE = re.compile(rb"""\s++([\w:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(?=(\{))))?""")
_PLAIN_TAG = re.compile(rb'(?:\s++(?!(?:href|src|id|name)\b)[\w-]++(?:="[^"]*+")?)*+\s*+/?>')
_SPREAD = re.compile(rb"\s*+(?=\{)")
_TAG_END = re.compile(rb"\s*+/?>")
_STRING_EXPRESSION = re.compile(rb"""\{\s*(?:"([^"\\]*)"|'([^'\\]*)'|`([^`\\$]*)`)\s*\}""")
_SCRIPT_TOKEN = re.compile(
    rb"""[{}]|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`""", re.S
)
_INDENT = re.compile(rb"(\n)([ \t]+)")
_IMPORT = re.compile(rb"""\bfrom\s+["']((?:\.\.?|@)/[^"'\n]++)""")
_RELATIVE_FILE = re.compile(rb"""["'](\.\.?/[^"'\n]++)(?=["'])""")
_FRONT_MATTER_FILE = re.compile(
    rb"""^[ \t]*+["']?(?:[\w:]*image|icon|logo|light|dark)["']?: ++"""
    rb"""["']?([^\s"':#]++)["']?[ \t]*$""",
    re.M,
)
_EXPLICIT_ID = re.compile(r"\[#([^\]\s]+)\]\s*$|\{#([^}\s]+)\}\s*$")
_LOCAL_FILE = re.compile(r"[^:#?]+\.(?!mdx?\b)[a-z]\w*(?:[#?].*)?", re.I)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TITLED = ("Step", "Accordion", "Tab", "ParamField", "Update")


class MdxScanner(MarkdownScanner):
    def __init__(self, out: Collector) -> None:
        super().__init__(out)
        self._unclosed: set[int] = set()
        self._closing: dict[int, int] = {}
        self._imported: set[str] = set()
        self._watched_tags = {name.encode() for name in (*_TITLED, *_HEADINGS)}
        """The tags that matter even if no attribute names a link or an id."""
        self._paragraph_end = 0
        self._tick_runs: dict[int, list[int]] = {}

    def scan_file(self) -> None:
        if front := FRONT_MATTER.match(self.out.data):
            self._record_tentative(_FRONT_MATTER_FILE, LinkKind.EMBED, *front.span())
        super().scan_file()
        links = self.out.document.links
        sure = {(link.line, link.column) for link in links if not link.tentative}
        links[:] = [x for x in links if not (x.tentative and (x.line, x.column) in sure)]

    def _record_tentative(
        self, pattern: re.Pattern[bytes], kind: str, start: int, end: int
    ) -> None:
        for match in pattern.finditer(self.out.data, start, end):
            self.out.tentative_link(kind, *match.span(1))

    def mask(self, data: bytes) -> bytes:
        masked, at = bytearray(data), 0
        while at < len(data):
            if (at == 0 or data[at - 1] == 10) and (block := _BLOCK.match(data, at)):
                end = _block_end(data, block)
                if block["module"]:
                    names = re.findall(r"\b[A-Z]\w*", self.out.text(at, end))
                    self._record_tentative(_IMPORT, LinkKind.MODULE, at, end)
                    self._imported.update(names)
                    self._watched_tags.update(name.encode() for name in names)
                elif self.out.with_code:
                    self._code_block(data, block, end)
                masked[at:end], at = b" " * (end - at), max(end, at + 1)
            plain = _PLAIN.match(data, at)
            start = plain.end() if plain else at
            at, is_script = self._construct(data, start)
            if is_script:
                leads_line = not masked[max(start - 80, 0) : start].rpartition(b"\n")[2].strip()
                part = data[start:at]
                if b"./" in part and not part.startswith((b"<!--", b"{/*")):
                    self._record_tentative(_RELATIVE_FILE, LinkKind.EMBED, start, at)
                masked[start:at] = blanked(part) if leads_line else part.translate(_FILLED)
        # MDX has no indented code. Each indent moves before its line end, which keeps offsets.
        parts = _INDENT.split(masked)
        parts[1::3], parts[2::3] = parts[2::3], parts[1::3]
        return b"".join(parts)

    def _code_block(self, data: bytes, opening: re.Match[bytes], end: int) -> None:
        start = data.find(b"\n", opening.end(), end) + 1
        if start and (lead := _QUOTE.match(data, start)):
            info = self.out.text(opening.end(), start)
            first = lead.end() if b">" in opening[0] else start
            self.out.code_block(first, data.rfind(b"\n", 0, end), language(info))

    def heading(self, level: int, text: str, offset: int) -> None:
        text = text.replace(_FILLER, "")
        explicit = _EXPLICIT_ID.search(text[-200:])
        self.out.heading(level, text, offset, (explicit[1] or explicit[2]) if explicit else "")

    def _construct(self, data: bytes, start: int) -> tuple[int, bool]:
        """Where the construct at `start` ends, and whether Markdown must not see it."""
        end = None
        if data.startswith(b"`", start):
            return self._code_span_end(data, start), False
        if data.startswith(b"<!--", start):
            end = data.find(b"-->", start)
            end = len(data) if end < 0 else end + 3
        elif data.startswith(b"{", start) and not data.startswith(b"{#", start):
            end = self._expression_end(data, start)
        elif tag := _TAG.match(data, start):
            end = self._tag(data, tag)
        if end is None:
            return start + 1, False
        self.out.comment(start, end)
        return end, True

    def _code_span_end(self, data: bytes, start: int) -> int:
        if start >= self._paragraph_end:
            blank = _BLANK_LINE.search(data, start)
            self._paragraph_end = blank.end() if blank else len(data)
            self._tick_runs = {}
            for run in reversed(list(_TICKS.finditer(data, start, self._paragraph_end))):
                self._tick_runs.setdefault(len(run[0]), []).append(run.start())
        ticks = _TICKS.match(data, start)
        length = len(ticks[0]) if ticks else 1
        runs = self._tick_runs.get(length, [])
        while runs and runs[-1] <= start:
            runs.pop()
        return (runs[-1] if runs else start) + length

    def _expression_end(self, data: bytes, start: int) -> int | None:
        if start in self._closing or start in self._unclosed:
            return self._closing.get(start)
        if len(self._unclosed) > 20:  # not MDX at all; trying on would take quadratic time
            return None
        opened = []
        for token in _SCRIPT_TOKEN.finditer(data, start):
            if token[0] == b"{":
                opened.append(token.start())
            elif token[0] == b"}":
                self._closing[opened.pop()] = token.end()
                if not opened:
                    return token.end()
        self._unclosed.update(opened)
        return None

    def _tag(self, data: bytes, tag: re.Match[bytes]) -> int | None:
        if (tag[1] or tag[2] not in self._watched_tags) and (
            plain := _PLAIN_TAG.match(data, tag.end())
        ):
            return plain.end()
        values: dict[str, Span] = {}
        at: int | None = tag.end()
        while at is not None and not (end := _TAG_END.match(data, at)):
            if attribute := _ATTRIBUTE.match(data, at):
                at, value = attribute.end(), attribute if attribute.lastindex in (2, 3) else None
                if attribute[4]:
                    value = _STRING_EXPRESSION.match(data, at)
                    at = self._expression_end(data, at)
                if value:
                    values[attribute[1].decode()] = value.span(value.lastindex or 0)
            else:
                spread = _SPREAD.match(data, at)
                at = spread and self._expression_end(data, spread.end())
        if at is None or end is None:
            return None
        if not tag[1]:
            self._element(tag[2].decode(), values, tag.start(), end.end())
        return end.end()

    def _element(self, name: str, spans: dict[str, Span], start: int, end: int) -> None:
        out = self.out
        values = {attribute: out.text(*span) for attribute, span in spans.items()}
        if "href" in spans:
            out.link(LinkKind.URL, *spans["href"])
        if "src" in spans:
            kind: dict[str, str] = {"Markdown": LinkKind.INCLUDE, "Code": LinkKind.FILE}
            if not _LOCAL_FILE.fullmatch(values["src"]):  # Fern uploads a file, as for an image
                kind["iframe"] = LinkKind.URL
            out.link(kind.get(name, LinkKind.EMBED), *spans["src"])
        if name in _TITLED:
            titles = ("title", "query", "path", "body", "header", "label")
            title = next((values[key] for key in titles if key in values), name)
            out.heading(COMPONENT, title, start, values.get("id", ""))
        elif name in _HEADINGS:
            content = out.data[end : end + 500].partition(b"</h")[0].decode(errors="ignore")
            title = re.sub("<[^<>]*>", "", content).strip()
            out.heading(int(name[1]), title, start, values.get("id", ""))
        elif anchor := values.get("id") or (name == "a" and values.get("name")):
            out.document.ids.append(anchor)
        if name in self._imported:
            out.trait(OPAQUE)  # a site's own component may render any id


def _block_end(data: bytes, block: re.Match[bytes]) -> int:
    """The end of a fenced block or of an import or export, short of its last line end."""
    if block["module"]:
        end = re.compile(rb"\n[ \t]*\n(?![ \t})\]])|\Z").search(data, block.end())
        return end.start() if end else len(data)
    fence = block["fence"]
    end = re.compile(rb"\n[ \t>]*+%b%c*+[ \t]*(?=\n|\Z)" % (fence, fence[0])).search(
        data, block.end()
    )
    return end.end() if end else len(data)
