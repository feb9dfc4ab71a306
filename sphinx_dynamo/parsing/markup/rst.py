"""reStructuredText: a pass over lines sets aside what is not prose, then one over the prose."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from sphinx_dynamo.model.document import ORPHAN, LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector, Span, blanked, link_name
from sphinx_dynamo.parsing.markup.directives import (
    TOCTREES,
    Body,
    Directive,
    body_kind_of,
    code_language,
    prose_options,
    record_code_body,
    record_directive,
)
from sphinx_dynamo.parsing.markup.rst_inline import INLINE, is_url, record_inline
from sphinx_dynamo.parsing.markup.rst_tables import Cell, cells, rows, table_at

_TABLE_STARTS, _MAX_TABLE_NESTING = (b"+-", b"==", b"= "), 3
_LEAD = re.compile(rb"[ \t]*+(?:(?:[-*+]|(?:\d+|#)[.)])[ \t]++)*+")
_DIRECTIVE = re.compile(rb"\.\.[ \t]+(?:\|[^|]+\|[ \t]+)?(\w[\w.+:-]*?) ?::(?:[ \t]++|$)")
_TARGET = re.compile(rb"\.\.[ \t]+_(?:`([^`]+)` ?|((?:[^:\\]|\\.|:(?![ \t]|$))++)):|__(?=[ \t])")
_OPTION = re.compile(rb"[ \t]+:([^:\s][^:]*):(?:[ \t]++|$)")
_ADORNMENT = re.compile(rb"([!-/:-@\[-`{-~])\1*+")
_TOP_FIELD = re.compile(rb":[\w-]+:(?:[ \t]|$)")
_PROSE = re.compile(rb"[^\s/]++ [^\s/]++ [^\s/]++ ")
"""A sentence. Below `.. _note:`, a typo for `.. note::`, docutils takes it for a URL."""
_TITLE_MARKUP = re.compile(
    r":[\w:+-]+:(?=`)|(?<!\s)\s*+<[^<>`]*>(?=`)|`_{0,2}|\*\*?(?=\S)|(?<=\S)\*\*?|\\"
)


def scan_rst(out: Collector, data: bytes, base: int) -> None:
    """Scan text that starts at the offset `base` of the file."""
    _Scanner(out, data, base).scan()


class _Scanner:
    def __init__(self, out: Collector, data: bytes, base: int, table_depth: int = 0) -> None:
        self.out, self.data, self.base, self.table_depth = out, data, base, table_depth
        raw = data.split(b"\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in raw)]
        self.lines = [line.rstrip() for line in raw]
        self.prose = bytearray(data)
        self.unknown: list[Span] = []
        self.styles: list[tuple[int, bool]] = []
        self.at_top = not table_depth
        self.chain: tuple[list[str], int] = ([], 0)
        """The names of the last run of targets with no URL, and the offset at which it ends."""

    def scan(self) -> None:
        index, opens_block, was_tentative = 0, True, self.out.tentative
        while index < len(self.lines):
            if not self.lines[index]:
                index, opens_block = index + 1, True
                continue
            self.out.tentative = was_tentative or self._in_unknown(self.starts[index])
            index, opens_block = self._line(index, opens_block)
        unknown = iter(self.unknown)
        start, end = next(unknown, (-1, -1))
        for match in INLINE.finditer(self.prose):
            while 0 <= end <= match.start():
                start, end = next(unknown, (-1, -1))
            # Across the lines of a grid table, a match would take in the neighbouring cells.
            in_cells = b"\n" in match[0] and b"|" in match[0]
            self.out.tentative = was_tentative or in_cells or start <= match.start() < end
            record_inline(self.out, match, self.base)
        self.out.tentative = was_tentative
        if b"{{" in self.prose or b"{%" in self.prose:
            self.out.template_markup(re.sub(rb"`[^`\n]++`", b"", self.prose), lambda _: True)

    def _in_unknown(self, offset: int) -> bool:
        return bool(self.unknown) and offset < self.unknown[-1][1]

    def _line(self, index: int, opens_block: bool) -> tuple[int, bool]:
        """Read the construct at a line: the next line to read, and whether a block may open."""
        line = self.lines[index]
        lead = _LEAD.match(line)
        column = lead.end() if lead else 0
        indent = self._indent(index)
        opens_block = (
            opens_block or bool(line[:column].strip()) or indent != self._indent(index - 1)
        )
        if opens_block:
            is_explicit = line.startswith(b"..", column) and line[column + 2 : column + 3] in b" \t"
            if is_explicit or line.startswith(b"__ ", column):
                return self._explicit(index, column), True
            if line.startswith(b">>>", column):
                return self._drop(index, self._paragraph_end(index)), True
            if self.at_top and (indent or _TOP_FIELD.match(line)):
                if line.startswith(b":orphan:") and line[8:].strip().lower() != b"false":
                    self.out.trait(ORPHAN)
                if not indent and b"](" in line:  # metadata, in a markup that an extension reads
                    self._drop(index, index + 1)
                return index + 1, True
            self.at_top = False
            if end := self._table(index) or self._title(index):
                return end, True
        if line.endswith(b"::") and not self._text(index + 1):
            end = self._block_end(index, len(line[:column].expandtabs()))
            self._code_block(index + 1, end, "")
            return self._drop(index + 1, end), True
        return index + 1, False

    def _code_block(self, first: int, end: int, language: str) -> None:
        if not self.table_depth:  # in the file, a cell's lines have other cells between them
            start, stop = self.starts[first], min(self.starts[end], len(self.data))
            self.out.code_block(self.base + start, self.base + stop, language)

    def _text(self, index: int) -> bytes:
        return self.lines[index] if 0 <= index < len(self.lines) else b""

    def _indent(self, index: int) -> int:
        line = self._text(index)
        return len(line[: len(line) - len(line.lstrip())].expandtabs())

    def _block_end(self, index: int, column: int) -> int:
        """The first line after `index` that is not indented past `column`."""
        end = index + 1
        while end < len(self.lines) and (not self.lines[end] or self._indent(end) > column):
            end += 1
        return end

    def _paragraph_end(self, index: int, column: int = -1) -> int:
        end = index + 1
        while self._text(end) and self._indent(end) > column:
            end += 1
        return end

    def _drop(self, first: int, end: int, keep: Iterable[Span] = ()) -> int:
        """Blank lines out of the prose, but for the spans in `keep`. Returns `end`."""
        start, stop = self.starts[first], self.starts[end]
        self.prose[start:stop] = blanked(self.data[start:stop])
        for part in (slice(start - self.base, stop - self.base) for start, stop in keep):
            self.prose[part] = self.data[part]
        return end

    def _span(self, index: int, column: int, end: int | None = None) -> Span:
        """The file offsets of the text from a column of a line to the end of line `end - 1`."""
        last = index if end is None else end - 1
        start, stop = self.starts[index] + column, self.starts[last] + len(self.lines[last])
        start = stop - len(self.data[start:stop].lstrip())
        return self.base + start, self.base + stop

    @cached_property
    def texts(self) -> list[str]:
        return [line.decode(errors="surrogateescape") for line in self.lines]

    def _table(self, index: int) -> int | None:
        if (
            self.lines[index].lstrip()[:2] not in _TABLE_STARTS
            or self.table_depth > _MAX_TABLE_NESTING
        ):
            return None
        table = table_at(self.texts, index)
        if table is None:
            return None
        for row in rows(self.texts, table):
            # A row of one line with no directive reads well enough as prose.
            has_blocks = len(row) > 1 or re.search(rb"\.\. |>>> ", self.lines[row.start])
            if has_blocks and (found := cells(self.texts, table, row)):
                self._drop(row.start, row.stop)
                for cell in found:
                    self._cell(cell, row)
        return table.end

    def _cell(self, cell: Cell, row: range) -> None:
        """Scan a copy of the row that holds only this cell, with a line end before each line."""
        first = self.starts[row.start] - 1
        copy = bytearray(b" " * (self.starts[row.stop] - 1 - first))
        for number, start, stop in cell:
            before, text = (
                part.encode(errors="surrogateescape")
                for part in (self.texts[number][:start], self.texts[number][start:stop])
            )
            at = self.starts[number] + len(before) - first
            copy[at - 1 : at + len(text)] = b"\n" + text
        links, count = self.out.document.links, len(self.out.document.links)
        _Scanner(self.out, bytes(copy), self.base + first, self.table_depth + 1).scan()
        # In the file, a target that goes on in the next line has other cells within it.
        links[count:] = [link for link in links[count:] if "\n" not in link.target + link.text]

    def _title(self, index: int) -> int | None:
        has_overline = bool(_ADORNMENT.fullmatch(self.lines[index]))
        title, under = self._text(index + has_overline), self._text(index + has_overline + 1)
        if (
            not title
            or self.table_depth
            or not _ADORNMENT.fullmatch(under)
            or (title[0] in b" \t" and not has_overline)
        ):
            return None
        text = title.decode(errors="ignore").strip()
        if len(under) < min(len(text), 4):
            return None
        style = (under[0], has_overline)
        if style not in self.styles:
            self.styles.append(style)
        offset = self.base + self.starts[index + has_overline]
        self.out.heading(self.styles.index(style) + 1, _TITLE_MARKUP.sub("", text), offset)
        self._drop(index, index + has_overline)
        return self._drop(index + has_overline + 1, index + has_overline + 2)

    def _explicit(self, index: int, column: int) -> int:
        line = self.lines[index]
        depth = len(line[:column].expandtabs())
        if directive := _DIRECTIVE.match(line, column):
            return self._directive(index, depth, directive)
        if target := _TARGET.match(line, column):
            end = self._paragraph_end(index, depth)
            self._target(index, target, *self._span(index, target.end(), end))
            return self._drop(index, end)
        if line.startswith(b".. [", column) or (
            len(line) == column + 2 and not self._text(index + 1)
        ):
            return index + 1  # a footnote is prose; an empty comment hides nothing
        self.out.comment(*self._span(index, column, self._paragraph_end(index, depth)))
        return self._drop(index, self._block_end(index, depth))

    def _target(self, index: int, target: re.Match[bytes], start: int, stop: int) -> None:
        """Record `.. _name: URL`, whose URL lies between two offsets of the file."""
        out, (chained, chain_end) = self.out, self.chain
        name = target[target.lastindex].decode(errors="ignore") if target.lastindex else "_"
        follows = chained and not self.data[chain_end : self.starts[index]].strip()
        names = chained if follows else []
        names.append(link_name(name.replace("\\", "")))
        out.link_names.add(names[-1])
        self.chain = (names if start == stop else [], self.starts[index + 1])
        if start == stop and target.lastindex:
            out.document.labels.append(name)
        elif is_url(url := out.data[start:stop]) and url and not _PROSE.match(url):
            out.link(LinkKind.URL, start, stop)
            out.amend_link(is_named_target=True)
            if name != "_":
                out.rst_targets[out.position(start)] = names

    def _directive(self, index: int, depth: int, match: re.Match[bytes]) -> int:
        name, self.at_top = match[1].decode().lower(), self.at_top and match[1] == b"meta"
        body_kind = body_kind_of(name)
        head_end = self._paragraph_end(index, depth)
        heads = [(n, _OPTION.match(self.lines[n])) for n in range(index + 1, head_end)]
        fields = [(n, option) for n, option in heads if option]
        ends = [n for n, _ in fields] + [head_end]
        options = {
            option[1].decode(errors="ignore"): self._span(n, option.end(), end)
            for (n, option), end in zip(fields, ends[1:], strict=True)
        }
        # A toctree takes no argument, so its entries may follow at once.
        argument_end = index + 1 if name in TOCTREES else ends[0]
        argument = self._span(index, match.end(), argument_end)
        directive = Directive(name, self.base + self.starts[index], argument, options)
        record_directive(self.out, directive)
        if body_kind is Body.CODE:
            first, end = head_end if fields else argument_end, self._block_end(index, depth)
            body = self.data[self.starts[first] : self.starts[end]]
            if fields and name in TOCTREES:  # and its options may follow those
                above = self.data[self.starts[argument_end] : self.starts[ends[0]]]
                record_code_body(self.out, directive, above, self.base + self.starts[argument_end])
            record_code_body(self.out, directive, body, self.base + self.starts[first])
            if (language := code_language(self.out, directive)) is not None:
                self._code_block(first, end, language)
            return self._drop(index, end, keep=prose_options(directive))
        if body_kind is Body.UNKNOWN and not self._in_unknown(self.starts[index]):
            self.unknown.append((self.starts[index], self.starts[self._block_end(index, depth)]))
        if name in ("figure", "button-link", "button-ref"):
            return self._drop(index, head_end)
        self._drop(ends[0], head_end, keep=prose_options(directive))
        return head_end if fields else index + 1
