"""Explains the faults that a comma inside `{ }` causes."""

from collections.abc import Iterator

from sphinx_dynamo.matrix.fields import entries
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.parsing.yaml.loader import Node, Table


def with_comma_hints(root: Table, findings: list[Finding]) -> Iterator[Finding]:
    """In `{note: a, b}`, YAML ends the note at the comma and takes `b` for a key."""
    cut = set(_keys_without_a_colon(root)) if findings else set()
    for finding in findings:
        if Place(*finding[1:4]) in cut and finding.message.startswith("unknown"):
            fault = finding.message.partition(";")[0]
            message = f"{fault}; inside {{ }}, put text that holds a comma in quotes"
            finding = finding._replace(message=message, fix=None)
        yield finding


def _keys_without_a_colon(node: Node) -> Iterator[Place]:
    for key, value in entries(node) if isinstance(node, Table) else ():
        if value == "" and value.place == key.end_place:
            yield key.place
        yield from _keys_without_a_colon(value)
