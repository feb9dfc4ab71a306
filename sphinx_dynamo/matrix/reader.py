"""Reads a matrix file. It goes on past each fault, so that one run reports them all."""

from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.matrix.cells import UNKNOWN, CellReader
from sphinx_dynamo.matrix.code_cells import CodeColumn
from sphinx_dynamo.matrix.code_rows import CodeRows, read_code_rows
from sphinx_dynamo.matrix.drift import stale_row, unfilled_row
from sphinx_dynamo.matrix.fields import FieldReader, entries, text_of
from sphinx_dynamo.matrix.hints import with_comma_hints
from sphinx_dynamo.matrix.model import (
    MAX_CELLS,
    Axis,
    Cell,
    Matrix,
)
from sphinx_dynamo.matrix.selection import listed
from sphinx_dynamo.matrix.statuses import read_statuses
from sphinx_dynamo.matrix.uses import RULE
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.loader import Node, Table, Text, load_yaml
from sphinx_dynamo.parsing.yaml.validation import validate
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query
lazy from sphinx_dynamo.matrix.file_format import ListedMatrixFile, MatrixFile, Row

_TRUE = ("true", "yes", "on", "t", "y", "1")


class MatrixResult(NamedTuple):
    matrix: Matrix | None
    findings: list[Finding]
    links: list[Link]


@query
def read_matrix(project: Project, path: str) -> MatrixResult:
    problems: list[Finding] = []
    try:
        root = load_yaml(project.tree, path, problems)
    except InputError as error:
        return MatrixResult(None, [*problems, *error.findings], [])
    if root is None:
        return MatrixResult(None, [Place(path).finding(RULE, "this matrix is empty", "rows")], [])
    follows_code = isinstance(root, Table) and isinstance(root.get("rows_from"), Table)
    validate(project.tree, root, MatrixFile if follows_code else ListedMatrixFile, RULE, problems)
    if not isinstance(root, Table) or not (follows_code or root.table("rows")):
        return MatrixResult(None, problems, [])
    fields = FieldReader(project.tree, path, root.table("notes"), problems)
    matrix = _MatrixReader(root, fields, problems).read()
    findings = sorted(
        dict.fromkeys(with_comma_hints(root, problems)),
        key=lambda finding: (*finding[2:5], finding.rule),
    )
    links = sorted(set(fields.links), key=lambda link: (link.line, link.column))
    return MatrixResult(matrix, findings, links)


