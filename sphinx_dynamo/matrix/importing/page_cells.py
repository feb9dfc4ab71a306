"""Reads one cell of a page's table: its links, re-based, its footnotes, and its status."""

import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from sphinx_dynamo.matrix.status_words import AMBIGUOUS, SYMBOLS, WORDS
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.markup.inline import Destination, parse_inline
from sphinx_dynamo.parsing.tables.cell_markup import DOCUMENT_SCHEME, as_markdown
from sphinx_dynamo.views.blocks import Inline, Strong, WrittenLink, plain_text
from sphinx_dynamo.workspace.tree import Tree

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_MARK = r"<sup>(?P<sup>[^<>]{1,12})</sup>|\[\^(?P<name>[^\[\]\s]++)\]|(?P<sign>[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[†‡])"
_NOTE_START = re.compile(
    rf"[ \t>]*+(?:{_MARK}|(?P<number>\d{{1,2}})[.)](?= )|\.\. \[(?P<rst>[#\w-]+)\]):?\s*"
)
_POWER = re.compile(r"(?<=\b[a-z])[²³]")
_UNFINISHED = ("partial", "experimental", "planned")
_PAGE_SUFFIXES = (".md", ".rst")


class PageCell(NamedTuple):
    content: Inline
    notes: tuple[str, ...] = ()
    """The names of the page's footnotes that it points at."""


class StatusCell(NamedTuple):
    status: str
    spelling: str
    """The symbol or word that gave the status."""
    word: str
    rest: Inline
    link: str | None

    @property
    def is_plainly_a_status(self) -> bool:
        return self.spelling.casefold() not in AMBIGUOUS


class PageCells:
    def __init__(self, tree: Tree, page: str, lines: list[str], after: int, file: str) -> None:
        """Footnotes are looked for below the line `after`. Links are re-based to `file`."""
        self._tree, self._page, self._lines, self._after = tree, page, lines, after
        self._folder = paths.parent(file)
        self.notes: dict[str, Inline] = {}

    def read(self, markdown: str) -> PageCell:
        names: list[str] = []

        def take(mark: re.Match[str]) -> str:
            labels = _labels(mark)
            is_power = mark["sign"] and _POWER.match(markdown, mark.start())
            if is_power or not all(label in self._footnotes for label in labels):
                return f"({mark['sup']})" if mark["sup"] else mark[0]
            for label in labels:
                names.append("note-" + label.lstrip("#"))
                self.notes[names[-1]] = self._inline(self._footnotes[label])
            return ""

        return PageCell(self._inline(re.sub(_MARK, take, markdown)), tuple(names))

    def _inline(self, markdown: str) -> Inline:
        return parse_inline(markdown.strip(), self._link, self._definitions)

    def _link(self, content: Inline, destination: Destination) -> Inline:
        return (WrittenLink(content, self._rebased(destination.url), Place(self._page)),)

    def _rebased(self, url: str) -> str:
        if url.startswith(DOCUMENT_SCHEME):
            return paths.relative(self._document(url.removeprefix(DOCUMENT_SCHEME)), self._folder)
        if re.match(r"/|[a-zA-Z][\w+.-]*:", url):
            return url
        path = url.partition("#")[0].partition("?")[0]
        target = paths.join(paths.parent(self._page), unquote(path)) if path else self._page
        return paths.relative(target, self._folder) + "/" * path.endswith("/") + url[len(path) :]

    def _document(self, name: str) -> str:
        """A leading `/` starts at the site's root, which is one of the page's own folders."""
        folders = paths.ancestors(self._page) if name[:1] == "/" else [paths.parent(self._page)]
        files = [
            paths.join(folder, name + suffix) for folder in folders for suffix in _PAGE_SUFFIXES
        ]
        return next(filter(self._tree.kind, files), files[0])

    @cached_property
    def _definitions(self) -> dict[str, str]:
        found = (re.match(r"\s*+\[([^\]^][^\]]*+)\]:\s*+<?([^\s>]+)", line) for line in self._lines)
        return {match[1].lower(): match[2] for match in reversed(list(found)) if match}

    @cached_property
    def _footnotes(self) -> dict[str, str]:
        """Plain numbers and signs count up to the next heading; real footnotes count anywhere."""
        texts: dict[str, list[str]] = {}
        open_note: list[str] | None = None
        in_section = True
        for line in [*self._lines[self._after :], "#", *self._lines[: self._after]]:
            in_section = in_section and not line.startswith("#")
            start = _NOTE_START.match(line)
            if start and (in_section or start["rst"] or (start["name"] and ":" in start[0])):
                open_note = [line[start.end() :]]
                texts.setdefault(_labels(start)[0], open_note)
            elif open_note and (more := line.strip(" \t>")) and more[0] not in "#|<":
                open_note.append(more)
            else:
                open_note = None
        is_rst = paths.suffix(self._page) == ".rst"
        return {label: as_markdown(" ".join(text), is_rst) for label, text in texts.items()}


def _labels(mark: re.Match[str]) -> list[str]:
    written = next(filter(None, mark.groups()))
    return [label.strip() for label in written.translate(_RAISED).split(",")]


def unwrapped(content: Inline) -> tuple[Inline, str | None]:
    """Without the bold and the link that cover all of it, and that link."""
    link = None
    while len(content) == 1 and isinstance(span := content[0], (Strong, WrittenLink)):
        link = span.target if isinstance(span, WrittenLink) else link
        content = span.content
    return content, link


def read_status(content: Inline) -> StatusCell | None:
    """None unless the cell starts with a status, as in `✅`, `❌ see #12` and `Yes (Linux)`."""
    first, link = unwrapped(content[:1])
    if not first or not isinstance(first[0], str):
        return None
    text = re.sub("[\ufe0e\ufe0f]", "", first[0]).strip()
    symbol = text[:1] if text[:1] in SYMBOLS else ""
    if symbol in AMBIGUOUS and plain_text(content).strip() != symbol:
        return None
    remainder = text.removeprefix(symbol).lstrip()
    word = re.split(r"\s*[(,;:]|\.?$|\s[-–—]\s", remainder)[0]
    status, said = SYMBOLS.get(symbol), WORDS.get(word.casefold())
    if said and (status in (None, said) or (status in _UNFINISHED and said in _UNFINISHED)):
        status, remainder = said, remainder.removeprefix(word).lstrip(" ,;:.-–—")
    else:
        word = ""
    if status is None:
        return None
    gap = " " * first[0].endswith(" ")
    rest = (*([remainder + gap] if remainder else []), *first[1:], *content[1:])
    return StatusCell(status, symbol or word, word, rest, link)
