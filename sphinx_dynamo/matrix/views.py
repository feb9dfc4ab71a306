"""What each use of a matrix shows."""

from sphinx_dynamo.matrix.grid_view import grid_view, sentences, status_of, wording
from sphinx_dynamo.matrix.model import Matrix
from sphinx_dynamo.matrix.reader import read_matrix
from sphinx_dynamo.matrix.selection import select, unknown
from sphinx_dynamo.matrix.uses import fault, require_file
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Grid, Inline


def matrix_of(project: Project, use: Use) -> Matrix:
    """Faulty cells read as unknown. Raises InputError if there is nothing to show."""
    reading = read_matrix(project, require_file(project, use))
    if reading.matrix is None:
        raise InputError(*reading.findings)
    return reading.matrix


def table_view(project: Project, use: Use) -> Grid:
    matrix = matrix_of(project, use)
    return grid_view(matrix, select(matrix, use, use.options))


def cell_view(project: Project, use: Use) -> Inline:
    """One cell for a sentence. Its notes, and those of its row and column, qualify the claim."""
    if use.argument.count(":") < 2 or use.options:
        raise fault(use, "name a cell as FILE:ROW:COLUMN, with no options", use.argument)
    matrix = matrix_of(project, use)
    row, column = _named_cell(matrix, use)
    cell = matrix.cells[row, column]
    content = cell.content(status_of(matrix, cell))
    if not content:
        raise fault(use, "this cell is empty", use.argument)
    written = (*cell.notes, *matrix.rows[row].notes, *matrix.columns[column].notes)
    notes = {wording(note): note for note in written}.values()
    return (*content, " (", *sentences(notes), ")") if notes else content


def _named_cell(matrix: Matrix, use: Use) -> tuple[str, str]:
    parts = use.argument.split(":")[1:]
    # An id may itself hold a colon.
    pairs = [(":".join(parts[:cut]), ":".join(parts[cut:])) for cut in range(1, len(parts))]
    row, column = next((pair for pair in pairs if pair in matrix.cells), pairs[0])
    if (row, column) in matrix.cells:
        return row, column
    faults = [
        unknown(use, kind, name, known)
        for kind, name, known in (("row", row, matrix.rows), ("column", column, matrix.columns))
        if name not in known
    ]
    if faults:
        raise InputError(*faults)
    raise fault(use, f"{row} cannot be paired with itself", use.argument)
