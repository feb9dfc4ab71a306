"""The lines of each definition in a Python file, read without running it."""

import ast
import warnings

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree


@query
def python_symbols(tree: Tree, path: str) -> dict[str, tuple[int, int]] | str:
    """Each dotted name with its lines, or why there are none."""
    if paths.suffix(path) not in (".py", ".pyi"):
        return "is not Python; link to lines, as in #L10-L20"
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(tree.read_bytes(path))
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
