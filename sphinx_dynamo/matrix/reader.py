"""Reads a matrix file. It goes on past each fault, so that one run reports them all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sphinx_dynamo.matrix.cells import UNKNOWN, CellReader
from sphinx_dynamo.matrix.fields import FieldReader, entries, text_of
from sphinx_dynamo.matrix.model import (
    BUILT_IN_STATUSES,
    MAX_CELLS,
    Axis,
    Cell,
    Matrix,
    StatusKind,
)
from sphinx_dynamo.matrix.selection import listed
from sphinx_dynamo.matrix.uses import RULE
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.loader import Node, Table, Text, load_yaml
from sphinx_dynamo.parsing.yaml.validation import validate
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Status
from sphinx_dynamo.workspace.cache import query
lazy from sphinx_dynamo.matrix.file_format import MatrixFile, Row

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
    validate(project.tree, root, MatrixFile, RULE, problems)
    if not isinstance(root, Table) or not root.table("rows"):
        return MatrixResult(None, problems, [])
    fields = FieldReader(project.tree, path, root.table("notes"), problems)
    matrix = _MatrixReader(root, fields).read()
    cut = set(_keys_cut_from_text(root)) if problems else set()
    explained = {_with_comma_hint(finding, cut) for finding in problems}
    findings = sorted(explained, key=lambda finding: (*finding[2:5], finding.rule))
    links = sorted(set(fields.links), key=lambda link: (link.line, link.column))
    return MatrixResult(matrix, findings, links)


def _keys_cut_from_text(node: Node) -> Iterator[Place]:
    """In `{note: a, b}`, YAML ends the note at the comma and takes `b` for a key."""
    for key, value in entries(node) if isinstance(node, Table) else ():
        if value == "" and value.place == key.end_place:
            yield key.place
        yield from _keys_cut_from_text(value)


def _with_comma_hint(finding: Finding, cut: set[Place]) -> Finding:
    if Place(*finding[1:4]) not in cut or not finding.message.startswith("unknown"):
        return finding
    fault = finding.message.partition(";")[0]
    message = f"{fault}; inside {{ }}, put text that holds a comma in quotes"
    return finding._replace(message=message, fix=None)


class _MatrixReader:
    def __init__(self, root: Table, fields: FieldReader) -> None:
        self._root, self._fields = root, fields
        self._statuses = dict(BUILT_IN_STATUSES)
        for key, node in entries(root.table("statuses")):
            name = key.casefold() if key.casefold() in BUILT_IN_STATUSES else str(key)
            self._statuses[name] = self._status_kind(name, node)
        self._cells = CellReader(fields, self._statuses)
        self._symmetric = (root.text("symmetric") or "").lower() in _TRUE
        self._rows = self._axes("rows")
        self._columns = self._rows if self._symmetric else self._axes("columns")
        self._column_ids = list(self._columns)
        self._grid: dict[tuple[str, str], Cell] = {}
        self._stated: dict[tuple[str, str], Text] = {}

    def read(self) -> Matrix | None:
        root = self._root
        if not self._has_usable_shape():
            return None
        file_default = self._default(root, None)
        rows = [
            (key, node if isinstance(node, Table) else Table())
            for key, node in entries(root.table("rows"))
        ]
        defaults = {key: self._default(row, file_default) for key, row in rows}
        order = {key: index for index, key in enumerate(self._rows)}
        has_stray_cell = set()
        for key, row in rows:
            for column, node in entries(row.table("cells")):
                if column not in self._columns:
                    self._report_unknown(column, node)
                    has_stray_cell.add(key)
                elif self._symmetric:
                    self._add_pair(
                        key, column, node, defaults[max(key, column, key=order.__getitem__)]
                    )
                else:
                    self._grid[str(key), str(column)] = self._cell(column, node, defaults[key])
        for index, (key, _) in enumerate(rows):
            missing = list(self._fill(str(key), index, defaults[key]))
            is_explained = key in has_stray_cell or _is_misshapen(root.table("rows")[key])
            if missing and not is_explained:
                self._report_missing(key, missing)
        self._fields.report_unused_notes()
        title = " ".join((root.text("title") or "").split())
        heading = self._fields.markdown(root.text("heading"))
        return Matrix(
            title, heading, self._rows, self._columns, self._grid, self._statuses, self._symmetric
        )

    def _has_usable_shape(self) -> bool:
        root, fault = self._root, self._fields.fault
        if self._symmetric and root.table("columns"):
            fault(root.key("columns"), "a symmetric matrix has no columns: its rows serve as both")
        if not self._columns:
            if not root.get("columns") and not nearest("columns", list(root.keys() - {"columns"})):
                fault(root.key("rows"), "this matrix needs columns, or `symmetric: true`")
            return False
        if len(self._rows) * len(self._columns) > MAX_CELLS:
            fault(root.key("rows"), f"more cells than the limit of {MAX_CELLS:,}; split the file")
            return False
        return True

    def _status_kind(self, name: str, node: Node) -> StatusKind:
        details = node if isinstance(node, Table) else Table()
        known = BUILT_IN_STATUSES.get(name)
        label = text_of(node) or details.text("label")
        if known is None:
            known = StatusKind(Status(name, (label or name)[:1].upper(), "🔹", "other"))
        status, meaning = known
        if label:  # the built-in meaning may not fit another word
            status, meaning = replace(status, label=" ".join(label.split())), ()
        if symbol := details.text("symbol"):
            status = replace(status, glyph=str(symbol), emoji=str(symbol), tone="own")
        return StatusKind(status, self._fields.markdown(details.text("meaning")) or meaning)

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

    def _fill(self, row: str, index: int, default: Cell | None) -> Iterator[str]:
        """Give a row's other cells their default, and name those that have none."""
        for column in self._column_ids[:index] if self._symmetric else self._column_ids:
            if (row, column) in self._grid:
                continue
            cell = Cell() if self._columns[column].is_text else default
            if cell is None:
                yield column
            self._grid[row, column] = cell or UNKNOWN
            if self._symmetric:
                self._grid[column, row] = cell or UNKNOWN

    def _report_unknown(self, column: Text, node: Node) -> None:
        near = nearest(column, self._column_ids)
        hint = f"did you mean {near}?" if near else f"the choices are {listed(self._column_ids)}"
        kind = "row" if self._symmetric else "column"
        self._fields.fault(column, f"unknown {kind} {column}; {hint}", near)
        if isinstance(node, Table):
            self._fields.notes(node)  # or they would count as unused too

    def _report_missing(self, row: Text, columns: list[str]) -> None:
        message = f"{row} has no status for {listed(columns)}; state it, or give a default"
        self._fields.fault(row, message)


def _is_misshapen(row: Node) -> bool:
    """Whether a fault in the row's own keys, reported already, is why it lacks cells."""
    if not isinstance(row, Table):
        return not (isinstance(row, Text) and row.is_null)
    cells = row.get("cells")
    is_not_a_table = bool(cells) and not isinstance(cells, Table)
    return is_not_a_table or not row.keys() <= Row.model_fields.keys()
