"""Links into source files: line ranges, symbols, and identifiers in the link's text."""

import re
lazy import ast
lazy import warnings

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Origin

LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_IDENTIFIER = re.compile(r"(?:[A-Za-z_]\w*(?:\.|::))*([A-Za-z_]\w*)(\(\))?")
_CODE_SUFFIXES = frozenset((
    ".py", ".pyi", ".rs", ".go", ".c", ".h", ".cc", ".cpp", ".hpp", ".cu", ".cuh", ".java", ".kt",
    ".js", ".jsx", ".ts", ".tsx", ".rb", ".swift", ".cs",
))  # fmt: skip


def check_lines(
    project: Project, path: str, lines: re.Match[str], link: Link, origin: Origin
) -> Finding | None:
    def count() -> int | None:
        content = _content(project, path)
        return None if content is None else len(content.splitlines())

    total = project.cache.once(f"lines:{path}", count)
    first, last = int(lines[1]), int(lines[2] or lines[1])
    if total is None or (min(first, last) >= 1 and max(first, last) <= total):
        return None
    message = f"{path} has {total} line{'s' * (total != 1)}, so #{lines[0]} is not in it"
    return fault("source-lines", link, origin, message)


def symbol_lines(
    project: Project, path: str, symbol: str, link: Link, origin: Origin
) -> tuple[int, int] | Finding:
    """The first and last line of a Python definition, its decorators included."""
    symbols = project.cache.once(f"symbols:{path}", lambda: _symbols(project, path))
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
    match = _IDENTIFIER.fullmatch(link.text) if paths.suffix(path) in _CODE_SUFFIXES else None
    if match is None:
        return None
    name = match[1]
    is_code = match[2] or "_" in name or name != name.lower()
    names_the_file = name.lower().replace("_", "") in re.sub("[_-]", "", path.lower())
    if not is_code or names_the_file:
        return None
    content = project.cache.once(f"content:{path}", lambda: _content(project, path))
    if content is None or name.encode() in content:
        return None
    return fault(
        "source-name", link, origin, f"the text says {link.text}, but {path} has no {name}"
    )


def _content(project: Project, path: str) -> bytes | None:
    try:
        return project.tree.read_bytes(path)
    except InputError:
        return None


def _symbols(project: Project, path: str) -> dict[str, tuple[int, int]] | str:
    """Each dotted name with its lines, or why there are none."""
    if paths.suffix(path) not in (".py", ".pyi"):
        return "is not Python; link to lines, as in #L10-L20"
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(project.tree.read_bytes(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError, InputError) as error:
        return f"does not parse (line {getattr(error, 'lineno', 1)})"
    found: dict[str, tuple[int, int]] = {}
    pending: list[tuple[str, ast.AST]] = [("", node) for node in reversed(module.body)]
    while pending:
        scope, node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(part.lineno for part in (node, *node.decorator_list))
            found[scope + node.name] = (first, node.end_lineno or first)
            scope += node.name + "."
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in target.elts if isinstance(target, ast.Tuple) else [target]:
                    if isinstance(name, ast.Name):
                        found.setdefault(scope + name.id, (node.lineno, node.end_lineno or 0))
        children = [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr)]
        pending += [(scope, child) for child in reversed(children)]
    return found
