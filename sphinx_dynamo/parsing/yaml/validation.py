"""Holds a YAML node to a pydantic model, and reports every fault at its place in the file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Annotated, Any, NamedTuple, get_args, get_origin

lazy from pydantic import BaseModel, ValidationError
lazy from pydantic_core import ErrorDetails

from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text, plain
from sphinx_dynamo.workspace.tree import Tree

PROSE = object()
Prose = Annotated[str, PROSE]
"""A field of sentences, where ` #12` is more likely lost text than a comment."""

NEAR_MISS = 75
"""How alike, in percent, an unknown name must be to a known one to count as a typo."""

_CUTTING_COMMENT = re.compile(r"[ \t]+(#(?!#|TODO|FIXME|NOTE)\S.*)")
_SHAPES = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "list": "a list",
    "tuple": "a list",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
}
_SHAPE_ERROR = re.compile(rf"({'|'.join(_SHAPES)})_(?:type|parsing|number|from_float)")


def validate[M: "BaseModel"](
    tree: Tree, node: Node, model: type[M], rule: str, problems: list[Finding]
) -> M | None:
    """The node as a model, or None. Errors (under `rule`) and `yaml-suspect` go to `problems`.

    A key without a value counts as absent. A validator's ValueError continues the sentence
    that starts with the field's name, as in "must be a range".
    """
    reader = _Reader(tree, rule, problems)
    try:
        return model.model_validate(reader.data(node, _shape(model)))
    except ValidationError as error:
        problems += _findings(node, error.errors(include_url=False), rule, reader.misspelt)
        return None


def node_at(root: Node, *steps: str | int) -> Node:
    """The node that keys and indexes lead to, or the nearest one above it that exists."""
    return _follow(root, steps)[0]


class _Shape(NamedTuple):
    """What a type annotation expects of a node."""

    model: type[BaseModel] | None = None
    item: _Shape | None = None
    value: _Shape | None = None
    is_prose: bool = False


def _shape(annotation: Any, metadata: Sequence[Any] = ()) -> _Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0], arguments[1:])
    if origin is None:
        model = annotation if hasattr(annotation, "model_fields") else None
        return _Shape(model, is_prose=any(mark is PROSE for mark in metadata))
    if origin in (list, tuple, Sequence):
        return _Shape(item=_shape(arguments[0]))
    if origin in (dict, Mapping):
        return _Shape(value=_shape(arguments[1]))
    alternatives = zip(*map(_shape, arguments), strict=True)
    parts: list[Any] = [next(filter(None, choices), None) for choices in alternatives]
    return _Shape(*parts)


@cache
def _fields(model: type[BaseModel]) -> dict[str, tuple[_Shape, bool]]:
    """The shape under each key, and whether the key is required."""
    return {
        field.alias or name: (_shape(field.annotation, field.metadata), field.is_required())
        for name, field in model.model_fields.items()
    }


class _Reader:
    """Turns nodes into plain data, noting what is legal but probably not meant."""

    def __init__(self, tree: Tree, rule: str, problems: list[Finding]) -> None:
        self._tree, self._rule, self._problems = tree, rule, problems
        self._path = ""
        self.misspelt: set[tuple[int, str]] = set()
        """The faults already reported, as a table's identity and a key."""

    def data(self, node: Node, shape: _Shape) -> Any:
        if isinstance(node, Text):
            if shape.is_prose and not node.style:
                self._note_cut(node)
            return None if node.is_null else str(node)
        if isinstance(node, Items):
            if shape.item:
                return [self.data(item, shape.item) for item in node]
        elif shape.model:
            return self._record(node, shape.model)
        elif shape.value:
            return {str(key): self.data(value, shape.value) for key, value in node.items()}
        return plain(node)

    def _record(self, table: Table, model: type[BaseModel]) -> dict[str, Any]:
        fields, record = _fields(model), {}
        for key, node in table.items():
            if key not in fields and isinstance(key, Text):
                self._note_unknown(table, key, model)
            value = self.data(node, fields[key][0]) if key in fields else plain(node)
            if value is not None:
                record[str(key)] = value
        return record

    def _note_unknown(self, table: Table, key: Text, model: type[BaseModel]) -> None:
        fields = _fields(model)
        is_closed = model.model_config.get("extra") == "forbid"
        near = nearest(key, [name for name in fields if name not in table], NEAR_MISS)
        if near:
            is_error = is_closed or fields[near][1]
            message = f"unknown key {key}; did you mean {near}?"
            rule = self._rule if is_error else "yaml-suspect"
            self._problems.append(key.place.finding(rule, message, key, near))
            self.misspelt.add((id(table), near))
        elif is_closed:
            message = f"unknown key {key}; the keys here are {', '.join(fields)}"
            self._problems.append(key.place.finding(self._rule, message, key))

    @cached_property
    def _lines(self) -> list[str]:
        return self._tree.read_text(self._path).splitlines()

    def _note_cut(self, text: Text) -> None:
        self._path = text.path
        line = self._lines[text.end.line] if text.end.line < len(self._lines) else ""
        if comment := _CUTTING_COMMENT.match(line, text.end.column):
            place = Place(text.path, text.end.line + 1, comment.start(1) + 1)
            message = (
                f"YAML drops the rest of this text as a comment: {_excerpt(comment[1])}; "
                "put the whole text in quotes"
            )
            self._problems.append(place.finding("yaml-suspect", message, comment[1].split()[0]))


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 40 else line[:39] + "…"


