"""Tells whether a page's table pairs its rows with each other."""

from sphinx_dynamo.matrix.importing.page_cells import PageCell
from sphinx_dynamo.matrix.importing.page_statuses import read_status, unwrapped
from sphinx_dynamo.views.blocks import plain_text

_FEW_ROWS = 5
"""So small a table of features by engine may look like a triangle by chance."""


def pair_sources(
    tops: list[PageCell], labels: list[PageCell], cells: list[list[PageCell]]
) -> list[list[tuple[int, int]]] | None:
    """For each row, the row and column of the cell that states its pair with each earlier row.

    None unless the table is a triangle, or a square whose halves agree.
    """
    if len(labels) != len(tops) or len(labels) < 3:
        return None
    is_named_alike = True
    for top, label in zip(tops, labels, strict=True):
        if top.notes or unwrapped(top.content)[1] not in (None, unwrapped(label.content)[1]):
            return None
        is_named_alike &= plain_text(top.content).casefold() == plain_text(label.content).casefold()
    for i, row in enumerate(cells):
        if not _fits_a_diagonal(row[i], is_named_alike or len(cells) > _FEW_ROWS):
            return None
        for j in range(i):
            below, above = row[j], cells[j][i]
            if any(above) and (not is_named_alike or (any(below) and above != below)):
                return None
    return [[(j, i) if any(cells[j][i]) else (i, j) for j in range(i)] for i in range(len(cells))]


def _fits_a_diagonal(cell: PageCell, may_be_yes: bool) -> bool:
    if not any(cell):
        return True
    found = read_status(cell.content, {})
    if found is None or found.rest or cell.notes:
        return False
    return found.status == "n/a" or (found.status == "yes" and may_be_yes)