class _MatrixReader:
    def __init__(self, root: Table, fields: FieldReader, problems: list[Finding]) -> None:
        self._root, self._fields, self._problems = root, fields, problems
        self._statuses = read_statuses(fields, root.table("statuses"))
        self._cells = CellReader(fields, self._statuses)
        self._symmetric = (root.text("symmetric") or "").lower() in _TRUE
        self._rows = self._axes("rows")
        self._code = read_code_rows(fields, root)
        if self._code:
            self._rows = _with_code_rows(self._rows, self._code)
        self._columns = self._rows if self._symmetric else self._axes("columns")
        self._column_ids = list(self._columns)
        self._has_statuses = not all(axis.is_text for axis in self._columns.values())
        self._code_columns = {
            str(key): CodeColumn(fields, self._cells, node, self._columns[key].is_text, root)
            for key, node in entries(Table() if self._symmetric else root.table("columns"))
            if isinstance(node, Table) and isinstance(node.get("each"), Table)
        }
        self._grid: dict[tuple[str, str], Cell] = {}
        self._stated: dict[tuple[str, str], Text] = {}

    def read(self) -> Matrix | None:
        root = self._root
        if not self._rows or not self._has_usable_shape():
            return None
        file_default = self._default(root, None)
        listed_rows = root.table("rows")
        defaults = {row: self._default(listed_rows.table(row), file_default) for row in self._rows}
        is_explained = self._add_stated_cells(defaults)
        keys = {str(key): key for key, _ in entries(listed_rows)}
        for index, row in enumerate(self._rows):
            missing = dict(self._fill(row, index, defaults[row], is_listed=row in keys))
            if self._code and row not in self._code.rows and self._code.should_have(row):
                text = self._fields.tree.read_text(root.path)
                self._problems.append(stale_row(listed_rows, keys[row], self._code, text))
            elif missing and row not in is_explained:
                self._report_missing(row, missing)
        notes = self._fields.notes(root)
        self._fields.report_unused_notes()
        title = " ".join((root.text("title") or "").split())
        heading = self._fields.markdown(root.text("heading"))
        axes = self._rows, self._columns
        return Matrix(title, heading, *axes, self._grid, self._statuses, self._symmetric, notes)

    def _add_stated_cells(self, defaults: dict[str, Cell | None]) -> set[str]:
        """Returns the rows with a fault that would explain a missing cell."""
        rows, faulty = self._root.table("rows"), set()
        order = {row: index for index, row in enumerate(self._rows)}
        for key, row in entries(rows):
            if _is_misshapen(row):
                faulty.add(str(key))
            for column, node in entries(rows.table(key).table("cells")):
                if column not in self._columns:
                    self._report_unknown(column, node)
                    faulty.add(str(key))
                elif self._symmetric:
                    later = max(key, column, key=order.__getitem__)
                    self._add_pair(key, column, node, defaults[later])
                else:
                    self._grid[str(key), str(column)] = self._stated_cell(
                        key, column, node, defaults[key]
                    )
        return faulty

    def _stated_cell(self, row: str, column: Text, node: Node, default: Cell | None) -> Cell:
        """A cell that states only details, such as a note, adds them to what the code gives."""
        is_details = isinstance(node, Table) and not node.keys() & {"status", "text", "from"}
        given = self._from_code(str(row), column) if is_details else None
        if not isinstance(given, Cell):
            return self._cell(column, node, default)
        return self._cell(column, node, given)._replace(status=given.status, text=given.text)

    def _from_code(self, row: str, column: str) -> Cell | str:
        """A cell, or else why there is none, if the column has `each`."""
        each = self._code_columns.get(column)
        return each.cell(row, self._code.rows.get(row) if self._code else None) if each else ""

    def _has_usable_shape(self) -> bool:
        root, fault = self._root, self._fields.fault
        rows = root.key("rows" if "rows" in root else "rows_from")
        if self._symmetric and root.table("columns"):
            fault(root.key("columns"), "a symmetric matrix has no columns: its rows serve as both")
        if not self._columns:
            if not root.get("columns") and not nearest("columns", list(root.keys() - {"columns"})):
                fault(rows, "this matrix needs columns, or `symmetric: true`")
            return False
        if len(self._rows) * len(self._columns) > MAX_CELLS:
            fault(rows, f"more cells than the limit of {MAX_CELLS:,}; split the file")
            return False
        return True

    def _axes(self, name: str) -> dict[str, Axis]:
        return {str(key): self._axis(key, node) for key, node in entries(self._root.table(name))}

    def _axis(self, key: Text, node: Node) -> Axis:
        fields = self._fields
        details = node if isinstance(node, Table) else Table()
        kind = details.text("type")
        return Axis(
            id=str(key),
            label=fields.markdown(text_of(node) or details.text("label")) or (str(key),),
            short=str(details.text("short") or ""),
            link=fields.link(details),
            notes=fields.notes(details),
            group=fields.markdown(details.text("group")),
            is_text=kind is not None and kind != "status",
        )

    def _default(self, table: Table, outer: Cell | None) -> Cell | None:
        if "default" not in table:
            return outer
        return self._cells.status_cell(table.key("default"), table["default"], outer)

    def _cell(self, column: Text, node: Node, default: Cell | None) -> Cell:
        if self._columns[column].is_text:
            return self._cells.text_cell(node)
        return self._cells.status_cell(column, node, default)

    def _add_pair(self, row: Text, column: Text, node: Node, default: Cell | None) -> None:
        cell = self._cell(column, node, default)
        if row == column:
            self._fields.fault(column, f"{row} cannot be paired with itself")
        elif first := self._stated.get((column, row)):
            message = f"the pair {row} and {column} is already stated on line {first.place.line}"
            self._fields.fault(column, message)
        else:
            self._stated[row, column] = column
            self._grid[str(row), str(column)] = self._grid[str(column), str(row)] = cell

    def _fill(
        self, row: str, index: int, default: Cell | None, is_listed: bool
    ) -> Iterator[tuple[str, str]]:
        """Fill a row's other cells. Yields each column that stays empty, and any reason."""
        # A row that only the code has, in a table of plain values, would be blank.
        needs_values = not (is_listed or self._code_columns or self._has_statuses)
        for column in self._column_ids[:index] if self._symmetric else self._column_ids:
            if (row, column) in self._grid:
                continue
            cell: Cell | str | None = self._from_code(row, column)
            if isinstance(reason := cell, str):
                if not self._columns[column].is_text:
                    cell = default
                elif reason or needs_values:
                    cell = default if default == UNKNOWN else None
                else:
                    cell = Cell()
                if cell is None:
                    yield column, reason
            self._grid[row, column] = cell if isinstance(cell, Cell) else UNKNOWN
            if self._symmetric:
                self._grid[column, row] = self._grid[row, column]

    def _report_unknown(self, column: Text, node: Node) -> None:
        near = nearest(column, self._column_ids)
        hint = f"did you mean {near}?" if near else f"the choices are {listed(self._column_ids)}"
        kind = "row" if self._symmetric else "column"
        self._fields.fault(column, f"unknown {kind} {column}; {hint}", near)
        if isinstance(node, Table):
            self._fields.notes(node)  # or they would count as unused too

    def _report_missing(self, row: str, reasons: dict[str, str]) -> None:
        is_text = any(self._columns[column].is_text for column in reasons)
        lack = f"no {'value' if is_text else 'status'} for {listed(reasons)}"
        if reason := next(filter(None, reasons.values()), None):
            lack += f" ({reason})"
        if self._code and row in self._code.rows:
            self._problems.append(unfilled_row(self._root, self._code.rows[row], lack))
        else:
            key = self._root.table("rows").key(row)
            self._fields.fault(key, f"{row} has {lack}; state it, or give a default")


def _with_code_rows(stated: dict[str, Axis], code: CodeRows) -> dict[str, Axis]:
    """In the code's order, except that stated rows keep their own order among themselves."""
    order = [*code.rows, *(row for row in stated if row not in code.rows)]
    if any(axis.group for axis in stated.values()):  # others would break the groups up
        order.sort(key=lambda row: row not in stated)
    following = iter(stated.values())
    axes = (next(following) if row in stated else Axis(row, (row,)) for row in order)
    return {axis.id: axis for axis in axes}


def _is_misshapen(row: Node) -> bool:
    """Whether a fault in the row's own keys, reported already, is why it lacks cells."""
    if not isinstance(row, Table):
        return not (isinstance(row, Text) and row.is_null)
    cells = row.get("cells")
    is_not_a_table = bool(cells) and not isinstance(cells, Table)
    return is_not_a_table or not row.keys() <= Row.model_fields.keys()
