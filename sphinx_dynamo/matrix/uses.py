"""Which matrix file a directive, role or mark names."""

from collections.abc import Iterable
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project

RULE, DRIFT = "matrix-invalid", "matrix-drift"
TABLE, ROLE, RECIPE_TABLE = "support-matrix", "role:support", "recipe-matrix"


class NamedFile(NamedTuple):
    path: str
    """The real path, since the links in a matrix are relative to the real file."""
    folder: str
    """The folder that the written name is relative to."""


def fault(use: Use, message: str, target: str, fix: str | None = None) -> InputError:
    return InputError(use.place.finding(RULE, message, target, fix))


def written_file(use: Use) -> str:
    return use.argument.partition(":")[0] if use.name == ROLE else use.argument


def candidates(use: Use) -> list[NamedFile]:
    """Each place where the named file may be, in order, symlinks not yet followed."""
    written, own = written_file(use), paths.parent(use.path)
    if written.startswith("/"):
        folders = [use.site or "", ""]
    elif use.page:
        folders = [own, paths.parent(use.page)]
    else:  # a region mark
        folders = ["", own]
    return [NamedFile(paths.join(folder, written), folder) for folder in dict.fromkeys(folders)]


def find_file(project: Project, use: Use) -> NamedFile | None:
    for path, folder in candidates(use):
        if project.tree.kind(path) == "file" and paths.suffix(path) in YAML_SUFFIXES:
            return NamedFile(project.tree.real(path), folder)
    return None


def require_file(project: Project, use: Use) -> str:
    if found := find_file(project, use):
        return found.path
    written = written_file(use)
    if not written:
        raise fault(use, "name a matrix file here", use.name)
    first, *_ = tried = candidates(use)
    if any(project.tree.kind(path) for path, _ in tried):
        raise fault(use, f"{written} is not a .yaml or .yml file", written)
    files = [path for path in project.tree.files_under("") if paths.suffix(path) in YAML_SUFFIXES]
    namesakes = [path for path in files if paths.name(path) == paths.name(first.path)]
    near = nearest(first.path, namesakes, cutoff=0) or nearest(first.path, files, cutoff=85)
    fix = near and "/" * written.startswith("/") + paths.relative(near, first.folder)
    hint = f"; did you mean {fix}?" if fix else ""
    raise fault(use, f"no such matrix file: {written}{hint}", written, fix)


def files_named(project: Project, uses: Iterable[Use]) -> list[tuple[Use, NamedFile]]:
    found = ((use, find_file(project, use)) for use in uses if use.name in (TABLE, ROLE))
    return [(use, file) for use, file in found if file]
