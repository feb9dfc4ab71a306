"""Records the title of each heading on a page, and the slugs by which links may name it."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

from sphinx_dynamo.extension.state import current_record
from sphinx_dynamo.extension.translation import is_translated
from sphinx_dynamo.parsing.markup.slugs import heading_aliases


class ReadUntranslatedHeadings(SphinxTransform):
    """Links name a heading by the slug of its source text, in every language."""

    default_priority = 15  # Sphinx translates at 20

    def apply(self, **kwargs: Any) -> None:
        if is_translated(self.config):
            current_record(self.env).anchors.update(_heading_aliases(self.document))


class ReadHeadings(SphinxTransform):
    default_priority = 745  # before smart quotes alter the text that slugs are made from

    def apply(self, **kwargs: Any) -> None:
        record = current_record(self.env)
        record.anchors = _heading_aliases(self.document) | record.anchors
        for text, ids in _headings(self.document):
            record.titles.update(dict.fromkeys(ids, text))


def _headings(document: nodes.document) -> Iterator[tuple[str, list[str]]]:
    """The text and the ids of each section and rubric."""
    for node in {id(node): node for node in document.ids.values()}.values():
        if isinstance(node, nodes.section | nodes.rubric) and node.children and node["ids"]:
            yield _plain_text(node if isinstance(node, nodes.rubric) else node[0]), node["ids"]


def _heading_aliases(document: nodes.document) -> dict[str, str]:
    return heading_aliases([(text, ids[0]) for text, ids in _headings(document)])


def _plain_text(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    return "" if isinstance(node, nodes.raw) else "".join(map(_plain_text, node.children))
