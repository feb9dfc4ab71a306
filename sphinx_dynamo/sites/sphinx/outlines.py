"""The anchors and labels of a Sphinx site, as far as its sources show them."""

import re
from collections.abc import Iterator

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, NOTEBOOK, OBJECTS, OPAQUE, ORPHAN, Document
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.parsing.markup.slugs import docutils_id, heading_aliases
from sphinx_dynamo.sites.site import Anchors, Origin, Site
from sphinx_dynamo.sites.sphinx.sources import entry_words

_POSSIBLE_GLOB = re.compile(r"^[ \t]*+([\w./-]*+\*[\w./*-]*+)[ \t\r]*+$", re.M)


class Outlines:
    def __init__(self, site: Site, conf: Conf) -> None:
        self._site, self._conf = site, conf

    def of(self, page: str) -> Document:
        """The headings, ids, labels and traits of a page and all that it includes."""
        site = self._site

        def merge() -> Document:
            pieces = site.pieces(Origin(site.tree.real(page), page, site))
            whole = Document([], [], [], [], [], [] if pieces else [OPAQUE])
            for piece in pieces:
                part = site.library.outline(piece.file, piece.dialect)
                whole.headings.extend(
                    h for h in part.headings if piece.first <= h.line <= piece.last
                )
                whole.ids.extend(part.ids)
                whole.labels.extend(part.labels)
                whole.traits.extend(t for t in part.traits if t != ORPHAN or piece is pieces[0])
            return whole

        return site.once(f"outline:{page}", merge)

    def has_unseen_ids(self, page: str) -> bool:
        return not {OPAQUE, OBJECTS}.isdisjoint(self.of(page).traits)

    def anywhere(self, trait: str) -> bool:
        pages = self._site.pages()
        return self._site.once(
            f"any:{trait}", lambda: any(trait in self.of(p).traits for p in pages)
        )

    def anchors(self, page: str) -> Anchors:
        def collect() -> Anchors:
            outline, conf = self.of(page), self._conf
            headings = [(heading.text, docutils_id(heading.text)) for heading in outline.headings]
            ids = heading_aliases(headings)
            for name in outline.labels:
                ids[name] = ids[name.lower()] = docutils_id(name)
            if conf.has_extension("sphinx.ext.autosectionlabel"):
                ids = {title.lower(): heading_id for title, heading_id in headings} | ids
            ids.update({name: name for name in (*ids.values(), *outline.ids)})
            has_own_slugs = "myst_heading_slug_func" in conf.names
            return Anchors(ids, not (self.has_unseen_ids(page) or has_own_slugs), has_numbered=True)

        return self._site.once(f"anchors:{page}", collect)

    def labels(self) -> dict[str, tuple[str, str]]:
        """Each label's page and id."""

        def collect() -> dict[str, tuple[str, str]]:
            by_title = self._conf.has_extension("sphinx.ext.autosectionlabel")
            found = {}
            for page, name in self._site.pages().items():
                outline = self.of(page)
                names = [(label, label) for label in outline.labels]
                if by_title:
                    titles = [heading.text for heading in outline.headings]
                    names += [(prefix + t, t) for t in titles for prefix in ("", f"{name}:")]
                for label, text in names:
                    found[" ".join(label.lower().split())] = (page, docutils_id(text))
            return found

        return self._site.once("labels", collect)

    def generated_labels(self) -> set[str]:
        """The labels of the git-ignored pages that an earlier build has left on disk."""
        site = self._site

        def collect() -> set[str]:
            return {
                label.lower()
                for file in site.tree.files_on_disk(site.root)
                if file.endswith(".md") and not site.tree.is_listed(file)
                for label in site.library.outline(file, MYST).labels
            }

        return site.once("generated-labels", collect)

    def possible_entries(self) -> set[str]:
        """The words that unknown directives may turn into toctree entries."""
        return self._site.once(
            "possible-entries", lambda: entry_words({text for _, text in self._opaque_texts()})
        )

    def possible_globs(self) -> re.Pattern[str]:
        """The same for one with a `glob` option, as a pattern of paths without a suffix."""

        def collect() -> Iterator[str]:
            for page, text in self._opaque_texts():
                for glob in _POSSIBLE_GLOB.findall(text) if ":glob:" in text else ():
                    base = self._site.root if glob.startswith("/") else paths.parent(page)
                    yield paths.join(base, glob.lstrip("/"))

        return self._site.once("possible-globs", lambda: paths.glob_pattern((*collect(),), False))

    def _opaque_texts(self) -> Iterator[tuple[str, str]]:
        site = self._site
        for reading in site.readings():
            is_opaque = OPAQUE in self.of(reading.page).traits
            for file, dialect, *_ in site.pieces(reading) if is_opaque else ():
                if dialect != NOTEBOOK and not site.library.problems(file, dialect):
                    yield reading.page, site.text(file)
