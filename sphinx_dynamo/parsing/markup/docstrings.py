"""The labels and references in Python source that mean the same on any page that shows them."""

import re

from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector

_ROOTED_DOC = re.compile(rb"(?<![\w:+-]):doc:`(?:[^`<]{0,300}+<)?(/[^`<>\s]++)>?`")
_LINE_END = rb"""[ \t]*+(?=$|\\n|["'])"""
_LABELS = (
    re.compile(rb"\.\. ++_`?([^`:\n]{1,200}+)`?:" + _LINE_END, re.M),
    re.compile(rb":(?<=[ \t]:)(?:name|label): ++([\w.:/-]{1,200}+)" + _LINE_END, re.M),
    re.compile(rb"\((?<![^\s\"']\()([\w.:/-]{1,200}+)\)=" + _LINE_END, re.M),
)


def scan_docstrings(out: Collector) -> None:
    for match in _ROOTED_DOC.finditer(out.data) if b":doc:" in out.data else ():
        out.tentative_link(LinkKind.DOC, *match.span(1))
    for pattern in _LABELS:
        out.document.labels.extend(x.decode(errors="ignore") for x in pattern.findall(out.data))
