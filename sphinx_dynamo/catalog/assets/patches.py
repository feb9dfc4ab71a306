"""Changes YAML nodes as kustomize's patches and replacements do, keeping each value's place."""

import re
from collections.abc import Sequence

from sphinx_dynamo.catalog.assets.facts import tables, whole_number
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text

_MERGE_KEYS = {
    "containers": "name",
    "initContainers": "name",
    "env": "name",
    "volumes": "name",
    "imagePullSecrets": "name",
    "resourceClaims": "name",
    "volumeMounts": "mountPath",
    "ports": "port",
}
_SELECTION = re.compile(r"([^=]+)=(.*)")


class UnreadableError(Exception):
    """Only kustomize can tell the result. The message ends a sentence about the folder."""


def placed[N: (Table, Items)](node: N, like: Table | Items) -> N:
    """`node`, at the place of another."""
    vars(node).update(vars(like))
    return node


def copied(node: Node) -> Node:
    """A deep copy, so that a change does not reach the other uses of a YAML anchor."""
    if isinstance(node, Table):
        return placed(Table({key: copied(value) for key, value in node.items()}), node)
    return placed(Items(map(copied, node)), node) if isinstance(node, Items) else node


def merge(base: Table, patch: Table, by_key: bool) -> None:
    """A strategic merge. Lists are merged `by_key` only in the kinds that Kubernetes defines."""
    if patch.text("$patch") == "replace":
        base.clear()
    for key, value in patch.items():
        old = base.get(key)
        if (isinstance(value, Text) and value.is_null) or _is_deletion(value):
            base.pop(key, None)
        elif isinstance(old, Table) and isinstance(value, Table):
            merge(old, value, by_key)
        elif isinstance(old, Items) and isinstance(value, Items) and by_key and key in _MERGE_KEYS:
            _merge_items(old, tables(value), _MERGE_KEYS[key])
        elif key != "$patch":
            base[key] = copied(value)


def _is_deletion(node: Node) -> bool:
    return isinstance(node, Table) and node.text("$patch") == "delete"


def _merge_items(base: Items, patches: list[Table], key: str) -> None:
    """As in kustomize, the patch's items come first."""

    def identity(item: Table) -> str | None:
        return item.text(key) or item.text("containerPort")

    replaces = any(patch == {"$patch": "replace"} for patch in patches)
    left = {} if replaces else {identity(item): item for item in tables(base)}
    base.clear()
    for patch in patches:
        item = left.pop(identity(patch), placed(Table(), patch))
        if identity(patch) and not _is_deletion(patch):
            merge(item, patch, by_key=True)
            base.append(item)
    base += left.values()


def apply_operations(root: Table, operations: Items) -> None:
    """A JSON patch (RFC 6902)."""
    for operation in tables(operations):
        pointer, action = operation.text("path") or "", operation.text("op")
        steps = [s.replace("~1", "/").replace("~0", "~") for s in pointer.split("/")[1:]]
        parent, value = follow(root, steps[:-1]), operation.get("value")
        if action == "test":
            continue
        if action not in ("add", "replace", "remove") or not steps or parent is None:
            raise UnreadableError(f"has a patch that cannot be followed here, {action} {pointer}")
        new = [] if action == "remove" or value is None else [copied(value)]
        if isinstance(parent, Table):
            parent.pop(steps[-1], None)
            parent.update(zip(steps[-1:], new, strict=False))
        elif isinstance(parent, Items):
            index = len(parent) if steps[-1] == "-" else whole_number(steps[-1]) or 0
            parent[index : index + (action != "add")] = new


def field_steps(field_path: str) -> list[str]:
    """The steps of a replacement's path, such as `spec.containers.[name=main].image`."""
    return [a or b for a, b in re.findall(r"\[([^\]]*)\]|([^.\[]+)", field_path)]


def follow(node: Node | None, steps: Sequence[str]) -> Node | None:
    for step in steps:
        if isinstance(node, Items):
            index = _index(node, step)
            node = None if index is None else node[index]
        else:
            node = node.get(step) if isinstance(node, Table) else None
    return node


def store(root: Table, steps: Sequence[str], value: Node) -> None:
    """Set a field, making the tables above it."""
    node: Node = root
    for number, step in enumerate(steps, 1):
        is_last = number == len(steps)
        if isinstance(node, Table):
            if is_last or step not in node:
                node[step] = value if is_last else placed(Table(), node)
            node = node[step]
        elif isinstance(node, Items) and (index := _index(node, step)) is not None:
            if is_last:
                node[index] = value
            node = node[index]
        else:
            raise UnreadableError(f"replaces {'.'.join(steps)}, which cannot be followed here")


def _index(items: Items, step: str) -> int | None:
    if selection := _SELECTION.fullmatch(step):
        key, wanted = selection.groups()
        matches = (isinstance(item, Table) and item.get(key) == wanted for item in items)
        return next((index for index, is_match in enumerate(matches) if is_match), None)
    index = whole_number(step)
    return index if index is not None and index < len(items) else None
