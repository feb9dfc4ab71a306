"""Drops Sphinx's own warnings about faults that this extension reports, so each is told once."""

import logging
import os
import re
from urllib.parse import unquote

from sphinx.application import Sphinx

from sphinx_dynamo.extension.state import records
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import READ_KINDS, LinkKind

_ALWAYS = {"toc.not_included", "toc.duplicate_entry", "toc.circular"}
_OF_A_TARGET = {"toc.not_readable", "toc.excluded", "image.not_readable", "download.not_readable"}
_MISSING_INCLUDE = re.compile(
    r'Problems with "\w+" directive path|Directive "include": file not found'
    r"|Include file .* not found|\[Errno 2\]"
)
_FILE_KINDS = (LinkKind.TOCTREE, LinkKind.IMAGE, *READ_KINDS)


class EchoFilter(logging.Filter):
    def __init__(self, app: Sphinx) -> None:
        super().__init__()
        self._app = app
        self._names: set[str] = set()
        self._seen: set[str] = set()

    def install(self) -> None:
        # First in line, ahead of the filter that counts warnings for -W.
        for handler in logging.getLogger("sphinx").handlers:
            if handler.level >= logging.WARNING:
                handler.filters.insert(0, self)

    def filter(self, record: logging.LogRecord) -> bool:
        kind = f"{getattr(record, 'type', '')}.{getattr(record, 'subtype', '')}"
        if kind in _ALWAYS:
            return False
        if kind in _OF_A_TARGET or _MISSING_INCLUDE.search(str(record.msg)):
            return self._judged_names().isdisjoint(
                re.split(r"""['"/\\]|: |\n""", record.getMessage())
            )
        return not self._is_dangling_page(record)

    def _is_dangling_page(self, record: logging.LogRecord) -> bool:
        arguments = record.args if isinstance(record.args, tuple) else ()
        files = [self._app.srcdir / name for name in arguments if isinstance(name, str)]
        return len(files) == 1 and os.path.islink(files[0]) and not os.path.exists(files[0])

    def _judged_names(self) -> set[str]:
        pages = records(self._app.env)
        for docname in pages.keys() - self._seen:
            self._seen.add(docname)
            for _, link in pages[docname].links:
                if link.kind in _FILE_KINDS and not link.tentative:
                    name = paths.name(link.target)
                    self._names |= {name, unquote(name), paths.without_suffix(name)}
        return self._names
