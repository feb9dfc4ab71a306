"""The plain links in a Jupyter notebook's Markdown cells. Only a build knows the rest."""

import re

from sphinx_dynamo.model.document import OPAQUE, ORPHAN, LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector

_TOKEN = re.compile(
    rb""""cell_type":\s*+"(?P<cell>\w++)"|(?P<fence>```)"""
    rb"""|\{doc\}`(?:[^`<"]{0,300}+<)?(?P<doc>[^`<>"\\]{1,500}+)>?`|`[^`"]{1,500}+`"""
    rb"""|\]\((?P<link>[^\s()"\\]{1,500}+)"""
)


def scan_notebook(out: Collector) -> None:
    """The JSON is read as text, since a link must keep its place in the file."""
    out.trait(OPAQUE)
    if re.search(rb'"orphan":\s*+true', out.data):
        out.trait(ORPHAN)
    in_markdown = in_fence = False
    for token in _TOKEN.finditer(out.data):
        if token["cell"]:
            in_markdown, in_fence = token["cell"] == b"markdown", False
        elif token["fence"]:
            in_fence = not in_fence
        elif token.lastgroup and in_markdown and not in_fence:
            kind = LinkKind.DOC if token["doc"] else LinkKind.LINK
            out.tentative_link(kind, *token.span(token.lastgroup))
