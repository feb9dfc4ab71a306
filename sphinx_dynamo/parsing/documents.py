"""The scanned files of a project, cached."""

from typing import Any

from sphinx_dynamo.model.document import INCLUDE_KINDS, NOTEBOOK, OPAQUE, Document
from sphinx_dynamo.model.finding import Finding, InputError, restore_findings
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.workspace.cache import Cache, digest
from sphinx_dynamo.workspace.tree import Tree


class Library:
    def __init__(self, tree: Tree, cache: Cache) -> None:
        self._tree, self._cache = tree, cache
        cache.define("outline", self._outline_digest)

    def document(self, path: str, dialect: str) -> Document:
        """An unreadable file gives an empty, opaque document, and `problems` says why."""
        return self._scanned(path, dialect)[0]

    def problems(self, path: str, dialect: str) -> list[Finding]:
        return self._scanned(path, dialect)[1]

    def outline(self, path: str, dialect: str) -> Document:
        """The document, for a caller that uses only its anchors, traits and includes, and no
        positions. Editing prose then leaves that caller's cached result standing."""
        self._cache.depend("outline", f"{dialect}:{path}")
        return self._cache.unnoted(lambda: self.document(path, dialect))

    def _scanned(self, path: str, dialect: str) -> tuple[Document, list[Finding]]:
        def restore() -> tuple[Document, list[Finding]]:
            document, problems = self._stored_scan(path, dialect)
            return Document.restore(document), restore_findings(problems)

        return self._cache.once(f"document:{dialect}:{path}", restore)

    def _stored_scan(self, path: str, dialect: str) -> Any:
        def read() -> tuple[Document, tuple[Finding, ...]]:
            try:
                return scan(self._tree.read_text(path), path, dialect), ()
            except InputError as error:
                # A notebook is large for its outputs, and is only read for what moves mend.
                problems = () if dialect == NOTEBOOK else error.findings
                return Document([], [], [], [], [], [OPAQUE]), problems

        return self._cache.stored(f"scan:{dialect}:{path}", read, isolated=True)

    def _outline_digest(self, key: str) -> Any:
        dialect, _, path = key.partition(":")

        def summarise() -> str:
            page = Document.restore(self._stored_scan(path, dialect)[0])
            includes = [
                (x.kind, x.target, x.options) for x in page.links if x.kind in INCLUDE_KINDS
            ]
            titles = [(h.level, h.text, h.explicit_id) for h in page.headings]
            return digest(ascii((includes, titles, page.ids, page.labels, page.traits)))

        return self._cache.stored(f"outline-digest:{key}", summarise, isolated=True)
