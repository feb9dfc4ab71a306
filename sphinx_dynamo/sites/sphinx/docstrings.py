"""What the docstrings that a site may show say about its pages. The code is never imported."""

import contextlib
from collections.abc import Iterator

from sphinx_dynamo.model.document import DOCSTRINGS
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.project import is_fixture
from sphinx_dynamo.sites.site import Site
from sphinx_dynamo.sites.sphinx.sources import entry_words

_AUTODOC = ("sphinx.ext.autodoc", "sphinx.ext.autosummary", "autoapi.extension", "numpydoc")


class Docstrings:
    def __init__(self, site: Site, conf: Conf) -> None:
        self._site, self._are_shown = site, conf.has_extension(*_AUTODOC)

    def files_with_links(self) -> list[str]:
        def find() -> list[str]:
            return [f for f in self._files() if self._site.library.document(f, DOCSTRINGS).links]

        return list(self._site.stored("docstrings", find)) if self._are_shown else []

    def possible_entries(self) -> set[str]:
        """The words that a `toctree` or `autosummary` in a docstring may list."""

        def texts() -> Iterator[str]:
            for file in self._files() if self._are_shown else ():
                with contextlib.suppress(InputError):
                    if "toctree:" in (text := self._site.tree.read_text(file)):
                        yield text

        def read() -> set[str]:
            return set(self._site.stored("docstring-entries", lambda: sorted(entry_words(texts()))))

        return self._site.once("docstring-entries", read)

    def _files(self) -> Iterator[str]:
        for file in self._site.tree.files_under(""):
            if file.endswith(".py") and not (
                is_fixture(file) or self._site.project.is_excluded(file)
            ):
                yield file
