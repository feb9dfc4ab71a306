"""Reads `rows_from`: the rows that the code has."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from sphinx_dynamo.matrix.fields import FieldReader, text_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.values.data import Data
from sphinx_dynamo.parsing.values.sources import (
    Source,
    SourceError,
    require_literal,
    select,
)
from sphinx_dynamo.parsing.yaml.loader import Node, Table
from sphinx_dynamo.workspace.tree import Tree

_NAMING_KEYS = ("id", "name", "0")
"""What names a mapping or a call in a list. `0` is the first argument."""


class CodeRow(NamedTuple):
    id: str
    place: Place
    entry: Data | None = None
    """What the code holds for the row. None for a file that a glob found."""


class CodeRows(NamedTuple):
    rows: dict[str, CodeRow]
    origin: str
    """Where they come from, for messages."""
    left_out: list[str]
    """The globs of `except`."""

    def should_have(self, row: str) -> bool:
        return not any(fnmatchcase(row, glob) for glob in self.left_out)


def read_code_rows(fields: FieldReader, root: Table) -> CodeRows | None:
    """None if the matrix has no `rows_from`, or after reporting its fault."""
    if not isinstance(table := root.get("rows_from"), Table):
        return None
    glob, file = table.text("glob"), table.text("from")
    source = fields.source(table, str(file or ""))
    try:
        if glob and source == Source(""):
            fields.add_path(glob, is_glob=True)
            origin = str(glob)
            found = list(_files(fields.tree, paths.join("", glob), glob.endswith("/")))
        elif file and not glob and any(source[1:]):
            fields.add_path(file)
            name = source.symbol or source.key or "the pattern"
            found, origin = list(_entries(fields.tree, source, name)), f"{name} in {source.path}"
        else:
            message = "rows_from takes glob, or from with one of symbol, key and pattern"
            raise SourceError("", message)
    except SourceError as error:
        fields.fault(table.text(error.field) or root.key("rows_from"), str(error))
        return None
    nodes: Sequence[Node | None] = table.sequence("except") or [table.get("except")]
    code = CodeRows({}, origin, [str(text) for text in map(text_of, nodes) if text])
    for row in filter(lambda row: code.should_have(row.id), found):
        first = code.rows.setdefault(row.id, row)
        if glob and first is not row:
            message = f"{first.place.path} and {row.place.path} would both be the row {row.id}"
            fields.fault(glob, message)
    if not code.rows and not root.table("rows"):
        fields.fault(root.key("rows_from"), f"{origin} gives no rows")
    return code


def _files(tree: Tree, glob: str, wants_folders: bool) -> Iterator[CodeRow]:
    """Each is named by the last part that the glob leaves open: a file's stem, or a folder."""
    found = tree.files_under(paths.fixed_folder(glob))
    if wants_folders:
        found = sorted({folder for file in found for folder in paths.ancestors(file) if folder})
    parts = glob.split("/")[::-1]
    from_end = next((n for n, part in enumerate(parts) if set(part) & set("*?[")), 0)
    for path in filter(paths.glob_pattern((glob,), below=False).fullmatch, found):
        name = path.split("/")[::-1][: from_end + 1][-1]
        is_folder = wants_folders or from_end > 0
        yield CodeRow(name if is_folder else paths.without_suffix(name), Place(path))


def _entries(tree: Tree, source: Source, name: str) -> Iterator[CodeRow]:
    field = "symbol" if source.symbol else "key"
    for data in select(tree, source):
        require_literal(data, field, name)
        if data.kind == "mapping":
            for key, entry in data.children.items():
                yield CodeRow(key, entry.key_place or entry.place, entry)
            continue
        for entry in data.children.values() if data.kind == "list" else filter(_has_text, [data]):
            names = (entry, *(entry.children[k] for k in _NAMING_KEYS if k in entry.children))
            if named := next(filter(_has_text, names), None):
                yield CodeRow(named.text, named.place, entry)
            else:
                require_literal(entry, field, name)
                where = f"{entry.place.path}:{entry.place.line}"
                raise SourceError(field, f"the item of {name} at {where} has no id or name")


def _has_text(data: Data) -> bool:
    return bool(data.text)
