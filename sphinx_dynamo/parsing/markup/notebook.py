"""The links and labels in a Jupyter notebook's Markdown cells, each at its place in the JSON."""

import json
import re
from collections.abc import Iterator

from sphinx_dynamo.model.document import OPAQUE, ORPHAN, Link, LinkKind, PathText
from sphinx_dynamo.parsing.markup.collector import Collector, blanked
from sphinx_dynamo.parsing.markup.myst import MystScanner

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_SOURCE = re.compile(rb'"source"\s*+:\s*+(%b|\[(?:[\s,]++|%b)*+\])' % (_STRING, _STRING))
_RUN = re.compile(rb"[^\\]++|\\u[dD][89abAB]..\\u....|\\u....|\\.")
_MATH = re.compile(rb"\$(?=\S)[^$`\n]{1,300}+\$|\\begin\{(?:[^\\\n]|\\(?!begin|end)|\n(?!\n))*+")
_MARKUP = re.compile(r"[\]<`]|//|\)=")
_KINDS = (
    LinkKind.LINK, LinkKind.DEFINITION, LinkKind.URL, LinkKind.IMAGE, LinkKind.EMBED, LinkKind.DOC,
)  # fmt: skip
"""What nbsphinx, MyST-NB and GitHub agree on, and the role that a move must mend."""


def scan_notebook(out: Collector) -> None:
    out.trait(OPAQUE)  # only a build knows the ids that its outputs hold
    if re.search(rb'"orphan":\s*+true', out.data):
        out.trait(ORPHAN)
    try:
        cells = json.loads(out.data)["cells"]
        markdown = {"".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"}
    except ValueError, LookupError, TypeError, RecursionError:
        return  # not a notebook; whatever renders it says so
    for source in _SOURCE.finditer(out.data):
        if (text := "".join(json.loads(source[1]))) in markdown and _MARKUP.search(text):
            out.document.links.extend(_cell_links(out, *source.span(1)))


def _cell_links(out: Collector, start: int, end: int) -> Iterator[Link]:
    """The links of the cell whose source is the JSON value between two offsets."""
    content, offsets = _decode(out.data, start, end)
    content = _MATH.sub(lambda math: blanked(math[0]), content)
    cell = Collector(content.decode(), out.path)
    MystScanner(cell).scan_file()
    lines, starts = content.split(b"\n"), [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)

    def place(text: str, line: int, column: int) -> tuple[int, int] | None:
        """Where a text of the cell is in the file. None if the JSON spells it with escapes."""
        before = lines[line - 1].decode()[: column - 1].encode()
        offset = offsets[starts[line - 1] + len(before)]
        return out.position(offset) if out.data.startswith(text.encode(), offset) else None

    out.document.labels.extend(cell.document.labels)
    for link in cell.finish().links:
        if link.kind in _KINDS and (at := place(link.target, link.line, link.column)):
            text = link.path_text
            text_at = text and place(*text)
            moved = PathText(text.text, *text_at) if text and text_at else None
            yield link._replace(line=at[0], column=at[1], path_text=moved)


def _decode(data: bytes, start: int, end: int) -> tuple[bytes, list[int]]:
    """The joined text of the JSON strings between two offsets, and the offset of each byte."""
    content, offsets = bytearray(), list[int]()
    for string in re.compile(_STRING).finditer(data, start, end):
        for run in _RUN.finditer(data, string.start() + 1, string.end() - 1):
            text = run[0]
            if text.startswith(b"\\"):
                text = json.loads(b'"%b"' % text).replace("\r", " ").encode(errors="replace")
            content += text
            offsets += range(run.start(), run.start() + len(text))
    return bytes(content), [*offsets, end]
