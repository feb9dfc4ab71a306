"""The values of a `conf.py`, read without executing it."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
lazy import ast

from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree

_SPHINX_NAMES = {"project", "extensions", "html_theme", "master_doc", "root_doc", "*"}
_CHANGING_METHODS = {"append", "extend", "insert", "remove", "pop", "update", "clear", "setdefault"}


class Conf(NamedTuple):
    """What is sure about the values of a `conf.py`."""

    path: str
    values: dict[str, Any]
    unknown: frozenset[str] = frozenset()
    """Names that are set to something computed. `*` stands for an import of everything."""
    words: frozenset[str] = frozenset()
    """Every string in the file: the best clue to a computed list of extensions."""

    functions: frozenset[str] = frozenset()

    def __hash__(self) -> int:
        return hash(self.path)  # the values may be lists

    def knows(self, *names: str) -> bool:
        """Whether none of these names is computed."""
        return all(
            name not in self.unknown and ("*" not in self.unknown or name in self.values)
            for name in names
        )

    def get(self, name: str, kind: type | tuple[type, ...], default: Any) -> Any:
        value = self.values.get(name)
        return value if isinstance(value, kind) else default

    def strings(self, name: str) -> tuple[str, ...]:
        return tuple(item for item in self.get(name, (list, tuple), ()) if isinstance(item, str))

    def has_extension(self, *names: str) -> bool:
        listed = self.strings("extensions") if self.knows("extensions") else self.words
        return any(name in listed for name in names)

    @property
    def names(self) -> frozenset[str]:
        return self.unknown.union(self.values)

    @property
    def is_for_sphinx(self) -> bool:
        return not self.names or not _SPHINX_NAMES.isdisjoint(self.names)


class StringLiteral(NamedTuple):
    """A string in a statement that sets a name, written plainly enough to be edited in place."""

    name: str
    text: str
    place: Place
    """Of the text, inside its quote."""
    quote: str
    steps: tuple[int | Literal["key", "value"], ...]
    """How it is reached from the name's value: by position, or as a dictionary's key or value."""


@query
def _module(tree: Tree, path: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(tree.read_bytes(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        place = Place(path, getattr(error, "lineno", None) or 1)
        message = f"cannot be read as Python: {getattr(error, 'msg', error)}"
        raise InputError(place.finding("setting-invalid", message)) from error


def read_conf(tree: Tree, path: str) -> Conf:
    """Raises InputError if the file is not Python."""
    module = _module(tree, path)
    values: dict[str, Any] = {}
    unknown: set[str] = set()
    for statement in module.body:
        try:
            name, value = _literal_effect(statement, values)
        except ValueError, TypeError, KeyError, RecursionError:
            unknown.update(_names_changed(statement))
            values.update(_literal_items(statement))
        else:
            values[name] = value
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                unknown.discard(name)
    if "exec" in unknown and "extensions" not in values:
        unknown.add("*")  # a file that lists its own extensions runs other code, as for a version
    constants = (node.value for node in ast.walk(module) if isinstance(node, ast.Constant))
    words = frozenset(word for word in constants if isinstance(word, str))
    functions = frozenset(node.name for node in module.body if isinstance(node, ast.FunctionDef))
    return Conf(path, values, frozenset(unknown), words, functions)


def _literal_effect(statement: ast.stmt, values: dict[str, Any]) -> tuple[str, Any]:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            return name, ast.literal_eval(value)
        case ast.AugAssign(ast.Name(name), ast.Add(), value) | ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "extend"), [value])
        ):
            return name, values[name] + ast.literal_eval(value)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])):
            return name, [*values[name], ast.literal_eval(value)]
    raise ValueError("not a literal")


def _literal_items(statement: ast.stmt) -> dict[str, list[Any]]:
    """What is sure of a list that is partly computed."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.List(items) | ast.BinOp(ast.List(items), ast.Add())):
            return {name: [item.value for item in items if isinstance(item, ast.Constant)]}
    return {}


