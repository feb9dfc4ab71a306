"""What the user asked to move, checked before anything is planned."""

import csv
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.history import Move, folder_move
from sphinx_dynamo.workspace.working_tree import WorkingTree

_LIKE_A_PATH = re.compile(r"^[^\s(]*/|\.\w+$")


class Request(NamedTuple):
    source: str
    destination: str
    into: bool
    """Whether the destination is a folder to move into, even if it does not exist yet."""
    asked_at: str = ""
    """The place in a move list, as the start of a message."""


def requests_for(
    tree: WorkingTree, sources: Sequence[str], destination: str, ends_in_slash: bool, at: str = ""
) -> list[Request]:
    """As for `git mv`, a closing slash puts a file into a new folder, and renames a folder."""
    into = len(sources) > 1 or (ends_in_slash and tree.kind(sources[0]) != "folder")
    return [Request(source, destination, into, at) for source in sources]


def read_move_list(tree: WorkingTree, file: str) -> list[Request]:
    """Two tab-separated paths on each line, relative to the repository root."""
    try:
        with open(file, encoding="utf-8-sig", newline="") as stream:
            lines = list(csv.reader(stream, delimiter="\t"))
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise UsageError(f"{file} cannot be read as UTF-8 text: {error}") from error
    rows = [
        (f"{file}:{number}: ", cells)
        for number, line in enumerate(lines, 1)
        if (cells := [cell.strip().replace("\\", "/") for cell in line if cell.strip()])
        and not cells[0].startswith("#")
    ]
    if rows and _is_header(tree, rows[0][1], [cells for _, cells in rows[1:]]):
        place, cells = rows.pop(0)
        print(f"{place}took `{' '.join(cells)}` for a header", file=sys.stderr)
    requests: list[Request] = []
    for place, cells in rows:
        if len(cells) != 2:
            raise UsageError(f"{place}give the old path, a tab, and the new path")
        old, new = (paths.join("", cell) for cell in cells)
        requests += requests_for(tree, [old], new, cells[1].endswith("/"), place)
    if not requests:
        raise UsageError(f"{file} lists no moves")
    return requests


def _is_header(tree: WorkingTree, cells: list[str], rows_below: list[list[str]]) -> bool:
    """Whether a first row is words. One with a mistyped path must give an error instead."""
    if not rows_below or any(_LIKE_A_PATH.search(cell) for cell in cells):
        return False
    source = paths.join("", cells[0])
    # In `source<tab>destination`, the first word may also be the name of a folder.
    return tree.kind(source) is None or any(
        paths.is_under(paths.join("", row[0]), source) for row in rows_below
    )


def moves_with_companions(docs: Docs, requests: list[Request]) -> Moves:
    """The requested moves, and those that they call for, such as of a page's translations."""
    tree = docs.project.disk
    moves = Moves(tree, requests)
    companions = [
        Request(*pair, into=False)
        for site in docs.sites
        for old, new in moves.pairs.items()
        for pair in site.companions(old, new)
        if moves.after(pair[0]) == pair[0]
    ]
    return Moves(tree, requests + companions) if companions else moves


