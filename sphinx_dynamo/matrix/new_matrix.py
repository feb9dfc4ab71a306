"""Starts a matrix file from a table that a page already has."""

import re
from typing import NamedTuple

from sphinx_dynamo.matrix.importing.leftovers import missing_words
from sphinx_dynamo.matrix.importing.matrix_data import TableImport
from sphinx_dynamo.matrix.importing.page_cells import PageCells
from sphinx_dynamo.matrix.importing.page_statuses import read_legend
from sphinx_dynamo.matrix.importing.yaml_layout import matrix_text
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, InputError, UsageError
from sphinx_dynamo.parsing.tables.pages import generated_lines, table_at
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.workspace.tree import Tree


class ImportedTable(NamedTuple):
    text: str
    """The matrix file."""
    losses: list[str]
    """What the file lacks, each with its place in the page."""
    remarks: list[str]
    """What its author should look at."""
    is_rst: bool
    removals: list[Edit]
    """They take the table and its notes off the page. The first is the table's."""


def import_table(tree: Tree, file: str, page: str, line: int) -> ImportedTable:
    """Both paths are repository paths. Raises UsageError."""
    if paths.suffix(file) not in YAML_SUFFIXES:
        raise UsageError(f"{file}: a matrix file ends in .yaml or .yml")
    if paths.is_outside(tree.real(file)):
        raise UsageError(f"{file} lies outside the repository")
    try:
        return _import(tree, tree.real(file), tree.real(page), line)
    except InputError as error:
        raise UsageError(error.findings[0].message) from error


def _import(tree: Tree, file: str, page: str, line: int) -> ImportedTable:
    lines = re.split(r"\r\n?|\n", tree.read_text(page))
    table = table_at(tree, page, lines, line)
    if table.lines.start in generated_lines(lines):
        raise UsageError(f"the table at {page}:{line} is generated from a file already")
    cells, legend = PageCells(tree, page, lines, table, file), read_legend(lines, table)
    result = TableImport(table, cells, legend)
    text = matrix_text(result.data())
    numbers = sorted({*table.lines, *(n for note in cells.taken_notes() for n in note.lines)})
    shown = ((n + 1, table.markup.substituted(lines[n])) for n in numbers)
    losses = [
        f"{page}:{number}: could not place: {' '.join(words)}"
        for number, words in missing_words(shown, " ".join([text, *result.implied_words])).items()
    ]
    where = f"{page}:{table.lines.start + 1}"
    if table.label:
        losses.append(f"{where}: could not place the table's name, {table.label}")
    remarks = [
        f"{where}: the mark {mark} has no note, so it stays text" for mark in cells.stray_marks
    ]
    if unread := ", ".join(result.unread):
        remarks.append(f"{where}: these are no known status, so they are Unknown: {unread}")
    if legend:
        first = min(meaning.line for meaning in legend.values())
        remarks.append(
            f"{page}:{first}: the symbols were read by this legend; a matrix has its own"
        )
    removals = [
        Edit(page, span.start + 1, 1, "\n".join(lines[span.start : span.stop]), "")
        for span in _removed_lines(lines, table.lines, cells)
    ]
    return ImportedTable(text, losses, remarks, table.markup.is_rst, removals)


def _removed_lines(lines: list[str], table: range, cells: PageCells) -> list[range]:
    """The table, and its notes but for those that other parts of the page use."""
    _, below, introduction, shared = cells.page_notes
    notes = [note for note in cells.taken_notes() if note.label not in shared]
    if any(note.is_list_item and note not in notes for note in below):
        notes = [note for note in notes if not note.is_list_item]  # the rest would be renumbered
    spans = [note.lines for note in notes]
    if introduction is not None and below and all(note in notes for note in below):
        spans.append(range(introduction, introduction + 1))
    merged = [table]
    for span in sorted(spans, key=lambda span: (span.start < table.start, span.start)):
        last = merged[-1]
        if last.stop <= span.start and not "".join(lines[last.stop : span.start]).strip(" \t>"):
            merged[-1] = range(last.start, span.stop)
        else:
            merged.append(span)
    return merged
