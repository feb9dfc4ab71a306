"""The values of a `conf.py`, read without executing it."""

import ast
import contextlib
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.settings import CONF_PREFIX, Settings, overlay
from sphinx_dynamo.workspace.tree import Tree

_SPHINX_NAMES = {"project", "extensions", "html_theme", "master_doc", "root_doc", "*"}
_CHANGING_METHODS = {"append", "extend", "insert", "remove", "pop", "update", "clear", "setdefault"}


class Conf(NamedTuple):
    path: str
    values: dict[str, Any]
    unknown: frozenset[str] = frozenset()
    """Names that are set to something computed. `*` stands for an import of everything."""
    words: frozenset[str] = frozenset()
    """Every string in the file: the best clue to a computed list of extensions."""

    def knows(self, *names: str) -> bool:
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


def read_conf(tree: Tree, path: str) -> Conf:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(tree.read_bytes(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        place = Place(path, getattr(error, "lineno", None) or 1)
        message = f"cannot be read as Python: {getattr(error, 'msg', error)}"
        raise InputError(place.finding("setting-invalid", message)) from error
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
    constants = (node.value for node in ast.walk(module) if isinstance(node, ast.Constant))
    words = frozenset(word for word in constants if isinstance(word, str))
    return Conf(path, values, frozenset(unknown), words)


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
            case ast.Call(ast.Name("exec" | "globals")) if node not in only_read:
                yield "*"


def with_conf(settings: Settings, conf: Conf, tree: Tree) -> tuple[Settings, list[Finding]]:
    """`settings` with the literal `dynamo_*` values, and the faults of those."""
    values = {
        name.removeprefix(CONF_PREFIX): value
        for name, value in conf.values.items()
        if name.startswith(CONF_PREFIX) and conf.knows(name) and value is not None
    }
    return overlay(settings, values, tree, conf.path, CONF_PREFIX)


def read_conf_or_nothing(tree: Tree, path: str) -> Conf:
    """For a past commit, whose faults are nobody's concern now."""
    with contextlib.suppress(InputError):
        return read_conf(tree, path)
    return Conf(path, {})
