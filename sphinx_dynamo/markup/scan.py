"""Scans one file in a given dialect."""

from __future__ import annotations

from sphinx_dynamo.markup.document import (
    DOCSTRINGS,
    GITHUB,
    HTML,
    MDX,
    MYST,
    NOTEBOOK,
    RST,
    Document,
)
from sphinx_dynamo.repository import paths

DIALECTS = {".md": GITHUB, ".markdown": GITHUB, ".mdx": MDX, ".rst": RST}
"""How files outside any site are read, by suffix."""


def dialect_of(path: str) -> str | None:
    return DIALECTS.get(paths.suffix(path))


def scan(text: str, path: str, dialect: str) -> Document:
    # Each scanner compiles its patterns on import, and most runs need one or none.
    from sphinx_dynamo.markup.collector import Collector

    out = Collector(text, path)
    if dialect == RST:
        from sphinx_dynamo.markup.rst import scan_rst

        scan_rst(out, out.data, 0)
    elif dialect == MYST:
        from sphinx_dynamo.markup.myst import MystScanner

        MystScanner(out).scan_file()
    elif dialect == DOCSTRINGS:
        from sphinx_dynamo.markup.docstrings import scan_docstrings

        scan_docstrings(out)
    elif dialect == HTML:
        from sphinx_dynamo.markup.html import scan_html

        scan_html(out, out.data, 0)
    elif dialect == NOTEBOOK:
        from sphinx_dynamo.markup.notebook import scan_notebook

        scan_notebook(out)
    elif dialect == MDX:
        from sphinx_dynamo.markup.mdx import MdxScanner

        MdxScanner(out).scan_file()
    else:
        from sphinx_dynamo.markup.markdown import MarkdownScanner

        MarkdownScanner(out).scan_file()
    return out.finish()
