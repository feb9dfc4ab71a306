"""The references in Python source that do not depend on which page shows the docstring."""

import re

from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector

_ROOTED_DOC = re.compile(rb"(?<![\w:+-]):doc:`(?:[^`<]{0,300}+<)?(/[^`<>\s]++)>?`")


def scan_docstrings(out: Collector) -> None:
    for match in _ROOTED_DOC.finditer(out.data):
        out.tentative_link(LinkKind.DOC, *match.span(1))
