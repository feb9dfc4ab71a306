"""The options of a table: which rows and columns it shows, and how."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sphinx_dynamo.matrix.model import Axis, Matrix
from sphinx_dynamo.matrix.uses import RULE
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.views.blocks import plain_text

FOOTNOTES, COLUMN, NONE = "footnotes", "column", "none"
OPTIONS = ("rows", "columns", "transpose", "notes", "caption")

_NAMED_IN_A_MESSAGE = 8
_NOTE_STYLES = {FOOTNOTES: FOOTNOTES, COLUMN: COLUMN, NONE: NONE, "": COLUMN}
_FLAGS = {"": True, "true": True, "yes": True, "false": False, "no": False}


class Selection(NamedTuple):
    rows: list[Axis]
    columns: list[Axis]
    transpose: bool
    notes: str
    caption: str


def listed(names: Collection[str]) -> str:
    """The first few names, for a message."""
    more = len(names) - _NAMED_IN_A_MESSAGE
    shown = ", ".join(name for name, _ in zip(names, range(_NAMED_IN_A_MESSAGE), strict=False))
    return shown + (f" and {more} more" if more > 0 else "")


def unknown(use: Use, kind: str, name: str, known: Collection[str]) -> Finding:
    near = nearest(name, known)
    hint = f"did you mean {near}?" if near else f"the choices are {listed(known)}"
    return use.place.finding(RULE, f"unknown {kind} {name}; {hint}", name)


def select(matrix: Matrix, use: Use, options: Mapping[str, str]) -> Selection:
    """Raises InputError with every fault of the options."""
    faults = [unknown(use, "option", name, OPTIONS) for name in options if name not in OPTIONS]
    transpose = options.get("transpose", "no").lower()
    if transpose not in _FLAGS:
        faults.append(use.place.finding(RULE, "transpose takes no value", transpose))
    notes = options.get("notes", FOOTNOTES).lower()
    if notes not in _NOTE_STYLES:
        faults.append(unknown(use, "style of notes", notes, (FOOTNOTES, COLUMN, NONE)))
    rows = _chosen(matrix.rows, options.get("rows"), use, "row", faults)
    columns = _chosen(matrix.columns, options.get("columns"), use, "column", faults)
    if faults:
        raise InputError(*faults)
    caption = options.get("caption", matrix.title)
    return Selection(rows, columns, _FLAGS[transpose], _NOTE_STYLES[notes], caption)


def _chosen(
    axes: dict[str, Axis], names: str | None, use: Use, kind: str, faults: list[Finding]
) -> list[Axis]:
    """Names are ids or groups, set apart by commas or, where that is clear, by blanks."""
    if names is None:
        return list(axes.values())
    known: dict[str, list[Axis]] = {}
    for axis in axes.values():
        if axis.group:
            known.setdefault(plain_text(axis.group), []).append(axis)
    known |= {axis.id: [axis] for axis in axes.values()}
    wanted: list[str] = []
    for part in [names] if names in known else names.strip("[]").split(","):  # or a YAML list
        name = " ".join(part.split())
        is_several = name not in known and (not name or any(w in known for w in name.split()))
        wanted += name.split() if is_several else [name]
    faults += [unknown(use, kind, name, known) for name in wanted if name not in known]
    if not wanted:
        faults.append(use.place.finding(RULE, f"{kind}s names no {kind}", f"{kind}s"))
    return list({axis.id: axis for name in wanted for axis in known.get(name, ())}.values())
