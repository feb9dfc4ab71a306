"""Reads a column's `each`: the cells that the code gives."""

import re
from glob import escape as escape_glob

from sphinx_dynamo.matrix.cells import UNKNOWN, CellReader
from sphinx_dynamo.matrix.code_rows import CodeRow
from sphinx_dynamo.matrix.fields import ROW, FieldReader
from sphinx_dynamo.matrix.model import Cell
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.values.data import Data
from sphinx_dynamo.parsing.values.sources import (
    Source,
    SourceError,
    has_group,
    read_values,
    require_literal,
    select,
    values_of,
)
from sphinx_dynamo.parsing.yaml.loader import Table

_YES_OR_NO = {True: Cell("yes"), False: Cell("no")}


class CodeColumn:
    def __init__(
        self, fields: FieldReader, cells: CellReader, column: Table, is_text: bool, root: Table
    ) -> None:
        self._fields, self._cells, self._is_text = fields, cells, is_text
        self._each = each = column.table("each")
        self._key = column.key("each")
        self._source = fields.source(each, str(each.text("from") or ""))
        self._default: Cell | None = None
        if (node := each.get("default")) is not None:
            key = each.key("default")
            self._default = cells.text_cell(node) if is_text else cells.status_cell(key, node, None)
        if path := each.text("exists") or each.text("from"):
            fields.add_path(path, is_glob="exists" in each)
        self._is_broken = False
        if error := self._fault(has_code_rows="rows_from" in root):
            self._report(error)
            self._is_broken = True

    def cell(self, row: str, code: CodeRow | None) -> Cell | str:
        """The row's cell, or the reason why the code has none. Other faults are reported."""
        if self._is_broken or (code is None and not self._source.file and self._needs_a_file):
            return UNKNOWN
        try:
            return self._read(row, code)
        except SourceError as error:
            is_shared_file = error.field == "from" and ROW not in self._source.file
            if error.is_absent and not is_shared_file:
                return self._default or str(error)
            self._report(error)
            self._is_broken = error.field == "pattern"  # each row could wait for its timeout
            return UNKNOWN

    @property
    def _needs_a_file(self) -> bool:
        return not self._each.text("exists")

    def _report(self, error: SourceError) -> None:
        self._fields.fault(self._each.text(error.field) or self._key, str(error))

    def _fault(self, has_code_rows: bool) -> SourceError | None:
        source, exists = self._source, self._each.text("exists")
        if bool(exists) == any(source[1:]) or (exists and source.file):
            message = "each takes exists, or one of key, symbol, pattern and requirement"
            return SourceError("", message)
        if not exists and not source.file and not has_code_rows:
            return SourceError("", "each needs from, unless the matrix has rows_from")
        # A mistyped or moved folder would turn every cell into No.
        folder = exists and paths.join("", paths.fixed_folder(exists.replace(ROW, "*")))
        if folder and ROW in (exists or "") and not self._fields.tree.kind(folder):
            return SourceError("exists", f"no such folder from the repository's root: {folder}")
        return None

    def _read(self, row: str, code: CodeRow | None) -> Cell:
        tree = self._fields.tree
        if exists := self._each.text("exists"):
            glob = paths.join("", exists.replace(ROW, escape_glob(row)))
            if (folder := paths.fixed_folder(glob)) == glob:
                return _YES_OR_NO[tree.is_listed(glob)]
            return _YES_OR_NO[any(paths.matches(p, (glob,)) for p in tree.files_under(folder))]
        source = self._source_for(row, code)
        field = "symbol" if source.symbol else "key" if source.key else "pattern"
        name = source.symbol or source.key or "the pattern"
        if wanted := self._each.text("contains"):
            items = [x for data in self._found(source, code) for x in _items(data, field, name)]
            return _YES_OR_NO[wanted in items]
        if source.pattern and not self._is_text and not has_group(source.pattern):
            return _YES_OR_NO[bool(self._found(source, code))]
        if source.file:
            values = read_values(tree, source)
        else:
            found = self._found(source, code)
            values = values_of(found, field, f"{name} of {row}", found[0].place.path)
        text = ", ".join(value.text for value in values)
        if self._is_text:
            return Cell(text=(text,))
        if status := self._cells.status_meant_by(text):
            return Cell(status)
        where = f"{values[0].place.path}:{values[0].place.line}"
        message = f"{text} at {where} is no status; for values, give the column `type: text`"
        raise SourceError(field, message)

    def _source_for(self, row: str, code: CodeRow | None) -> Source:
        """With no `from`, it reads the row's own file; one that has no file reads its entry."""
        file, requirement, key, pattern, symbol = self._source
        own_file = code.place.path if code and code.entry is None else ""
        return Source(
            file.replace(ROW, row) or own_file,
            requirement and requirement.replace(ROW, row),
            key and key.replace(ROW, row),
            pattern and pattern.replace(ROW, re.escape(row)),
            symbol and symbol.replace(ROW, row),
        )

    def _found(self, source: Source, code: CodeRow | None) -> list[Data]:
        if source.file or code is None or code.entry is None:
            return select(self._fields.tree, source)
        if source.pattern or source.requirement:
            raise SourceError("", "each needs from, the file to read")
        key, entry = source.key or source.symbol or "", code.entry
        if found := list(entry.under(key)):
            return found
        hint = did_you_mean(key, entry.keys_like(key))
        where = f"{entry.place.path}:{entry.place.line}"
        raise SourceError("key", f"its entry at {where} has no {key}{hint}", is_absent=True)


def _items(data: Data, field: str, name: str) -> list[str]:
    """A list's values, a mapping's keys, or a lone value."""
    if data.kind == "mapping":
        return list(data.children)
    items = list(data.children.values()) if data.kind == "list" else [data]
    for item in items:
        require_literal(item, field, name)
    return [item.text for item in items]