def _follow(root: Node, steps: Sequence[str | int]) -> tuple[Node, tuple[str | int, ...]]:
    """The node, and the steps taken. pydantic adds steps of its own, which name union members."""
    node, taken = root, []
    for step in steps:
        if isinstance(node, Table) and step in node:
            node = node[str(step)]
        elif isinstance(node, Items) and isinstance(step, int) and step < len(node):
            node = node[step]
        else:
            continue
        taken.append(step)
    return node, tuple(taken)


def _findings(
    root: Node, errors: list[ErrorDetails], rule: str, misspelt: set[tuple[int, str]]
) -> Iterator[Finding]:
    wanted: dict[tuple[str | int, ...], dict[str, None]] = {}
    entered: set[tuple[str | int, ...]] = set()
    for error in errors:
        node, steps = _follow(root, error["loc"])
        entered.update(steps[:length] for length in range(len(steps)))
        if shape := _SHAPE_ERROR.fullmatch(error["type"]):
            wanted.setdefault(steps, {})[_SHAPES[shape[1]]] = None
            continue
        entered.add(steps)
        last = str(error["loc"][-1]) if error["loc"] else ""
        if error["type"] == "missing" and isinstance(node, Table):
            if (id(node), last) not in misspelt:
                yield _place(root, steps).finding(rule, f"{_name(steps)} needs {last}", last)
        elif error["type"] != "extra_forbidden":
            yield _fault(root, steps, rule, *_complaint(error, node))
    for steps, shapes in wanted.items():
        if steps not in entered:  # else the node fits one member of a union, whose faults stand
            node = node_at(root, *steps)
            complaint = f"must be {' or '.join(shapes)}, not {_describe(node)}"
            if "text" in shapes and isinstance(node, Table) and len(node) == 1:
                complaint += "; put text that holds ': ' in quotes"
            yield _fault(root, steps, rule, complaint)


def _complaint(error: ErrorDetails, node: Node) -> tuple[str, str | None]:
    """The end of a sentence about the field, and the likely value."""
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return str(context["error"]), None
    if error["type"] in ("literal_error", "enum"):
        allowed = context["expected"].replace("'", "")
        near = nearest(node, re.split(", | or ", allowed)) if isinstance(node, Text) else None
        hint = f"; did you mean {near}?" if near else ""
        return f"must be {allowed}, not {_describe(node)}{hint}", near
    if error["type"] in ("missing", "too_short", "string_too_short") and (
        context.get("min_length", 1) == 1
    ):
        return "must not be empty", None
    return f"{re.sub(r'^[A-Z][a-z]+ should', 'must', error['msg'])}, not {_describe(node)}", None


def _fault(
    root: Node, steps: tuple[str | int, ...], rule: str, complaint: str, fix: str | None = None
) -> Finding:
    node = node_at(root, *steps)
    target = node if isinstance(node, Text) and not node.is_null else _name(steps)
    return _place(root, steps).finding(rule, f"{_name(steps)} {complaint}", target, fix)


def _place(root: Node, steps: tuple[str | int, ...]) -> Place:
    """A value's own place; for a list, a mapping or nothing, that of its key."""
    node, parent = node_at(root, *steps), node_at(root, *steps[:-1])
    if steps and isinstance(parent, Table) and (not isinstance(node, Text) or not node):
        return parent.key(str(steps[-1])).place
    return node.place


def _name(steps: tuple[str | int, ...]) -> str:
    """A field as its author sees it: the keys below the nearest list."""
    if not steps:
        return "this file"
    if isinstance(steps[-1], int):
        return f"entry {steps[-1] + 1} of {_name(steps[:-1])}"
    start = max((n + 1 for n, step in enumerate(steps) if isinstance(step, int)), default=0)
    return ".".join(map(str, steps[start:]))


def _describe(node: Node) -> str:
    if isinstance(node, Text):
        return "empty" if node.is_null or not node.strip() else _excerpt(node)
    return "a list" if isinstance(node, Items) else "a mapping"
