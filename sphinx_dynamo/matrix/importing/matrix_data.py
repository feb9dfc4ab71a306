"""Decides what each column of a page's table is, and builds the data of its matrix file."""

import re
from collections import Counter

from sphinx_dynamo.matrix.importing.page_cells import PageCell, PageCells
from sphinx_dynamo.matrix.importing.page_statuses import (
    Legend,
    StatusCell,
    read_status,
    unwrapped,
    without_brackets,
)
from sphinx_dynamo.matrix.importing.triangles import pair_sources
from sphinx_dynamo.matrix.importing.yaml_layout import Data
from sphinx_dynamo.matrix.model import BUILT_IN_STATUSES
from sphinx_dynamo.matrix.status_words import AMBIGUOUS, status_meant_by
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.tables.pages import PageTable
from sphinx_dynamo.views.blocks import Inline, Span, Strong, WrittenLink, plain_text
from sphinx_dynamo.views.markdown_spans import SpanPrinter

_NOTE_HEADERS = ("note", "notes", "comment", "comments", "remark", "remarks")
_PRINTER = SpanPrinter(
    lambda link: link.target if isinstance(link, WrittenLink) else None, allows_html=False
)

_NO_NOTE = re.compile(r"[-–—/ ]*|n/?a", re.I)
_LONGEST_LABEL = 24

type Details = dict[str, Data]


class _Ids:
    def __init__(self, fallback: str) -> None:
        self._fallback, self._taken, self._counts = fallback, set[str](), Counter[str]()

    def make(self, *words: Inline) -> str:
        slug = re.sub(r"[^\w.]+", "-", " ".join(map(plain_text, words)).lower()).strip("-.")
        name = base = slug or self._fallback
        while name in self._taken:
            self._counts[base] += 1
            name = f"{base}-{self._counts[base] + 1}"
        self._taken.add(name)
        return name


