"""The scanned files of a tree. Each file is scanned once, and again only when it changes."""

from typing import NamedTuple

from sphinx_dynamo.model.document import INCLUDE_KINDS, NOTEBOOK, OPAQUE, Document, Heading, Link
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.site_index import Excerpt
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree


class Outline(NamedTuple):
    """What other pages can see of a file. It has no positions, so editing prose leaves it equal."""

    headings: list[Heading]
    ids: list[str]
    labels: list[str]
    traits: list[str]
    includes: list[Link]


def document(tree: Tree, path: str, dialect: str) -> Document:
    """An unreadable file gives an empty, opaque document, and `scan_problems` says why."""
    return _scan(tree, path, dialect)[0]


def scan_problems(tree: Tree, path: str, dialect: str) -> tuple[Finding, ...]:
    return _scan(tree, path, dialect)[1]


@stored
def outline(tree: Tree, excerpt: Excerpt) -> Outline:
    whole, holds = document(tree, excerpt.file, excerpt.dialect), excerpt.holds
    return Outline(
        [Heading(h.level, h.text, 0, h.explicit_id) for h in whole.headings if holds(h.line)],
        whole.ids,
        whole.labels,
        whole.traits,
        [
            link._replace(line=0, column=0)
            for link in whole.links
            if link.kind in INCLUDE_KINDS and holds(link.line)
        ],
    )


@stored
def _scan(tree: Tree, path: str, dialect: str) -> tuple[Document, tuple[Finding, ...]]:
    try:
        return scan(tree.read_text(path), path, dialect), ()
    except InputError as error:
        # A notebook is large for its outputs, which is no fault of its links.
        problems = () if dialect == NOTEBOOK else error.findings
        return Document.empty()._replace(traits=[OPAQUE]), problems
