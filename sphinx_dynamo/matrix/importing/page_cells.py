"""Reads one cell of a page's table: its content with re-based links, and its notes."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, RST
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.markup.inline import Destination, parse_inline
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.parsing.tables.cell_markup import DOCUMENT_SCHEME, LABEL_SCHEME
from sphinx_dynamo.parsing.tables.notes import MARK, RAISED_DIGITS, PageNote, labels, notes_of
from sphinx_dynamo.parsing.tables.pages import PageTable
from sphinx_dynamo.views.blocks import Inline, WrittenLink, plain_text
from sphinx_dynamo.workspace.tree import Tree

_POWER = re.compile(r"(?<=\b[a-z])(?:[²³]|<sup>[23]<)")
_STAR_MARK = re.compile(r"(?<![-.*/]) ?(\*{1,3})(?=\s*$| *\()|(?<=[^\s.*/-])(\*{1,3})(?= )")
_PAGE_DIALECTS = {".md": MYST, ".rst": RST}


class PageCell(NamedTuple):
    content: Inline
    notes: tuple[str, ...] = ()
    """The names of the page's notes that it points at."""


class PageCells:
    def __init__(
        self, tree: Tree, page: str, lines: list[str], table: PageTable, file: str
    ) -> None:
        """Links are re-based to `file`."""
        self._tree, self._page, self._table = tree, page, table
        self._folder = paths.parent(file)
        self.page_notes = notes_of(lines, table)
        self._names: dict[PageNote, str] = {}
        self.stray_marks: dict[str, None] = {}
        """The marks that point at no note."""

    def read(self, markdown: str) -> PageCell:
        names: list[str] = []

        def take(mark: re.Match[str]) -> str:
            is_power = _POWER.match(markdown, mark.start())
            if not is_power and all(label in self.page_notes.by_label for label in labels(mark)):
                names.extend(map(self._name, labels(mark)))
                return ""
            if mark.re is MARK and not is_power and not mark["bracketed"]:
                self.stray_marks.update(dict.fromkeys(labels(mark)))
            return _raised(mark["sup"]) if mark.re is MARK and mark["sup"] else mark[0]

        # Stars are looked for after parsing, when those of emphasis are gone.
        spans = self.inline(MARK.sub(take, markdown))
        content = (_STAR_MARK.sub(take, s) if isinstance(s, str) else s for s in spans)
        return PageCell(tuple(filter(None, content)), tuple(dict.fromkeys(names)))

    def named_notes(self) -> dict[str, Inline]:
        """The notes that the cells read so far point at, in the page's order."""
        in_order = sorted(self._names, key=lambda note: note.lines.start)
        return {self._names[note]: self.inline(note.markdown) for note in in_order}

    def other_notes(self) -> list[PageNote]:
        """The notes below the table that nothing points at."""
        _, below, introduction, shared = self.page_notes
        if introduction is None and not any(note in self._names for note in below):
            # Without a sign that they are notes, these are the page's own list.
            below = [note for note in below if not note.is_list_item]
        return [
            note
            for note in below
            if note not in self._names and not note.is_footnote and note.label not in shared
        ]

    def taken_notes(self) -> list[PageNote]:
        return [*self._names, *self.other_notes()]

    def inline(self, markdown: str) -> Inline:
        markdown = re.sub(r"<sup>([^<>]*)</sup>", lambda mark: _raised(mark[1]), markdown)
        return parse_inline(markdown.strip(), self._link, self._table.markup.definitions)

    def _name(self, label: str) -> str:
        note, word = self.page_notes.by_label[label], re.sub(r"[^\w-]", "", label)
        if note not in self._names:
            taken, number = set(self._names.values()), 0
            while not word or f"note-{word}" in taken:
                word = str(number := number + 1)
            self._names[note] = f"note-{word}"
        return self._names[note]

    def _link(self, content: Inline, destination: Destination) -> Inline:
        url = destination.url
        if url.startswith(DOCUMENT_SCHEME):
            name = url.removeprefix(DOCUMENT_SCHEME)
            path = self._document(name)
            content = (self._title(path) or name,) if plain_text(content) == name else content
            url = paths.relative(path, self._folder)
        elif url.startswith(LABEL_SCHEME):
            url = url.removeprefix(LABEL_SCHEME)
        elif not re.match(r"/|[a-zA-Z][\w+.-]*:", url):
            path = url.partition("#")[0].partition("?")[0]
            target = paths.join(paths.parent(self._page), unquote(path)) if path else self._page
            slash = "/" if path.endswith("/") else ""
            url = paths.relative(target, self._folder) + slash + url[len(path) :]
        return (WrittenLink(content, url, Place(self._page)),)

    def _document(self, name: str) -> str:
        """A leading `/` starts at the site's root, which is one of the page's own folders."""
        folders = paths.ancestors(self._page) if name[:1] == "/" else [paths.parent(self._page)]
        files = [
            paths.join(folder, name + suffix) for folder in folders for suffix in _PAGE_DIALECTS
        ]
        return next(filter(self._tree.kind, files), files[0])

    def _title(self, path: str) -> str:
        """What a `doc` role shows when it has no text of its own."""
        if not self._tree.kind(path):
            return ""
        document = scan(self._tree.read_text(path), path, _PAGE_DIALECTS[paths.suffix(path)])
        return next((heading.text for heading in document.headings), "")


def _raised(text: str) -> str:
    is_number = text.isascii() and text.isdecimal()
    return text.translate(str.maketrans("0123456789", RAISED_DIGITS)) if is_number else f"({text})"
