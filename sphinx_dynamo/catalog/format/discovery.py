"""Finds catalogs by their file names and keys, without parsing any YAML."""

import re
from collections.abc import Sequence
from typing import Final

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.settings import CATALOG_INDEX_NAMES
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored

RECIPES: Final = "recipes"
BENCHMARKS: Final = "benchmarks"
"""Each kind names both the index's list and the folder of entries beside it."""

_ENTRY_KEY = {RECIPES: "targets", BENCHMARKS: "arms"}


def has_catalog(project: Project) -> bool:
    return bool(index_files(project, RECIPES) or index_files(project, BENCHMARKS))


def entry_files(project: Project, index: str, kind: str) -> list[str]:
    tree = project.tree
    folder = tree.real(paths.join(paths.parent(index), kind))
    files = tree.files_under(folder) or sorted(tree.files_on_disk(folder))
    return [
        file
        for file in files
        if paths.parent(file) == folder and paths.suffix(file) in YAML_SUFFIXES
    ]


def closest(candidates: Sequence[str], path: str) -> str | None:
    """The first of the candidates that shares the most folders with `path`."""
    return max(
        candidates,
        key=lambda other: paths.shared_segments(other, path),
        default=None,
    )


@stored
def index_files(project: Project, kind: str) -> list[str]:
    """The index of each catalog of a kind. One that a setting names may not exist."""
    folder = project.settings.catalog if kind == RECIPES else project.settings.benchmarks
    if folder is None:
        return [
            path
            for path in project.discover(*CATALOG_INDEX_NAMES)
            if _is_index(project, path, kind)
        ]
    if paths.name(folder) in CATALOG_INDEX_NAMES:
        return [folder]
    named = [paths.join(folder, name) for name in CATALOG_INDEX_NAMES]
    return [next(filter(project.tree.kind, named), named[0])]


def _is_index(project: Project, path: str, kind: str) -> bool:
    if not _has_key(project, path, f"(?:deferred_)?{kind}|schema_version"):
        return False
    if entries := entry_files(project, path, kind):
        return any(_has_key(project, entry, _ENTRY_KEY[kind]) for entry in entries)
    is_named_so = "catalog" in paths.name(paths.parent(path))
    return is_named_so and _has_key(project, path, kind)


def _has_key(project: Project, path: str, key: str) -> bool:
    try:
        content = project.tree.read_bytes(path)
    except InputError:
        return False
    # Without NULs, a file saved as UTF-16 is found too, and then reported as such.
    return bool(re.search(rf"(?<![\w-])(?:{key})[\"']? *:".encode(), content.replace(b"\0", b"")))