class TableImport:
    def __init__(self, table: PageTable, cells: PageCells, legend: Legend) -> None:
        self._title, self._cells, self._legend = table.title, cells, legend
        self.implied_words: list[str] = []
        """What the data says in another way: the word of a status, the header of the notes."""
        self.unread: dict[str, None] = {}
        """The cells in a column of statuses that state none."""
        self._header = [cells.read(cell) for cell in table.header]
        self._rows = [[cells.read(cell) for cell in row] for row in table.rows]
        self._groups = self._take_group_rows()
        indexes = range(len(self._header))
        self._status_columns = {index for index in indexes if self._holds_statuses(index)}
        self._label = self._take_label_column([i for i in indexes if i not in self._status_columns])
        self._columns = [i for i in indexes if i != self._label and not self._is_empty(i)]
        self._remarks = self._take_notes_column()
        if not self._columns:
            raise UsageError("the table needs a column besides its labels")
        self._labels = self._status_labels()

    def data(self) -> Details:
        row_ids = self._row_ids()
        pairs = self._pairs()
        ids = _Ids("column")
        column_ids = (
            dict(zip(self._columns, row_ids, strict=True))
            if pairs
            else {index: ids.make(self._column_label(index).content) for index in self._columns}
        )
        rows: Details = {}
        for number, (name, row) in enumerate(zip(row_ids, self._rows, strict=True)):
            cells = pairs[number] if pairs else {i: self._cell(row, i) for i in self._columns}
            details = self._row(number, row)
            if pairs and _words(top := self._header[self._columns[number]]) != _words(
                row[self._label]
            ):
                details["short"] = plain_text(top.content)
            details["cells"] = {column_ids[i]: cell for i, cell in cells.items() if cell}
            if details.get("label") == name:
                del details["label"]
            rows[name] = _stated(**details)
        return _stated(
            title=self._title,
            heading=_markdown(unwrapped(self._header[self._label].content)[0]),
            symmetric="true" if pairs else "",
            statuses=self._statuses(),
            notes={name: _markdown(note) for name, note in self._cells.named_notes().items()},
            columns={} if pairs else {name: self._column(i) for i, name in column_ids.items()},
            rows=rows,
            note=_one_or_list(
                [_markdown(self._cells.inline(n.markdown)) for n in self._cells.other_notes()]
            ),
        )

    def _is_empty(self, index: int) -> bool:
        return not any(any(row[index]) for row in (self._header, *self._rows))

    def _take_group_rows(self) -> list[Inline]:
        """A row with a bold label and nothing else, among rows that have more, heads a group."""
        groups, rows, group = [], [], tuple[str | Span, ...]()
        is_triangle = len(self._rows) == len(self._header) - 1 and not any(
            any(cell) for number, row in enumerate(self._rows) for cell in row[number + 2 :]
        )
        for row, following in zip(self._rows, [*self._rows[1:], []], strict=True):
            first, *others = row
            is_bold = len(first.content) == 1 and isinstance(first.content[0], Strong)
            stands_alone = not first.notes and not any(map(any, others)) and len(others) > 1
            if is_bold and stands_alone and not is_triangle and any(map(any, following[1:])):
                group = _unbolded(first.content)
            else:
                rows.append(row)
                groups.append(group)
        self._rows = rows
        return groups

    def _holds_statuses(self, index: int) -> bool:
        if _words(self._header[index]) in _NOTE_HEADERS:
            return False
        statuses = [self._status(row[index]) for row in self._rows if row[index].content]
        known = [status for status in statuses if status]
        return 2 * len(known) > len(statuses) and any(s.is_plainly_a_status for s in known)

    def _take_label_column(self, texts: list[int]) -> int:
        """A first column with gaps, before one without, stands for cells that span rows."""
        if not texts:
            self._status_columns.discard(0)
            return 0
        full = [index for index in texts if all(row[index].content for row in self._rows)]
        first = texts[0]
        if not full or full[0] == first or any(self._groups):
            return first
        if any(self._header[first]) or any(row[first].notes for row in self._rows):
            return first
        group: Inline = ()
        for number, row in enumerate(self._rows):
            self._groups[number] = group = _unbolded(row[first].content) or group
            row[first] = PageCell(())
        return full[0]

    def _take_notes_column(self) -> int | None:
        for index in self._columns:
            if (
                _words(self._header[index]) in _NOTE_HEADERS
                and len(self._columns) > 1
                and not self._header[index].notes
            ):
                self._columns.remove(index)
                self.implied_words.append(_words(self._header[index]))
                return index
        return None

    def _status(self, cell: PageCell) -> StatusCell | None:
        return read_status(cell.content, self._legend)

    def _found_statuses(self) -> list[StatusCell]:
        cells = (row[index] for row in self._rows for index in sorted(self._status_columns))
        return list(filter(None, map(self._status, cells)))

    def _status_labels(self) -> dict[str, str]:
        """The table's own word for a status, where it always uses that one word."""
        words: dict[str, set[str]] = {}
        for found in self._found_statuses():
            words.setdefault(found.status, set()).add(found.word)
            self.implied_words.append(found.word)
        only = {status: min(used) for status, used in words.items() if len(used) == 1}
        return {
            status: word
            for status, word in only.items()
            if 1 < len(word) <= _LONGEST_LABEL and not _is_label(status, word)
        }

    def _statuses(self) -> Details:
        """Each label, and what the page's legend says of the symbols for that status."""
        meanings: dict[str, dict[str, None]] = {}
        for found in self._found_statuses():
            if (meaning := self._legend.get(found.symbol)) and meaning.status in (
                None,
                found.status,
            ):
                written = meaning.markdown.removeprefix(f"{found.word}: ")
                words = _markdown(self._cells.inline(written))
                if not _is_label(found.status, words, self._labels):
                    meanings.setdefault(found.status, {})[words] = None
        return {
            status: _stated(label=self._labels.get(status, ""), meaning="; ".join(meanings[status]))
            if status in meanings
            else self._labels[status]
            for status in BUILT_IN_STATUSES
            if status in meanings or status in self._labels
        }

    def _row_ids(self) -> list[str]:
        """Where labels repeat, the group and the first values tell the rows apart."""
        ids = _Ids("row")
        counts = Counter(_words(row[self._label]) for row in self._rows)
        texts = [index for index in self._columns if index not in self._status_columns][:2]
        return [
            ids.make(row[self._label].content)
            if counts[_words(row[self._label])] == 1
            else ids.make(group, row[self._label].content, *(row[i].content for i in texts))
            for row, group in zip(self._rows, self._groups, strict=True)
        ]

    def _column_label(self, index: int) -> PageCell:
        header = self._header[index]
        name = "Status" if index in self._status_columns else f"Column {index + 1}"
        return header if header.content else header._replace(content=(name,))

    def _column(self, index: int) -> Data:
        kind = "" if index in self._status_columns else "text"
        details = _stated(**_labelled(self._column_label(index)), type=kind)
        return details["label"] if details.keys() == {"label"} else details

    def _row(self, number: int, row: list[PageCell]) -> Details:
        has_one_cell = len(self._columns) == 1
        details = _labelled(row[self._label], [] if has_one_cell else self._remarks_on(row))
        return {**details, "group": _markdown(self._groups[number])}

    def _remarks_on(self, row: list[PageCell]) -> list[str]:
        if self._remarks is None:
            return []
        cell = row[self._remarks]
        if _NO_NOTE.fullmatch(text := plain_text(cell.content)):
            self.implied_words.append(text)
            return list(cell.notes)
        return [_markdown(cell.content), *cell.notes]

    def _cell(self, row: list[PageCell], index: int) -> Data:
        content, names = row[index]
        notes = [*names, *(self._remarks_on(row) if len(self._columns) == 1 else [])]
        if index not in self._status_columns:
            if not notes and all(isinstance(span, str) for span in content):
                return plain_text(content)
            return _stated(text=_markdown(content), note=_one_or_list(notes))
        found = self._status(row[index])
        if found is None:  # a blank, or other words: claim nothing, and lose nothing
            self.unread.update(dict.fromkeys(filter(None, [plain_text(content)[:40]])))
            return _details_or_status("unknown", text=_markdown(content), note=_one_or_list(notes))
        status, rest = found.status, found.rest
        if found.symbol in AMBIGUOUS and len(notes) == 1 and status_meant_by(notes[0]):
            status = status_meant_by(notes[0]) or status  # a dash, beside "Not supported"
        if (inside := without_brackets(rest)) is not None:
            rest, notes = (), [*filter(None, [_markdown(inside)]), *notes]
        is_said = not found.word or _is_label(status, found.word, self._labels)
        text = _markdown(rest if is_said else (found.word, " ", *rest))
        return _details_or_status(status, text=text, note=_one_or_list(notes), link=found.link)

    def _pairs(self) -> list[dict[int, Data]] | None:
        """Each row's cells, if the table is a triangle, or a square whose halves agree."""
        columns = self._columns
        sources = self._status_columns and pair_sources(
            [self._header[index] for index in columns],
            [row[self._label] for row in self._rows],
            [[row[index] for index in columns] for row in self._rows],
        )
        if not sources:
            return None
        self._status_columns = set(columns)
        return [
            {columns[j]: self._cell(self._rows[a], columns[b]) for j, (a, b) in enumerate(own)}
            for own in sources
        ]


def _details_or_status(status: str, **details: Data | None) -> Data:
    return _stated(status=status, **details) if any(details.values()) else status


def _markdown(content: Inline) -> str:
    return _PRINTER.line(content)


def _words(cell: PageCell) -> str:
    return plain_text(cell.content).casefold()


def _unbolded(content: Inline) -> Inline:
    return content[0].content if len(content) == 1 and isinstance(content[0], Strong) else content


def _is_label(status: str, word: str, labels: dict[str, str] | None = None) -> bool:
    label = (labels or {}).get(status, BUILT_IN_STATUSES[status].status.label)
    return word.casefold() in (label.casefold(), label[0].casefold())


def _labelled(cell: PageCell, more_notes: list[str] | None = None) -> Details:
    content, link = unwrapped(cell.content)
    note = _one_or_list([*cell.notes, *(more_notes or [])])
    return _stated(label=_markdown(content), link=link, note=note)


def _one_or_list(notes: list[str]) -> str | list[str]:
    return notes[0] if len(notes) == 1 else notes


def _stated(**fields: Data | None) -> Details:
    return {name: value for name, value in fields.items() if value}
