"""Reads one cell of a matrix file."""

from collections.abc import Collection

from sphinx_dynamo.matrix.fields import FieldReader, text_of
from sphinx_dynamo.matrix.model import Cell
from sphinx_dynamo.matrix.status_words import status_meant_by
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.values.sources import SELECTORS, SourceError, read_values
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text
from sphinx_dynamo.views.blocks import Inline, joined

UNKNOWN = Cell("unknown")
"""Stands in for a faulty cell, so that the page claims nothing."""


class CellReader:
    def __init__(self, fields: FieldReader, statuses: Collection[str]):
        self._fields = fields
        self._statuses = {name.casefold(): name for name in statuses}

    def status_cell(self, key: Text, node: Node, default: Cell | None) -> Cell:
        if isinstance(node, Items):
            message = f"{key} holds one status; a list needs a column with `type: text`"
            self._fields.fault(key, message)
            return UNKNOWN
        if isinstance(node, Text):
            if node.is_null:
                self._fields.fault(key, f"{key} is empty; give it a status")
            return UNKNOWN if node.is_null else Cell(self._status(node))
        cell = self._details(node)
        if status := node.text("status"):
            return cell._replace(status=self._status(status))
        if default is not None and "status" not in node:
            return default._replace(**{name: own for name, own in cell._asdict().items() if own})
        if not _has_misshapen_status(node):
            hint = ", or its column `type: text`" if "from" in node or "text" in node else ""
            self._fields.fault(key, f"{key} needs a status{hint}")
        return cell._replace(status=UNKNOWN.status)

    def text_cell(self, node: Node) -> Cell:
        if isinstance(node, Text):
            return Cell(text=() if node.is_null or not node else (" ".join(node.split()),))
        if isinstance(node, Items):
            items = [self.text_cell(item) for item in node if not isinstance(item, Items)]
            notes = tuple(note for item in items for note in item.notes)
            return Cell(text=joined((item.content(()) for item in items), ", "), notes=notes)
        status = node.text("status")
        return self._details(node)._replace(status=self._status(status) if status else None)

    def status_meant_by(self, text: str) -> str | None:
        """By its id, or by a usual word such as `true`."""
        return self._statuses.get(text.casefold()) or status_meant_by(text)

    def _status(self, name: Text) -> str | None:
        if known := self._statuses.get(name.casefold()):
            return known
        names = list(self._statuses.values())
        near = status_meant_by(name) or nearest(name, names)
        if near:
            hint = f"did you mean {near}?"
        elif any(character.isdigit() for character in name):
            hint = "for plain values, give the column `type: text`"
        else:
            hint = f"the statuses are {', '.join(names)}"
        self._fields.fault(name, f"unknown status {name}; {hint}", near)
        return UNKNOWN.status

    def _details(self, table: Table) -> Cell:
        fields = self._fields
        text = fields.markdown(table.text("text"))
        if file := table.text("from"):
            if text:
                fields.fault(table.key("text"), "a cell takes text or from, not both")
            text = self._fetched(table, file)
        else:
            for selector in filter(table.text, SELECTORS):
                fields.fault(table.key(selector), f"{selector} needs from, the file to read")
        since = str(table.text("since") or "")
        return Cell(None, text, fields.notes(table), fields.link(table), since)

    def _fetched(self, table: Table, file: Text) -> Inline:
        self._fields.add_path(file)
        try:
            values = read_values(self._fields.tree, self._fields.source(table, str(file)))
            return (", ".join(value.text for value in values),)
        except SourceError as error:
            self._fields.fault(text_of(table.get(error.field)) or file, str(error))
            return ("?",)


def _has_misshapen_status(table: Table) -> bool:
    """Whether the file's format has reported it already: as a list, say, or under `staus`."""
    if "status" in table:
        return not isinstance(table["status"], Text)
    return nearest("status", list(table)) is not None
