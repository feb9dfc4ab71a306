"""Scans one file in a given dialect."""

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import (
    DOCSTRINGS,
    GITHUB,
    HTML,
    MDX,
    MYST,
    NOTEBOOK,
    RST,
    Document,
)
lazy from sphinx_dynamo.parsing.markup.collector import Collector
lazy from sphinx_dynamo.parsing.markup.docstrings import scan_docstrings
lazy from sphinx_dynamo.parsing.markup.html import scan_html
lazy from sphinx_dynamo.parsing.markup.markdown import MarkdownScanner
lazy from sphinx_dynamo.parsing.markup.mdx import MdxScanner
lazy from sphinx_dynamo.parsing.markup.myst import MystScanner
lazy from sphinx_dynamo.parsing.markup.notebook import scan_notebook
lazy from sphinx_dynamo.parsing.markup.rst import scan_rst
lazy from sphinx_dynamo.parsing.markup.rst_names import match_names

DIALECTS = {".md": GITHUB, ".markdown": GITHUB, ".mdx": MDX, ".rst": RST}
"""How files outside any site are read, by suffix."""


def dialect_of(path: str) -> str | None:
    return DIALECTS.get(paths.suffix(path))


def scan(
    text: str, path: str, dialect: str, with_code: bool = False, url_roles: tuple[str, ...] = ()
) -> Document:
    """`Document.code` is filled only on request, since few files need it and it takes time."""
    out = Collector(text, path, with_code)
    out.url_roles = url_roles
    if dialect == RST:
        scan_rst(out, out.data, 0)
    elif dialect == MYST:
        MystScanner(out).scan_file()
    elif dialect == DOCSTRINGS:
        scan_docstrings(out)
    elif dialect == HTML:
        scan_html(out, out.data, 0)
    elif dialect == NOTEBOOK:
        scan_notebook(out)
    elif dialect == MDX:
        MdxScanner(out).scan_file()
    else:
        MarkdownScanner(out).scan_file()
    if out.rst_references or out.rst_targets:
        match_names(out)
    return out.finish(is_rst=dialect == RST)
