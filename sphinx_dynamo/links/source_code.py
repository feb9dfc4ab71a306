"""Links into source files: line ranges, symbols, and identifiers in the link's text."""

import re

from sphinx_dynamo.links.former_targets import once_held
from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.model.spelling import count_of, did_you_mean
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query, stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.python_symbols import python_symbols

LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_IDENTIFIER = re.compile(r"(?:[A-Za-z_]\w*(?:\.|::))*([A-Za-z_]\w*)(\(\))?", re.A)
_CODE_SUFFIXES = frozenset((
    ".py", ".pyi", ".rs", ".go", ".c", ".h", ".cc", ".cpp", ".hpp", ".cu", ".cuh", ".java", ".kt",
    ".js", ".jsx", ".ts", ".tsx", ".rb", ".swift", ".cs",
))  # fmt: skip


def check_lines(
    project: Project, path: str, lines: re.Match[str], link: Link, origin: Origin
) -> Finding | None:
    """The finding for a line range that is not in the file."""
    total = _line_count(project.tree, path)
    first, last = int(lines[1]), int(lines[2] or lines[1])
    if total is None or (min(first, last) >= 1 and max(first, last) <= total):
        return None
    message = f"{path} has {count_of(total, 'line')}, so #{lines[0]} is not in it"
    return fault("source-lines", link, origin, message)


def symbol_lines(
    project: Project, path: str, symbol: str, link: Link, origin: Origin
) -> tuple[int, int] | Finding:
    """The first and last line of a Python definition, its decorators included."""
    symbols = python_symbols(project.tree, path)
    if isinstance(symbols, str):
        return fault("source-symbol", link, origin, f"cannot look for {symbol}: {path} {symbols}")
    if symbol in symbols:
        return symbols[symbol]
    inner = [name for name in symbols if name.endswith("." + symbol.rpartition(".")[2])]
    if len(inner) == 1:
        fix = link.target.rpartition("#")[0] + "#" + inner[0]
        message = f"{path} defines no {symbol}, but it has {inner[0]}"
        return fault("source-symbol", link, origin, message, fix)
    message = f"{path} defines no {symbol}{did_you_mean(symbol, symbols)}"
    return fault("source-symbol", link, origin, message)


def check_name(project: Project, path: str, link: Link, origin: Origin) -> Finding | None:
    """The finding for link text that is an identifier which the linked file lacks."""
    text = link.text.strip("`")
    match = _IDENTIFIER.fullmatch(text) if paths.suffix(path) in _CODE_SUFFIXES else None
    if match is None:
        return None
    name = match[1]
    is_code = match[2] or "_" in name or name != name.lower()
    names_the_file = name.lower().replace("_", "") in re.sub("[_-]", "", path.lower())
    if not is_code or names_the_file:
        return None
    content = _content(project.tree, path)
    if content is None or name.encode() in content:
        return None
    if text == link.text and not match[2] and not once_held(project.disk, path, name):
        return None  # a plain `resnet_50` may be only a title
    return fault("source-name", link, origin, f"the text says {text}, but {path} has no {name}")


@stored
def _line_count(tree: Tree, path: str) -> int | None:
    content = _content(tree, path)
    return None if content is None else len(content.splitlines())


@query
def _content(tree: Tree, path: str) -> bytes | None:
    try:
        return tree.read_bytes(path)
    except InputError:
        return None
