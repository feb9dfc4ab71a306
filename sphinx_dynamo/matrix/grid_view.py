"""Lays the chosen part of a matrix out as a grid, with its legend and numbered notes."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from sphinx_dynamo.matrix.model import Axis, Cell, Matrix, linked
from sphinx_dynamo.matrix.selection import COLUMN, NONE, Selection
from sphinx_dynamo.views.blocks import Grid, Inline, NoteMark, RowGroup, joined, plain_text

MOST_UNFILTERED_ROWS = 15
SAME_FEATURE: Inline = ("—",)
UNGROUPED: Inline = ("Other",)
"""Heads rows without a group, which would otherwise seem to belong to the group above."""


def grid_view(matrix: Matrix, selection: Selection) -> Grid:
    return _Layout(matrix, selection).grid()


def status_of(matrix: Matrix, cell: Cell) -> Inline:
    return (matrix.statuses[cell.status].status,) if cell.status else ()


class _Layout:
    def __init__(self, matrix: Matrix, selection: Selection) -> None:
        self._matrix, self._selection = matrix, selection
        self._down, self._across = selection.rows, selection.columns
        if selection.transpose:
            self._down, self._across = self._across, self._down
        # Any other slice is shown in full, since its mirror half is not there.
        self._is_triangle = matrix.symmetric and self._down == self._across
        self._numbers: dict[tuple[str, ...], tuple[int, Inline]] = {}
        self._statuses: set[str | None] = set()

    def grid(self) -> Grid:
        selection = self._selection
        corner = () if selection.transpose else self._matrix.heading
        header = (corner, *map(self._column_header, self._across))
        rows = [self._row(index, axis) for index, axis in enumerate(self._down)]
        has_text_rows = any(axis.is_text for axis in self._down)
        all_text = has_text_rows and all(axis.is_text for axis in self._down)
        centred = (False, *(not axis.is_text and not all_text for axis in self._across))
        if has_notes_column := any(row[-1] for row in rows):
            header, centred = (*header, ("Notes",)), (*centred, False)
        else:
            rows = [row[:-1] for row in rows]
        notes = tuple(note for _, note in self._numbers.values())
        groups = tuple(self._groups(rows))
        return Grid(
            selection.caption,
            header,
            groups,
            centred,
            tuple(self._legend()),
            notes,
            remarks=() if selection.notes == NONE else self._matrix.notes,
            has_notes_column=has_notes_column,
            filterable=len(rows) > MOST_UNFILTERED_ROWS and not self._is_triangle,
        )

    def _groups(self, rows: list[tuple[Inline, ...]]) -> Iterator[RowGroup]:
        runs = groupby(zip(self._down, rows, strict=True), lambda pair: plain_text(pair[0].group))
        for index, (_, run) in enumerate(runs):
            axes, shown = zip(*run, strict=True)
            yield RowGroup(axes[0].group or (UNGROUPED if index else ()), shown)

    def _name(self, axis: Axis) -> Inline:
        """A column has no group heading above it, yet labels often repeat between groups."""
        label = (axis.short,) if axis.short else axis.label
        return label if self._matrix.symmetric else joined((axis.group, label), ": ")

    def _column_header(self, axis: Axis) -> Inline:
        marks = () if self._is_triangle else self._marks(axis.notes)
        return (*linked(self._name(axis), axis.link), *marks)

    def _row(self, index: int, axis: Axis) -> tuple[Inline, ...]:
        """Its label, its cells, and last what goes into a column of notes."""
        in_column = self._selection.notes == COLUMN
        remarks = list(axis.notes) if in_column else []
        label = linked(axis.label, axis.link)
        if self._is_triangle and axis.short:
            label += (f" ({axis.short})",)
        shown = [label if in_column else (*label, *self._marks(axis.notes))]
        for position, other in enumerate(self._across):
            pair = (other.id, axis.id) if self._selection.transpose else (axis.id, other.id)
            cell = self._matrix.cells.get(pair)
            if cell is None:
                shown.append(SAME_FEATURE)
            elif self._is_triangle and position > index:
                shown.append(())
            else:
                self._statuses.add(cell.status)
                content = cell.content(status_of(self._matrix, cell))
                shown.append(content if in_column else (*content, *self._marks(cell.notes)))
                if in_column and cell.notes:
                    whose = self._name(other) if len(self._across) > 1 else ()
                    remarks.append(joined((whose, sentences(cell.notes)), ": "))
        return (*shown, joined(remarks, " · "))

    def _marks(self, notes: tuple[Inline, ...]) -> Inline:
        if not notes or self._selection.notes == NONE:
            return ()
        numbers = {
            self._numbers.setdefault(wording(note), (len(self._numbers) + 1, note))[0]
            for note in notes
        }
        return (NoteMark(tuple(sorted(numbers))),)

    def _legend(self) -> Iterator[Inline]:
        for name, (status, meaning) in self._matrix.statuses.items():
            if name in self._statuses:
                yield joined(((status,), meaning), ": ")
        for axis in () if self._is_triangle else self._across:
            if axis.short:
                yield (f"{axis.short}: ", *axis.label)


def sentences(notes: Iterable[Inline]) -> Inline:
    """Notes in a row, with a semicolon after any that would run into the next."""
    content: Inline = ()
    for note in notes:
        is_open = not plain_text(content).endswith((".", "!", "?"))
        content = joined((content, note), "; " if is_open else " ")
    return content


def wording(content: Inline) -> tuple[str, ...]:
    """Equal for notes that read and link alike, wherever they are written."""
    parts: list[str] = []
    for span in content:
        inner = getattr(span, "content", None)
        words = (plain_text((span,)),) if inner is None else wording(inner)
        parts += (getattr(span, "target", ""), *words)
    return tuple(parts)
