"""Decides what each column of a page's table is, and builds the data of its matrix file."""

import re
from collections import Counter
from typing import Any

from sphinx_dynamo.matrix.importing.page_cells import PageCell, PageCells, read_status, unwrapped
from sphinx_dynamo.matrix.model import BUILT_IN_STATUSES
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.tables.pages import PageTable
from sphinx_dynamo.views.blocks import Inline, Strong, WrittenLink, plain_text
from sphinx_dynamo.views.markdown_spans import SpanPrinter

_NOTE_HEADERS = ("note", "notes", "comment", "comments", "remark", "remarks")
_FEW_ROWS = 5
"""So small a table of features by engine may look like a triangle by chance."""
_PRINTER = SpanPrinter(
    lambda link: link.target if isinstance(link, WrittenLink) else None, allows_html=False
)

Data = dict[str, Any]


def matrix_data(table: PageTable, cells: PageCells) -> Data:
    return _Import(table, cells).data()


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


class _Import:
    def __init__(self, table: PageTable, cells: PageCells) -> None:
        self._title, self._cells = table.title, cells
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

    def data(self) -> Data:
        row_ids = self._row_ids()
        pairs = self._pairs()
        ids = _Ids("column")
        column_ids = (
            dict(zip(self._columns, row_ids, strict=True))
            if pairs
            else {index: ids.make(self._column_label(index).content) for index in self._columns}
        )
        rows = {}
        for number, (name, row) in enumerate(zip(row_ids, self._rows, strict=True)):
            cells = pairs[number] if pairs else {i: self._cell(row, i) for i in self._columns}
            details = self._row(number, row)
            if pairs and _words(top := self._header[self._columns[number]]) != _words(
                row[self._label]
            ):
                details["short"] = plain_text(top.content)
            details["cells"] = {column_ids[i]: cell for i, cell in cells.items() if cell}
            rows[name] = _stated(**details)
        return _stated(
            title=self._title,
            heading=_markdown(unwrapped(self._header[self._label].content)[0]),
            symmetric="true" if pairs else "",
            statuses=self._labels,
            notes={name: _markdown(note) for name, note in self._cells.notes.items()},
            columns={} if pairs else {name: self._column(i) for i, name in column_ids.items()},
            rows=rows,
        )

    def _is_empty(self, index: int) -> bool:
        return not any(any(row[index]) for row in (self._header, *self._rows))

    def _take_group_rows(self) -> list[Inline]:
        """A row with a bold label and nothing else, among rows that have more, heads a group."""
        groups, rows, group = [], [], tuple[Any, ...]()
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
        statuses = [read_status(row[index].content) for row in self._rows if row[index].content]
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
            if _words(self._header[index]) in _NOTE_HEADERS and len(self._columns) > 1:
                self._columns.remove(index)
                return index
        return None

    def _status_labels(self) -> dict[str, str]:
        """The table's own word for a status, where it always uses that one word."""
        words: dict[str, set[str]] = {}
        for index in sorted(self._status_columns):
            for row in self._rows:
                if found := read_status(row[index].content):
                    words.setdefault(found.status, set()).add(found.word)
        only = {status: min(used) for status, used in words.items() if len(used) == 1}
        return {s: word for s, word in only.items() if len(word) > 1 and not _is_label(s, word)}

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

    def _column(self, index: int) -> Data | str:
        kind = "" if index in self._status_columns else "text"
        details = _stated(**_labelled(self._column_label(index)), type=kind)
        return details["label"] if details.keys() == {"label"} else details

    def _row(self, number: int, row: list[PageCell]) -> Data:
        has_one_cell = len(self._columns) == 1
        details = _labelled(row[self._label], [] if has_one_cell else self._remarks_on(row))
        return {**details, "group": _markdown(self._groups[number])}

    def _remarks_on(self, row: list[PageCell]) -> list[str]:
        if self._remarks is None:
            return []
        cell = row[self._remarks]
        return list(filter(None, [_markdown(cell.content), *cell.notes]))

    def _cell(self, row: list[PageCell], index: int) -> Data | str:
        content, names = row[index]
        note = _one_or_list([*names, *(self._remarks_on(row) if len(self._columns) == 1 else [])])
        if index not in self._status_columns:
            if not note and all(isinstance(span, str) for span in content):
                return plain_text(content)
            return _stated(text=_markdown(content), note=note)
        found = read_status(content)
        if found is None:  # a blank, or other words: claim nothing, and lose nothing
            details = _stated(status="unknown", text=_markdown(content), note=note)
        else:
            is_said = not found.word or _is_label(found.status, found.word, self._labels)
            text = _markdown(found.rest if is_said else (found.word, " ", *found.rest))
            details = _stated(status=found.status, text=text, note=note, link=found.link)
        return details["status"] if len(details) == 1 else details

    def _pairs(self) -> list[dict[int, Data | str]] | None:
        """Each row's cells, if the table is a triangle, or a square whose halves agree."""
        rows, columns = self._rows, self._columns
        if len(rows) != len(columns) or len(rows) < 3 or not self._status_columns:
            return None
        tops = [self._header[index] for index in columns]
        is_named_alike = [_words(row[self._label]) for row in rows] == list(map(_words, tops))
        own_links = [unwrapped(row[self._label].content)[1] for row in rows]
        if any(
            top.notes or unwrapped(top.content)[1] not in (None, link)
            for top, link in zip(tops, own_links, strict=True)
        ):
            return None
        stated: list[list[tuple[int, int]]] = []
        for i, row in enumerate(rows):
            if not _fits_a_diagonal(row[columns[i]], is_named_alike or len(rows) > _FEW_ROWS):
                return None
            for j in range(i):
                below, above = row[columns[j]], rows[j][columns[i]]
                if any(above) and (not is_named_alike or (any(below) and above != below)):
                    return None
            stated.append([(j, i) if any(rows[j][columns[i]]) else (i, j) for j in range(i)])
        self._status_columns = set(columns)
        return [
            {columns[j]: self._cell(rows[a], columns[b]) for j, (a, b) in enumerate(sources)}
            for sources in stated
        ]


def _fits_a_diagonal(cell: PageCell, may_be_yes: bool) -> bool:
    if not any(cell):
        return True
    found = read_status(cell.content)
    if found is None or found.rest or cell.notes:
        return False
    return found.status == "n/a" or (found.status == "yes" and may_be_yes)


def _markdown(content: Inline) -> str:
    return _PRINTER.line(content)


def _words(cell: PageCell) -> str:
    return plain_text(cell.content).casefold()


def _unbolded(content: Inline) -> Inline:
    return content[0].content if len(content) == 1 and isinstance(content[0], Strong) else content


def _is_label(status: str, word: str, labels: dict[str, str] | None = None) -> bool:
    label = (labels or {}).get(status, BUILT_IN_STATUSES[status].status.label)
    return word.casefold() in (label.casefold(), label[0].casefold())


def _labelled(cell: PageCell, more_notes: list[str] | None = None) -> Data:
    content, link = unwrapped(cell.content)
    note = _one_or_list([*cell.notes, *(more_notes or [])])
    return {"label": _markdown(content), "link": link, "note": note}


def _one_or_list(notes: list[str]) -> str | list[str]:
    return notes[0] if len(notes) == 1 else notes


def _stated(**fields: Any) -> Data:
    return {name: value for name, value in fields.items() if value}