class Moves:
    """A set of moves that can all be made, and where each path is afterwards."""

    def __init__(self, tree: WorkingTree, requests: Sequence[Request]) -> None:
        self._tree = tree
        self.pairs: dict[str, str] = {}
        self.files: dict[str, str] = {}
        sources = {self._real_parent(request.source) for request in requests}
        asked = {}
        for request in requests:
            old, new = self._pair(request, sources)
            if self.pairs.setdefault(old, new) != new:
                raise UsageError(f"{request.asked_at}{old} is moved twice")
            asked[old] = request.asked_at
        self._refuse_clashes(asked)
        for old, new in self.pairs.items():
            self.files.update(
                {f: new + f[len(old) :] for f in (old, *tree.files_under(old)) if f in tree.files}
            )
        self._destinations = {f for new in self.files.values() for f in paths.ancestors(new)}
        self._folders: dict[str, str] = {}

    def after(self, path: str) -> str:
        """Where a file or folder is after the moves."""
        if path in self.files:
            return self.files[path]
        for above in (path, *paths.ancestors(path)):
            if above in self._tree.symlinks and above != path:
                return self._after_symlink(above, path)
            if above in self.pairs:
                return self.pairs[above] + path[len(above) :]
        if path and path in self._tree.folders:
            if path not in self._folders:
                self._folders[path] = self._after_folder(path)
            return self._folders[path]
        return path

    def moves_whole(self, path: str) -> bool:
        """Whether it, or a folder above it, was asked to move."""
        return not self.pairs.keys().isdisjoint((path, *paths.ancestors(path)))

    def keeps_contents(self, path: str) -> bool:
        """Whether a folder holds the same files afterwards, wherever it is then."""
        new = self.after(path)
        if new == path or self.moves_whole(path):
            return True
        return self._tree.kind(new) is None and all(
            self.after(file) == new + file[len(path) :] for file in self._tree.files_under(path)
        )

    def trace(self, path: str) -> Move | None:
        new = self.after(path)
        return Move(new, "") if new != path else None

    def _after_folder(self, folder: str) -> str:
        """Where a folder is afterwards. One that is emptied file by file follows its files."""
        files = self._tree.files_under(folder)
        if not files or not all(file in self.files for file in files):
            return folder
        if folder in self._destinations:
            return folder
        move = folder_move(folder, files, self.trace)
        return move.path if move else paths.parent(self.files[files[0]])

    def _after_symlink(self, symlink: str, path: str) -> str:
        inside, real = self.after(self._tree.real(symlink)), self.after(self._tree.real(path))
        if not paths.is_under(real, inside):
            return real
        return paths.join(self.after(symlink), paths.relative(real, inside))

    def _real_parent(self, path: str) -> str:
        return paths.join(self._tree.real(paths.parent(path)), paths.name(path))

    def _pair(self, request: Request, sources: set[str]) -> tuple[str, str]:
        tree = self._tree
        old, new = (
            self._real_parent(request.source),
            self._real_parent(request.destination),
        )
        if request.into or (tree.kind(new) == "folder" and new not in sources):
            new = paths.join(tree.real(new), paths.name(old))
        if any(not p or paths.is_outside(p) or ".git" in p.lower().split("/") for p in (old, new)):
            problem = (
                f"{old or '.'} cannot move to {new or '.'}: both must lie inside the repository"
            )
        elif tree.kind(old) is None and old not in tree.symlinks:
            problem = f"{old} does not exist"
        elif tree.in_submodule(old) or tree.in_submodule(new):
            problem = f"{old} cannot move to {new}: one of them belongs to a submodule"
        elif deleted := [path for path in tree.deleted if paths.is_under(path, old)]:
            problem = f"{deleted[0]} is deleted, but git still tracks it; `git rm` it first"
        elif paths.is_under(new, old):
            problem = f"{old} cannot move into itself"
        else:
            return old, new
        raise UsageError(request.asked_at + problem)

    def _refuse_clashes(self, asked: dict[str, str]) -> None:
        tree, leaves = self._tree, self.moves_whole
        # Names that differ only in letter case are one file on macOS and Windows.
        taken = {file.lower(): file for file in tree.files}
        destinations: dict[str, str] = {}
        for old, new in self.pairs.items():
            there = new if tree.kind(new) or new in tree.symlinks else taken.get(new.lower())
            blocker = next(
                (a for a in paths.ancestors(new) if tree.kind(a) == "file" and not leaves(a)), None
            )
            if there and not leaves(there):
                problem = f"{there} exists, and would be overwritten by {old}"
            elif destinations.setdefault(new.lower(), old) != old:
                problem = f"{old} and {destinations[new.lower()]} would both become {new}"
            elif blocker:
                problem = f"{new} cannot be made: {blocker} is a file"
            elif leaves(paths.parent(old)):
                problem = f"{old} is moved twice: by itself, and with its folder"
            else:
                continue
            raise UsageError(asked[old] + problem)
        for old, new in self.pairs.items():
            if outer := next((a for a in paths.ancestors(new.lower()) if a in destinations), None):
                problem = f"{new} lies inside the destination of {destinations[outer]}"
                raise UsageError(f"{asked[old]}{problem}; move it afterwards")
