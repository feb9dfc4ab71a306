"""Includes that take a part of a file which the file no longer has."""

import contextlib
import re
from collections.abc import Iterator, Mapping

from sphinx_dynamo.links.outcome import FILE, fault
from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.model.finding import ERROR, Finding, InputError
from sphinx_dynamo.model.spelling import count_of, did_you_mean
from sphinx_dynamo.rules.registry import declare, each_source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.python_symbols import python_symbols

MISSING = declare(
    "include-missing",
    ERROR,
    "An include of a part that the file does not have.",
    example="`:start-after: begin example`, after that comment was removed from the file.",
    fix="Name text, an object or lines that the file has.",
)
_MARKERS = ("start-after", "start-at", "end-before", "end-at")


@each_source
def missing_parts(docs: Docs, source: ResolvedSource) -> Iterator[Finding]:
    for link, origin, outcome in source.links:
        if link.options and outcome.kind == FILE and origin.page and not link.tentative:
            with contextlib.suppress(InputError):  # only a build can read other encodings
                if lack := _lack(docs.project.tree, outcome.path, link.options):
                    yield fault(MISSING, link, origin, f"{outcome.path} {lack}")


def _lack(tree: Tree, path: str, options: Mapping[str, str]) -> str | None:
    """What the file lacks, as the rest of a sentence."""
    if not any(map(options.get, (*_MARKERS, "pyobject", "lines"))):
        return None
    text = tree.read_text(path).replace("\r\n", "\n")
    for option in _MARKERS:
        if (marker := options.get(option)) and "\n" not in marker and marker not in text:
            return f"does not hold the text of {option}: {marker}"
    if name := options.get("pyobject"):
        symbols = python_symbols(tree, path)
        if not isinstance(symbols, str) and name not in symbols:
            return f"defines no {name}{did_you_mean(name, symbols)}"
    total = len(text.splitlines())
    if any(int(number) > total for number in re.findall(r"\d{1,9}", options.get("lines", ""))):
        return f"has {count_of(total, 'line')}, so it lacks some of {options['lines']}"
    return None
