"""Reads `statuses`, which relabels the built-in statuses or adds to them."""

from dataclasses import replace

from sphinx_dynamo.matrix.fields import FieldReader, entries, text_of
from sphinx_dynamo.matrix.model import BUILT_IN_STATUSES, StatusKind
from sphinx_dynamo.parsing.yaml.loader import Node, Table
from sphinx_dynamo.views.blocks import Status


def read_statuses(fields: FieldReader, table: Table) -> dict[str, StatusKind]:
    statuses = dict(BUILT_IN_STATUSES)
    for key, node in entries(table):
        name = key.casefold() if key.casefold() in BUILT_IN_STATUSES else str(key)
        statuses[name] = _status_kind(fields, name, node)
    return statuses


def _status_kind(fields: FieldReader, name: str, node: Node) -> StatusKind:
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
    return StatusKind(status, fields.markdown(details.text("meaning")) or meaning)