def _names_changed(statement: ast.stmt) -> Iterator[str]:
    only_read: set[ast.AST] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(owner, "get") | ast.Compare(_, _, [owner]):
                only_read.add(owner)
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                yield name
            case ast.Attribute(ast.Attribute(_, "config") | ast.Name("config"), name, ast.Store()):
                yield name
            case ast.Attribute(ast.Name(name) | ast.Attribute(_, name), method):
                if method in _CHANGING_METHODS:
                    yield name
            case ast.ImportFrom(_, aliases):
                yield from (alias.asname or alias.name for alias in aliases)
            case ast.Call(ast.Name("globals")) if node not in only_read:
                yield "*"
            # In a function, or given a namespace, `exec` leaves the settings alone.
            case ast.Call(ast.Name("exec"), [_]) if not isinstance(statement, ast.FunctionDef):
                yield "exec"


def read_conf_or_nothing(tree: Tree, path: str) -> Conf:
    """Like `read_conf`, but a file that is not Python gives no values."""
    with contextlib.suppress(InputError):
        return read_conf(tree, path)
    return Conf(path, {})


def is_template(tree: Tree, fault: Finding) -> bool:
    """Whether a syntax error is a placeholder, as in a template for new projects."""
    with contextlib.suppress(InputError, IndexError):
        line = tree.read_bytes(fault.path).splitlines()[fault.line - 1]
        return b"{{" in line or b"{%" in line
    return False


def statement_line(tree: Tree, path: str, name: str) -> int | None:
    """The line that first sets a name."""
    return next((value.lineno for own, value in _assignments(tree, path) if own == name), None)


def string_literals(tree: Tree, path: str) -> list[StringLiteral]:
    """Every plain string that a statement puts into a name, in the order of the file."""
    found = []
    assignments = _assignments(tree, path)
    lines = tree.read_bytes(path).removeprefix(b"\xef\xbb\xbf").splitlines() if assignments else []
    for name, value in assignments:
        for node, steps in _strings(value, ()):
            line = lines[node.lineno - 1]
            written = line[node.col_offset : node.end_col_offset].decode(errors="replace")
            if written[1:-1] == node.value:
                column = len(line[: node.col_offset].decode(errors="replace")) + 2
                place = Place(path, node.lineno, column)
                found.append(StringLiteral(name, written[1:-1], place, written[0], steps))
    return found


def _assignments(tree: Tree, path: str) -> list[tuple[str, ast.expr]]:
    """Each value that is assigned or added to a name outside any function, with that name."""
    statements, found = list[ast.AST](), []
    with contextlib.suppress(InputError):
        statements += _module(tree, path).body if tree.kind(path) == "file" else []
    for statement in statements:
        match statement:
            case ast.Assign(targets, value):
                for target in targets:
                    match target:
                        case ast.Name(name):
                            found.append((name, value))
                        case ast.Subscript(ast.Name(name), key):
                            found.append((name, ast.copy_location(ast.Dict([key], [value]), key)))
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value) | ast.AugAssign(
                ast.Name(name), _, value
            ):
                found.append((name, value))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend" | "update"), [value])):
                found.append((name, value))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])):
                found.append((name, ast.copy_location(ast.List([value]), value)))
            case ast.If() | ast.Try() | ast.With():
                statements += ast.iter_child_nodes(statement)
    return sorted(found, key=lambda pair: pair[1].lineno)


def _strings(node: ast.expr | None, steps: Any) -> Iterator[tuple[ast.Constant, Any]]:
    match node:
        case ast.Constant(str()) if node.lineno == node.end_lineno:
            yield node, steps
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            for position, item in enumerate(items):
                yield from _strings(item, (*steps, position))
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                yield from _strings(key, (*steps, "key"))
                yield from _strings(value, (*steps, "value"))
        case ast.Call(ast.Name("dict"), _, keywords):
            for keyword in keywords:
                yield from _strings(keyword.value, (*steps, "value"))
        case ast.BinOp(
            ast.List() | ast.Name() as left, ast.Add(), ast.List() | ast.Name() as right
        ):
            yield from (*_strings(left, steps), *_strings(right, steps))
