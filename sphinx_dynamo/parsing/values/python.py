"""The values that a Python module assigns, read from its syntax tree. Nothing is imported."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.values.data import Data

type Scope = dict[str, Data]

_MAPPING_TYPES = ("dict", "OrderedDict", "frozendict", "MappingProxyType")
_LIST_TYPES = ("list", "tuple", "set", "frozenset")
_CHANGING_METHODS = frozenset(dir(list) + dir(dict) + dir(set)) - {
    *dir(tuple), *dir(frozenset), *dir(frozendict)
}  # fmt: skip


def parse_python(text: str, path: str) -> Data:
    """A mapping of the module's names. Raises SyntaxError or ValueError."""
    with warnings.catch_warnings(action="ignore"):  # the module's own bad escapes
        module = ast.parse(text, path)
    reader = _ModuleReader(text, path)
    return _mapping(Place(path), reader.scope(module.body, {}))


def _mapping(place: Place, children: Scope) -> Data:
    return Data("mapping", place, "", lambda: children)


def _list(place: Place, items: list[Data]) -> Data:
    return Data("list", place, "", lambda: {str(n): item for n, item in enumerate(items)})


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _changed_names(statement: ast.AST) -> Iterator[str]:
    """The names that a statement may bind, or whose list or dictionary it may change."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.Subscript(
                ast.Name(name), _, ast.Store() | ast.Del()
            ):
                yield name
            case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _CHANGING_METHODS:
                yield name


class _ModuleReader:
    """Follows plain statements in order. What any other statement changes becomes `computed`."""

    def __init__(self, text: str, path: str) -> None:
        self._lines, self._path = re.split(b"\r\n?|\n", text.encode()), path
        self._fields: dict[str, list[str]] = {}

    def scope(self, body: list[ast.stmt], outer: Scope) -> Scope:
        """The names that the body of a module or class assigns."""
        names, own = dict(outer), {}
        for statement in body:
            for name, data in list(self._assignments(statement, names)):
                names[name] = own[name] = replace(data, key_place=self._place(statement))
        return own

    def _assignments(self, statement: ast.stmt, names: Scope) -> Iterator[tuple[str, Data]]:
        place = self._place(statement)
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value:
                    yield name, self._data(value, names)
            case ast.ClassDef(name):
                yield name, self._class(statement, names)
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value) if name in names:
                yield name, _sum(names[name], self._pairs(place, [(key, value)], names))
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.BitOr(), value) if name in names:
                yield name, _sum(names[name], self._data(value, names))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [value], [])) if (
                name in names and method in ("append", "add", "extend", "update")
            ):
                more = self._data(value, names)
                is_one = method in ("append", "add")
                yield name, _sum(names[name], _list(place, [more]) if is_one else more)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                # A function such as `register` fills an empty registry; to one that the module
                # lists itself, it only adds what plug-ins bring.
                for name in _changed_names(statement):
                    if name in names and names[name].kind != "value" and not names[name].children:
                        yield name, Data("computed", place)
            case _:
                yield from ((name, Data("computed", place)) for name in _changed_names(statement))

    def _class(self, node: ast.ClassDef, names: Scope) -> Data:
        members, bases = self.scope(node.body, names), [_last_name(base) for base in node.bases]
        self._fields[node.name] = [
            *(field for base in bases for field in self._fields.get(base, ())),
            *(_last_name(x.target) for x in node.body if isinstance(x, ast.AnnAssign)),
        ]
        if any(base.endswith(("Enum", "Flag")) for base in bases):
            return self._enum(node, members, is_lower="StrEnum" in bases)
        inherited = {k: v for b in bases if b in names for k, v in names[b].children.items()}
        return replace(_mapping(self._place(node), inherited | members), text=node.name)

    def _enum(self, node: ast.ClassDef, members: Scope, is_lower: bool) -> Data:
        """A list of the members. Each is its string, or else its name."""
        listed = {}
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) if not name.startswith("_"):
                    member = members[name]
                    if not isinstance(getattr(value, "value", None), str):
                        text = name.lower() if is_lower else name
                        member = replace(member, kind="value", text=text)
                    listed[name] = member
        return Data("list", self._place(node), "", lambda: listed)

    def _data(self, node: ast.expr, names: Scope) -> Data:
        place = self._place(node)
        match node:
            case ast.Constant(value):
                return Data("value", place, self._constant(node, value))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self._items(place, items, names)
            case ast.Dict(keys, values):
                return self._pairs(place, list(zip(keys, values, strict=True)), names)
            case ast.Call():
                return self._call(node, names)
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _sum(self._data(left, names), self._data(right, names))
            case ast.BinOp(ast.Constant(int(left)), ast.Mult(), ast.Constant(int(right))):
                return Data("value", place, str(left * right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return Data("value", place, ast.unparse(node))
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Attribute(ast.Attribute() as member, "value"):
                return self._data(member, names)
            case ast.Attribute(ast.Name(owner), name) if owner in names:
                return names[owner].children.get(name, Data("computed", place))
            case ast.Attribute(owner, name) if _last_name(owner)[:1].isupper():
                return Data("value", place, name)  # a member of an imported enum
            case ast.Name() | ast.Attribute() if not _last_name(node).isupper():
                return Data("value", place, _last_name(node))  # a class or function
        return Data("computed", place)

    def _constant(self, node: ast.expr, value: object) -> str:
        if isinstance(value, float):
            return self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
        text = "" if value is None else " ".join(str(value).split())
        return text.lower() if isinstance(value, bool) else text

    def _items(self, place: Place, nodes: list[ast.expr], names: Scope) -> Data:
        items: list[Data] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self._data(node, names))
            elif (more := self._data(node.value, names)).kind == "list":
                items += more.children.values()
            else:
                return Data("computed", self._place(node))
        return _list(place, items)

    def _pairs(
        self, place: Place, pairs: Sequence[tuple[ast.expr | None, ast.expr]], names: Scope
    ) -> Data:
        children: Scope = {}
        for key, node in pairs:
            value, name = self._data(node, names), key and self._data(key, names)
            if name and name.text:
                children[name.text] = replace(value, key_place=self._place(key or node))
            elif name is None and value.kind == "mapping":  # **other
                children |= value.children
            else:
                return Data("computed", self._place(key or node))
        return _mapping(place, children)

    def _call(self, call: ast.Call, names: Scope) -> Data:
        """A collection, or else the call's arguments over its class's defaults."""
        place, callee = self._place(call), _last_name(call.func)
        keywords = [
            (ast.copy_location(ast.Constant(k.arg), k) if k.arg else None, k.value)
            for k in call.keywords
        ]
        named, listed = self._pairs(place, keywords, names), self._items(place, call.args, names)
        first = listed.children.get("0")
        if callee in _LIST_TYPES and listed.kind == "list":
            return first or listed
        if callee in _MAPPING_TYPES and listed.kind == "list":
            return _sum(_as_mapping(first), named) if first else named
        if not callee[:1].isupper() or "computed" in (named.kind, listed.kind):
            return Data("computed", place)
        defaults = names[callee].children if callee in names else {}
        by_field = dict(zip(self._fields.get(callee, ()), listed.children.values(), strict=False))
        return _mapping(place, defaults | listed.children | by_field | named.children)

    def _place(self, node: ast.expr | ast.stmt) -> Place:
        before = self._lines[node.lineno - 1][: node.col_offset].decode()
        return Place(self._path, node.lineno, len(before) + 1)


def _as_mapping(data: Data) -> Data:
    """What `dict` makes of a list of pairs."""
    if data.kind != "list":
        return data
    children = {}
    for pair in data.children.values():
        match list(pair.children.values()):
            case [key, value] if key.text:
                children[key.text] = replace(value, key_place=key.place)
            case _:
                return Data("computed", pair.place)
    return _mapping(data.place, children)


def _sum(first: Data, second: Data) -> Data:
    """Two lists joined, or two mappings merged."""
    if first.kind == second.kind == "list":
        return _list(first.place, [*first.children.values(), *second.children.values()])
    if first.kind == second.kind == "mapping":
        return _mapping(first.place, first.children | second.children)
    return first if first.kind == "computed" else Data("computed", second.place)
