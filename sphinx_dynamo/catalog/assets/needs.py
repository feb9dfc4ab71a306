"""What applying Kubernetes objects creates, what must exist first, and what is left to fill in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import Fact, fact, literal, tables, unique, whole_number
from sphinx_dynamo.catalog.assets.objects import Object
from sphinx_dynamo.catalog.assets.patches import follow
from sphinx_dynamo.catalog.assets.reading import asset_path, objects_at, read_asset
from sphinx_dynamo.catalog.format.entries import HUB_ID
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

CLAIM, SECRET, HOST_FOLDER = "PersistentVolumeClaim", "Secret", "HostPath"
STORAGE_CLASS, CONTROLLER = "StorageClass", "Controller"
_REFERENCES = {
    ("persistentVolumeClaim", "claimName"): CLAIM,
    ("pvcs", "name"): CLAIM,
    ("secretRef", "name"): SECRET,
    ("secretKeyRef", "name"): SECRET,
    ("secret", "secretName"): SECRET,
    ("secret", "name"): SECRET,
    ("imagePullSecrets", "name"): SECRET,
    ("", "envFromSecret"): SECRET,
    ("configMapRef", "name"): "ConfigMap",
    ("configMapKeyRef", "name"): "ConfigMap",
    ("configMap", "name"): "ConfigMap",
    ("", "serviceAccountName"): "ServiceAccount",
    ("", "resourceClaimTemplateName"): "ResourceClaimTemplate",
    ("", "resourceClaimName"): "ResourceClaim",
    ("", "storageClassName"): STORAGE_CLASS,
    ("hostPath", "path"): HOST_FOLDER,
}
"""The kind of object that a key names, by the key above it and its own; "" is any key."""
_PROGRAM_TEXT = frozenset(("command", "args", "data", "annotations"))
"""Here `$NAME` and `<think>` are for a program, not for the reader."""
_FOR_THE_READER = (
    r"<(?i:your)[\w .,:/'-]*>|(?<![\w-])(?:(?i:your)[-_][\w-]+|CHANGE_?ME|REPLACE_\w+)"
)
_IN_PROGRAM_TEXT = re.compile(_FOR_THE_READER)
_IN_VARIABLE = re.compile(rf"{_FOR_THE_READER}|^(?:<[A-Za-z][^<>\n]*>|\$\w+|\$\{{\w+\}})\Z")
_ELSEWHERE = re.compile(rf"{_FOR_THE_READER}|<[A-Za-z][\w .,:/'-]*>|\$\{{\w+\}}|\$[A-Z]\w*|:my-tag")


class Need(NamedTuple):
    kind: str
    name: str
    keys: tuple[str, ...] = ()
    """Those that are read from it by name."""
    is_for_pulling: bool = False


class Resource(NamedTuple):
    kind: str
    name: str
    """Empty where it is left to fill in."""
    namespace: str
    """Empty unless the manifest fixes one."""
    blank_keys: tuple[str, ...] = ()
    """For a secret whose values are all left to fill in, their keys."""
    pods: int = 1
    """How many pods a job runs at once."""


class Inventory(NamedTuple):
    resources: tuple[Resource, ...] = ()
    provides: tuple[tuple[str, str], ...] = ()
    """The kind and name of each object that then exists, also through a controller."""
    needs: tuple[Need, ...] = ()
    placeholders: tuple[Fact, ...] = ()
    words: tuple[Fact, ...] = ()
    """The names and addresses in its jobs and pods, such as a model's or a service's."""

    @property
    def namespaces(self) -> list[str]:
        return list(dict.fromkeys(r.namespace for r in self.resources if r.namespace))

    @property
    def models(self) -> list[Fact]:
        return [word for word in self.words if HUB_ID.fullmatch(word.text)]


@stored
def inventory(tree: Tree, written: str) -> Inventory:
    """Empty for an asset that is not for Kubernetes, or whose objects cannot be read."""
    asset = read_asset(tree, written)
    if asset.format != "kubernetes" and (asset.format != "kustomize" or asset.unread):
        return Inventory()
    objects = objects_at(tree, asset_path(tree, written))
    own = {(item.kind, name) for item in objects for name in item.names}
    provides = [(item.kind, item.name) for item in objects] + list(_made_by_controllers(objects))
    own.update(provides, [("ServiceAccount", "default")])
    needs: dict[tuple[str, str], Need] = {}
    placeholders: list[Fact] = []
    words: list[Fact] = []
    for item in objects:
        if not item.is_built_in:
            needs[CONTROLLER, item.kind] = Need(CONTROLLER, item.kind)
        for keys, owner, text in _scalars(item.table, (), item.table):
            placeholders += _placeholders(keys, text)
            if (need := _need(keys, owner, text)) and need[:2] not in own:
                earlier = needs.get(need[:2], need)
                needs[need[:2]] = earlier._replace(
                    keys=tuple(dict.fromkeys(earlier.keys + need.keys))
                )
            if item.kind in ("Job", "Pod") and keys[-1] in ("value", "values", "args", "command"):
                code = re.sub(r"(?m)^\s*#.*", "", text)
                words += [fact(text, w) for w in re.findall(r"[\w.-]+(?:/[\w.-]+)*", code)]
    resources = tuple(map(_resource, objects))
    return Inventory(
        resources, tuple(provides), tuple(needs.values()), unique(placeholders), unique(words)
    )


def _resource(item: Object) -> Resource:
    namespace = literal(item.table.table("metadata"), "namespace")
    values = {**item.table.table("data"), **item.table.table("stringData")}
    are_blank = all(
        isinstance(v, Text) and (not v or _ELSEWHERE.search(v)) for v in values.values()
    )
    is_opaque = item.kind == SECRET and literal(item.table, "type") in ("", "Opaque")
    return Resource(
        item.kind,
        item.name,
        "" if _ELSEWHERE.search(namespace) else namespace,
        tuple(map(str, values)) if is_opaque and are_blank else (),
        whole_number(item.spec.text("parallelism")) or 1,
    )


def _made_by_controllers(objects: Sequence[Object]) -> Iterator[tuple[str, str]]:
    for item in objects:
        template = follow(item.spec, ["channel", "resourceClaimTemplate", "name"])
        if item.kind == "ComputeDomain" and isinstance(template, Text):
            yield "ResourceClaimTemplate", str(template)
        for claim in tables(item.spec.sequence("pvcs")):
            if claim.text("create") == "true":
                yield CLAIM, literal(claim, "name")
        if item.kind == "ExternalSecret":
            yield SECRET, literal(item.spec.table("target"), "name") or item.name


def _scalars(
    node: Node, keys: tuple[str, ...], owner: Table
) -> Iterator[tuple[tuple[str, ...], Table, Text]]:
    """Each scalar, with the keys above it and the nearest table."""
    if isinstance(node, Text):
        yield keys, owner, node
    elif isinstance(node, Items):
        for item in node:
            yield from _scalars(item, keys, owner)
    else:
        for key, value in node.items():
            yield from _scalars(value, (*keys, key), node)


def _need(keys: tuple[str, ...], owner: Table, name: Text) -> Need | None:
    above, key = ("", *keys)[-2:]
    kind = _REFERENCES.get((above, key)) or _REFERENCES.get(("", key))
    if not kind or name.is_null or owner.text("optional") == "true" or not fact(name).is_known:
        return None
    if kind == HOST_FOLDER and (owner.text("type") != "Directory" or re.match("/dev|/sys", name)):
        return None
    if kind == STORAGE_CLASS and _ELSEWHERE.search(name):
        return None
    read = literal(owner, "key")
    return Need(kind, str(name), (read,) if read else (), above == "imagePullSecrets")


def _placeholders(keys: tuple[str, ...], text: Text) -> list[Fact]:
    if not _PROGRAM_TEXT.isdisjoint(keys):
        pattern, text_to_search = _IN_PROGRAM_TEXT, re.sub(r"(?m)^\s*#.*", "", text)
    else:
        pattern, text_to_search = _IN_VARIABLE if keys[-1] == "value" else _ELSEWHERE, text
    found = (match[0].removeprefix(":") for match in pattern.finditer(text_to_search))
    return [fact(text, placeholder) for placeholder in found]
