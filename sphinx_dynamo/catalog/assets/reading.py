"""Tells what kind of asset a path holds, and hands it to the reader for that kind."""

import re

from sphinx_dynamo.catalog.assets.expansion import Script, Variables
from sphinx_dynamo.catalog.assets.facts import Asset, Fact, Format, tables
from sphinx_dynamo.catalog.assets.objects import (
    KUSTOMIZATIONS,
    MANIFEST_SUFFIXES,
    Object,
    documents_in,
    objects_among,
)
from sphinx_dynamo.catalog.assets.workloads import read_objects
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.yaml.loader import Node
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.catalog.assets import kustomize
lazy from sphinx_dynamo.catalog.assets.compose import is_compose, read_compose
lazy from sphinx_dynamo.catalog.assets.patches import UnreadableError
lazy from sphinx_dynamo.catalog.assets.scripts import read_script

_SCRIPT_SUFFIXES = (".sh", ".bash", ".sbatch", ".slurm")
_SCRIPT_START = re.compile(rb"(?:\xef\xbb\xbf)?#(?:!.*\b(?:ba|da|z)?sh\b|SBATCH)")
_TEMPLATE_MARKS = (b"{{", b"{%", b"<%", b"\n$")
_OTHER_KIND = "is of no kind that is read; take the field from it with {key: …} or {pattern: …}"


@stored
def read_asset(tree: Tree, written: str) -> Asset:
    """The asset at a path as a catalog writes it. It never raises: see `Asset.unread`."""
    path = asset_path(tree, written)
    kind = written and not paths.is_outside(path) and tree.kind(path)
    if not kind:
        return Asset(unread="does not exist")
    try:
        return _read_folder(tree, path) if kind == "folder" else _read_file(tree, path)
    except InputError as error:
        return _unreadable(tree, error)


def asset_path(tree: Tree, written: str) -> str:
    """The real file or folder. A kustomization file stands for its folder."""
    path = tree.real(paths.join("", written))
    is_kustomization = path.rpartition("/")[2] in KUSTOMIZATIONS
    return paths.parent(path) if is_kustomization and tree.kind(path) else path


def objects_at(tree: Tree, path: str) -> list[Object]:
    """What `kubectl apply` creates from a file or folder. Raises as `kustomize.build` does."""
    if tree.kind(path) != "folder":
        return objects_among(documents_in(tree, path))
    if kustomize.kustomization_in(tree, path):
        return kustomize.build(tree, path)
    return [item for file in manifests_in(tree, path) for item in objects_at(tree, file)]


def manifests_in(tree: Tree, folder: str) -> list[str]:
    """The files that `kubectl apply -f FOLDER` reads."""
    return [
        file
        for file in tree.files_under(folder)
        if paths.parent(file) == folder and paths.suffix(file) in MANIFEST_SUFFIXES
        if tree.kind(file) == "file"
    ]


def _read_folder(tree: Tree, path: str) -> Asset:
    if tree.kind(paths.join(path, "Chart.yaml")):
        return Asset(unread=_OTHER_KIND)
    form: Format = "kustomize" if kustomize.kustomization_in(tree, path) else "kubernetes"
    try:
        objects = objects_at(tree, path)
    except UnreadableError as error:
        return Asset(form, unread=str(error))
    if objects:
        return read_objects(Asset(form), objects)
    return Asset(form if form == "kustomize" else None, unread="holds no manifest")


def _read_file(tree: Tree, path: str) -> Asset:
    if paths.suffix(path) in MANIFEST_SUFFIXES:
        documents = documents_in(tree, path)
        if objects := objects_among(documents):
            return read_objects(Asset("kubernetes"), objects)
        return _read_compose(tree, path, documents)
    if paths.suffix(path) in _SCRIPT_SUFFIXES or _SCRIPT_START.match(tree.read_bytes(path)):
        return read_script(Script(re.sub("\r\n?", "\n", tree.read_text(path)), path))
    return Asset(unread=_OTHER_KIND)


def _read_compose(tree: Tree, path: str, documents: list[Node]) -> Asset:
    document = next(filter(is_compose, tables(documents)), None)
    if document is None:
        return Asset(unread=_OTHER_KIND)
    beside = paths.join(paths.parent(path), ".env")
    variables: Variables = {
        name: (Fact(value.partition(" #")[0].strip().strip("\"'"), 1, beside),)
        for name, value in kustomize.settings_in(tree, beside)
    }
    return read_compose(document, variables)


def _unreadable(tree: Tree, error: InputError) -> Asset:
    try:
        content = tree.read_bytes(error.findings[0].path)
    except InputError:  # too large, or left out of a sparse checkout
        return Asset(unread=f"cannot be read: {error.findings[0].message}")
    if any(mark in content for mark in _TEMPLATE_MARKS):
        return Asset(unread="is a template")
    faults = tuple(Fact(found.message, found.line, found.path) for found in error.findings)
    return Asset(unread="cannot be parsed", faults=faults)
