"""Drops Sphinx's own warnings about faults that this extension reports, so each is told once."""

import logging
import os
import re
from pathlib import PurePath
from urllib.parse import unquote

from sphinx.application import Sphinx

from sphinx_dynamo.extension import sphinx_internals
from sphinx_dynamo.extension.state import records
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import READ_KINDS, LinkKind

_NAVIGATION_WARNINGS = ("toc.not_included", "toc.duplicate_entry", "toc.circular", "toc.empty_glob")
_LINK_KINDS_BY_WARNING = frozendict(
    {
        "toc.not_readable": (LinkKind.TOCTREE,),
        "toc.excluded": (LinkKind.TOCTREE,),
        "image.not_readable": (LinkKind.IMAGE,),
        "download.not_readable": (LinkKind.FILE,),
        "docutils": READ_KINDS,
    }
)
_MISSING_FILE = re.compile(
    r'Problems with "[\w-]+" directive path|Directive "include": file not found'
    r"|Include file .* not found"
)


class DuplicateWarningFilter(logging.Filter):
    def __init__(self, app: Sphinx) -> None:
        super().__init__()
        self._app = app
        self._links: set[tuple[str, str, str]] = set()
        """For each link that we judge: its kind, its file's stem and its target's name."""
        self._indexed_pages: set[str] = set()

    def install(self) -> None:
        sphinx_internals.filter_warnings_first(self)

    def filter(self, record: logging.LogRecord) -> bool:
        return not (sphinx_internals.is_logged_by_sphinx(record) and self._is_duplicate(record))

    def _is_duplicate(self, record: logging.LogRecord) -> bool:
        warning = sphinx_internals.warning_type(record)
        if warning in _NAVIGATION_WARNINGS:
            return True
        if warning not in _LINK_KINDS_BY_WARNING:
            return self._is_about_dangling_symlink(record)
        if warning == "docutils" and not _MISSING_FILE.search(record.getMessage()):
            return False
        self._index_new_pages()
        location = re.sub(r":(docstring of .*|\d*)$", "", sphinx_internals.warning_location(record))
        file = PurePath(location)
        return any(
            (kind, stem, word) in self._links
            for kind in _LINK_KINDS_BY_WARNING[warning]
            for stem in (file.stem, file.name)  # a document name has no suffix
            for word in re.split(r"""['"/\\]|: |\n""", record.getMessage())
        )

    def _is_about_dangling_symlink(self, record: logging.LogRecord) -> bool:
        arguments = record.args if isinstance(record.args, tuple) else ()
        files = [self._app.srcdir / name for name in arguments if isinstance(name, str)]
        return len(files) == 1 and os.path.islink(files[0]) and not os.path.exists(files[0])

    def _index_new_pages(self) -> None:
        pages = records(self._app.env)
        for docname in pages.keys() - self._indexed_pages:
            self._indexed_pages.add(docname)
            for file, link in pages[docname].links:
                name = paths.name(link.target)
                self._links.update(
                    (link.kind, stem, spelling)
                    for stem in (PurePath(file).stem, paths.name(docname))
                    for spelling in (name, unquote(name), paths.without_suffix(name))
                    if not link.tentative
                )
