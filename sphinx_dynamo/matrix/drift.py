"""The findings for rows that differ from the code, each with its fix."""

from sphinx_dynamo.matrix.code_rows import CodeRow, CodeRows
from sphinx_dynamo.matrix.fields import entries
from sphinx_dynamo.matrix.uses import DRIFT
from sphinx_dynamo.model.finding import Edit, Finding
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.editing import append_pair, clear, remove_lines, scalar
from sphinx_dynamo.parsing.yaml.loader import Table, Text

_UNKNOWN_ROW = "{default: unknown}"


def stale_row(rows: Table, key: Text, code: CodeRows, text: str) -> Finding:
    """For a row that the code lacks. Either fix is a guess, since the row may hold notes."""
    near = nearest(key, code.rows.keys() - rows.keys())
    hint = f"did you mean {near}?" if near else "remove the row, or name it under `except`"
    finding = key.place.finding(DRIFT, f"{code.origin} has no {key}; {hint}", key, near or "")
    if near:
        new = near if key.style else scalar(near)
        return finding._replace(unsafe_edits=(Edit(*key.content_place, str(key), new),))
    row = rows[key]
    if rows.is_flow or row.place < key.place:  # an alias stands where its anchor does
        return finding
    last = row.last_line if isinstance(row, Table) else key.place.line
    return finding._replace(unsafe_edits=(remove_lines(text, key.path, key.place.line, last),))


def unfilled_row(root: Table, row: CodeRow, lack: str) -> Finding:
    """For a row of the code whose cells nothing gives. Calling them unknown is always true."""
    rows, where = root.table("rows"), f"{row.place.path}:{row.place.line}"
    if row.id in rows:
        key = rows.key(row.id)
        message = f"{row.id} ({where}) has {lack}; state it, or give the row `default: unknown`"
        finding = key.place.finding(DRIFT, message, row.id)
        return finding._replace(edits=tuple(_add_default(rows, key)))
    entry = f"{scalar(row.id)}: {_UNKNOWN_ROW}"
    message = (
        f"the code has {row.id} ({where}), with {lack}; add `{entry}` to rows, then fill it in"
    )
    finding = root.key("rows_from").place.finding(DRIFT, message, row.id, entry)
    return finding._replace(edits=tuple(_add_row(root, entry)), end=None)


def _add_default(rows: Table, key: Text) -> list[Edit]:
    row = rows[key]
    if row.place < key.place or (isinstance(row, Table) and "default" in row):
        return []
    if isinstance(row, Table) and row.is_flow and row:
        return append_pair(row, "default", "unknown")
    if isinstance(row, Table) and row:  # at its start, since a new row may be added at its end
        own = [name.place for name, _ in entries(row) if name.place > key.place]
        return [Edit(*at, "", "default: unknown\n" + " " * (at.column - 1)) for at in own[:1]]
    return [clear(row)._replace(new=_UNKNOWN_ROW if row != "" else f" {_UNKNOWN_ROW}")]


def _add_row(root: Table, entry: str) -> list[Edit]:
    rows, indent = root.get("rows"), " " * (root.key("rows_from").place.column + 1)
    if isinstance(rows, Table) and rows:
        path, line, column = rows.place
        if rows.is_flow:
            return [Edit(path, line, column + 1, "", entry + ", ")]
        indent = " " * (rows.key(next(iter(rows))).place.column - 1)
        return [Edit(path, rows.last_line + 1, 1, "", f"{indent}{entry}\n")]
    if root.is_flow:
        return []
    # Several findings may share the first edit; it is made once.
    if rows is None:
        line = root.last_line + 1
        opening = Edit(root.path, line, 1, "", f"{indent[2:]}rows:\n")
    else:
        line, opening = rows.place.line + 1, clear(rows)
    return [opening, Edit(root.path, line, 1, "", f"{indent}{entry}\n")]
