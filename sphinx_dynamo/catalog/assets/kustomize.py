"""The objects that a kustomize folder builds, as far as its own files tell."""

import re
from collections.abc import Iterator

lazy import regex

from sphinx_dynamo.catalog.assets.facts import UNKNOWN, literal, tables, whole_number
from sphinx_dynamo.catalog.assets.objects import KUSTOMIZATIONS, Object, documents_in, objects_among
from sphinx_dynamo.catalog.assets.patches import (
    UnreadableError,
    apply_operations,
    copied,
    field_steps,
    follow,
    merge,
    placed,
    store,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text, parse_yaml, text_at
from sphinx_dynamo.workspace.tree import Tree

_NEED_KUSTOMIZE = ("helmCharts", "generators", "transformers", "openapi", "vars")
_MOST_FOLDERS = 200
_SETTING = re.compile(r"^[ \t]*(?:export )?([\w.-]+)=(.*?)\r?$", re.M)


def kustomization_in(tree: Tree, folder: str) -> str | None:
    files = (paths.join(folder, name) for name in KUSTOMIZATIONS)
    return next((file for file in files if tree.kind(file) == "file"), None)


def build(tree: Tree, folder: str) -> list[Object]:
    """Raises UnreadableError, or InputError for a file that cannot be parsed."""
    return _Builder(tree).build(folder, [], ())


def settings_in(tree: Tree, path: str) -> list[tuple[str, str]]:
    """The lines `NAME=VALUE` of a file. None are read from one that git ignores: it is private."""
    return _SETTING.findall(tree.read_text(path)) if tree.is_listed(path) else []


class _Builder:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._folders_left = tree, _MOST_FOLDERS

    def build(self, folder: str, objects: list[Object], above: tuple[str, ...]) -> list[Object]:
        """The steps are in kustomize's order. A component starts from its parent's `objects`."""
        self._folders_left -= 1
        file = kustomization_in(self._tree, folder)
        if file is None or folder in above or self._folders_left < 0:
            raise UnreadableError(f"includes {folder}, which cannot be read here")
        spec = next(iter(tables(documents_in(self._tree, file))), Table())
        if key := next((key for key in _NEED_KUSTOMIZE if spec.get(key)), None):
            raise UnreadableError(f"uses {key}, which only kustomize can work out")
        for name in _texts(spec, "resources", "bases"):
            path = paths.join(folder, name)
            if self._tree.kind(path) == "file":
                objects += objects_among([*map(copied, documents_in(self._tree, path))])
            elif self._tree.kind(path):
                objects += self.build(self._tree.real(path), [], (*above, folder))
            else:
                raise UnreadableError(f"includes {name}, which is not in the repository")
        for kind, key in (("ConfigMap", "configMapGenerator"), ("Secret", "secretGenerator")):
            for generator in tables(spec.sequence(key)):
                self._generate(kind, generator, folder, objects)
        for name in _texts(spec, "components"):
            objects = self.build(paths.join(folder, name), objects, (*above, folder))
        for key in ("patchesStrategicMerge", "patches", "patchesJson6902"):
            for patch in spec.sequence(key):
                self._patch(patch, folder, objects)
        for item in objects:
            _transform(item, spec)
        for entry in tables(spec.sequence("replacements")):
            for replacement in tables(self._content(entry, folder) if "path" in entry else [entry]):
                _replace(replacement, objects)
        return objects

    def _generate(self, kind: str, generator: Table, folder: str, objects: list[Object]) -> None:
        name = literal(generator, "name")
        item = next((o for o in objects if o.kind == kind and name in o.names), None)
        if item is None:
            item = Object(kind, placed(Table(), generator), [name])
            store(item.table, ["metadata", "name"], text_at(generator, name))
            objects.append(item)
        if generator.text("behavior") == "replace":
            item.table.pop("data", None)
        if kind == "Secret":
            return
        pairs = [(text, text.partition("=")[::2]) for text in _texts(generator, "literals")]
        for file in _texts(generator, "envs"):
            pairs += [(file, pair) for pair in settings_in(self._tree, paths.join(folder, file))]
        for file in _texts(generator, "files"):
            key, _, path = file.rpartition("=")
            if self._tree.is_listed(path := paths.join(folder, path)):
                content = self._tree.read_bytes(path).decode(errors="replace")
                pairs.append((file, (key or paths.name(path), content)))
        for source, (key, value) in pairs:
            store(item.table, ["data", key], text_at(source, value.strip("\"'")))

    def _content(self, entry: Node, folder: str) -> list[Node]:
        """The documents that an entry holds or names; a list of replacements is unpacked."""
        inline = entry.text("patch") if isinstance(entry, Table) else entry
        if isinstance(inline, Text) and (isinstance(entry, Table) or "\n" in inline):
            blank_lines = "\n" * (inline.start.line + (inline.style == "|"))
            return parse_yaml(blank_lines + inline, inline.path, [])
        name = entry.text("path") if isinstance(entry, Table) else entry
        if not isinstance(name, Text):
            return []
        documents = documents_in(self._tree, paths.join(folder, name))
        lists = [d for d in documents if isinstance(d, Items)]
        is_patch = any("op" in item for items in lists for item in tables(items))
        return documents if is_patch or not lists else [item for items in lists for item in items]

    def _patch(self, entry: Node, folder: str, objects: list[Object]) -> None:
        target = entry.table("target") if isinstance(entry, Table) else Table()
        for patch in self._content(entry, folder):
            if isinstance(patch, Items):
                for item in _selected(target, objects):
                    apply_operations(item.table, patch)
                    _note_name(item)
            elif isinstance(patch, Table):
                own = Table(patch.table("metadata"), kind=text_at(patch, literal(patch, "kind")))
                for item in _selected(target or own, objects):
                    if patch.text("$patch") == "delete":
                        objects[:] = [other for other in objects if other is not item]
                    names = item.table.table("metadata").copy()
                    merge(item.table, patch, by_key=item.is_built_in)
                    for key in names.keys() & {"name", "namespace"}:
                        store(item.table, ["metadata", key], names[key])


def _texts(table: Table, *keys: str) -> list[Text]:
    return [item for key in keys for item in table.sequence(key) if isinstance(item, Text)]


def _selected(selector: Table, objects: list[Object]) -> list[Object]:
    """The objects that a target means. Its kind and name are regular expressions."""
    if "annotationSelector" in selector:
        raise UnreadableError("chooses objects by annotation, which is not followed here")
    labels = [term.partition("=") for term in literal(selector, "labelSelector").split(",") if term]
    if not all(equals and key[-1:] != "!" for key, equals, _ in labels):
        raise UnreadableError("chooses objects by a set of labels, which is not followed here")

    def matches(key: str, *values: str) -> bool:
        pattern = str(selector.get(key) or "")
        if not pattern or pattern in values or re.fullmatch(r"[\w-]+", pattern):
            return not pattern or pattern in values
        try:
            return any(regex.fullmatch(pattern, value, timeout=1) for value in values)
        except (regex.error, TimeoutError) as error:
            raise UnreadableError(f"chooses objects by {pattern}, a bad pattern") from error

    return [
        item
        for item in objects
        if matches("kind", item.kind)
        and matches("name", *item.names)
        and all(
            follow(item.table, ["metadata", "labels", key.strip()]) == value.strip("= ")
            for key, _, value in labels
        )
    ]


def _note_name(item: Object) -> None:
    """Take up a name that a patch or a replacement wrote."""
    if (name := literal(item.table.table("metadata"), "name")) not in item.names:
        item.names.append(name)


def _transform(item: Object, spec: Table) -> None:
    """Apply `namespace`, `namePrefix`, `nameSuffix`, `replicas` and `images`."""
    if item.kind != "Namespace":
        if namespace := spec.text("namespace"):
            store(item.table, ["metadata", "namespace"], namespace)
        if item.name:
            item.names.append(literal(spec, "namePrefix") + item.name + literal(spec, "nameSuffix"))
    for entry in tables(spec.sequence("replicas")):
        is_scaled = item.kind in ("Deployment", "StatefulSet", "ReplicaSet")
        if is_scaled and entry.text("name") in item.names and (count := entry.text("count")):
            store(item.table, ["spec", "replicas"], count)
    for entry in tables(spec.sequence("images")):
        for container in _containers(item.table):
            parts = re.fullmatch(r"(.*?)(:[\w.-]+)?(@.*)?", container.text("image") or "")
            if parts and parts[1] == entry.text("name"):
                tag, digest = entry.text("newTag"), entry.text("digest")
                pin = (f":{tag}" if tag else "") + (f"@{digest}" if digest else "")
                name = entry.text("newName") or parts[1]
                container["image"] = text_at(entry, name + (pin or parts[0][len(parts[1]) :]))


def _containers(node: Node) -> Iterator[Table]:
    if isinstance(node, Table):
        yield from tables(node.sequence("containers"))
    if not isinstance(node, Text):
        for child in node.values() if isinstance(node, Table) else node:
            yield from _containers(child)


def _replace(replacement: Table, objects: list[Object]) -> None:
    source = replacement.table("source")
    steps = field_steps(source.text("fieldPath") or "metadata.name")
    value: Node | None = replacement.text("sourceValue")
    for item in _selected(source, objects)[:1] if source else ():
        is_name = steps == ["metadata", "name"]
        value = text_at(source, item.name or UNKNOWN) if is_name else follow(item.table, steps)
    if value is None or source.table("options"):
        value = text_at(replacement, UNKNOWN)
    for target in tables(replacement.sequence("targets")):
        rejected = [o for s in tables(target.sequence("reject")) for o in _selected(s, objects)]
        for item in _selected(target.table("select"), objects):
            if not any(item is other for other in rejected):
                fields = [*map(field_steps, _texts(target, "fieldPaths"))]
                for field in fields or [["metadata", "name"]]:
                    old = follow(item.table, field)
                    store(item.table, field, _spliced(old, value, target.table("options")))
                _note_name(item)


def _spliced(old: Node | None, value: Node, options: Table) -> Node:
    """The new value, which with a `delimiter` replaces only one part of the old."""
    delimiter = options.text("delimiter")
    if not delimiter or not isinstance(old, Text) or not isinstance(value, Text):
        return copied(value)
    parts, index = old.split(delimiter), whole_number(options.text("index"), 0)
    parts[slice(0, 0) if index is None else slice(index, index + 1)] = [value]
    return text_at(value, delimiter.join(parts))
