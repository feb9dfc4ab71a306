"""Where files went, by git's rename detection: committed, staged or merely moved on disk."""

import contextlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.cache import Cache, fact, query, stored, table
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.git_log import STAGED_CHANGES, Step, parse_step, read_steps
from sphinx_dynamo.workspace.renames import (
    Renames,
    committed_renames,
    is_document,
    uncommitted_renames,
)
from sphinx_dynamo.workspace.working_tree import WorkingTree

UNCOMMITTED = ""


class Move(NamedTuple):
    """A file's new path, and the commit that moved it there."""

    path: str
    commit: str
    certain: bool = True

    @property
    def when(self) -> str:
        return f"in {self.commit[:7]}" if self.commit else "(not committed yet)"


class History(NamedTuple):
    """The past of a working tree. A step is a position in the log; 0 is what is not committed."""

    tree: WorkingTree

    @property
    def cache(self) -> Cache:
        return self.tree.cache

    def trace(self, path: str, since_step: int | None = None) -> Move | None:
        """Where a file or folder is now, if it moved.

        With `since_step`, the file meant is the one that had this path just before that step.
        """
        deleted = _deletions(self.tree)
        if path not in deleted:
            return _trace_folder(self, path, since_step)
        move, step = None, deleted[path][0] if since_step is None else since_step
        while later := [s for s in _departures(self.tree).get(path, ()) if s <= step]:
            commit, _, _, displaced, _ = _log(self.tree)[later[-1]]
            is_displaced = path in displaced
            renamed = (
                (displaced[path], True) if is_displaced else self._renames(commit, path).get(path)
            )
            if renamed is None:
                break
            path, step = renamed[0], later[-1] - 1
            move = Move(path, commit, renamed[1] and (move is None or move.certain))
        return move if self.tree.is_listed(path) else None

    def path_now(self, path: str) -> str:
        """A file's path today, if it has moved; else the one given."""
        move = None if self.tree.is_listed(path) else self.trace(path)
        return move.path if move else path

    def last_deleted(self, path: str) -> int | None:
        """The newest step at which a file left this path."""
        return next(iter(_deletions(self.tree).get(path, ())), None)

    def had_folder(self, folder: str) -> bool:
        """Whether any file was ever deleted from a folder, or moved out of it."""
        return folder in _deleted_below(self.tree)

    def former_files(self, folder: str) -> list[str]:
        """The files that were deleted from a folder or moved out of it, the latest first."""
        return _deleted_below(self.tree).get(folder, [])

    def deleted_files(self) -> Iterable[str]:
        """Every path that a file has left. Another may be there now."""
        return _deletions(self.tree)

    def deleting_commit(self, path: str) -> str | None:
        """The last commit that took a file from this path or folder; empty if uncommitted."""
        files = [path] if path in _deletions(self.tree) else self.former_files(path)
        step = min((_deletions(self.tree)[file][0] for file in files), default=None)
        return None if step is None else _log(self.tree)[step].commit

    def earlier_paths(self, path: str) -> Iterator[tuple[str, int, Move]]:
        """Each path that a file had, newest first, with the step and the move that left it."""
        step = 0
        while earlier := [s for s in _additions(self.tree).get(path, ()) if s >= step]:
            commit = _log(self.tree)[earlier[0]].commit
            old = self._renamed_from(commit, path)
            if old is None:
                return
            yield old, earlier[0], Move(path, commit, self._renames(commit, path)[old][1])
            path, step = old, earlier[0] + 1

    def edits(self, document: str) -> list[tuple[int, str]]:
        """Each commit that added or modified a document, newest first, with its age in commits."""
        return _edits(self.tree).get(document, [])

    def text_before(self, move: Move, old: str) -> bytes:
        """The content that a file had at its old path, if this clone has it."""
        return self.blob(f"{move.commit}^" if move.commit else head(self.tree)[0], old)

    def blob(self, commit: str, path: str) -> bytes:
        """A file's content in a commit; empty if this clone lacks it."""
        git = self.tree.git
        return (git and git.file_at(commit, path)) or b""

    def unedited_source(self, path: str) -> str | None:
        """The committed path of a file that has been moved since, and not changed."""
        old = path in _newly_added(self.tree) and self._renamed_from(UNCOMMITTED, path)
        committed = old and self.blob(head(self.tree)[0], old)
        if not (old and committed) or self.tree.kind(path) != "file":
            return None
        return old if committed.split() == self.tree.read_bytes(path).split() else None

    def _renames(self, commit: str, like: str) -> Renames:
        """A commit's renames: at least those of the files of one kind."""
        return _renames(self.tree, commit, bool(commit) and is_document(like))

    def _renamed_from(self, commit: str, path: str) -> str | None:
        return _sources(self.tree, commit, bool(commit) and is_document(path)).get(path)


@fact
def head(tree: WorkingTree) -> tuple[str, str]:
    """The commit checked out, if any, and the commits at which a shallow clone stops."""
    return (tree.git.head or "", tree.git.shallow_ends) if tree.git else ("", "")


@contextlib.contextmanager
def git_objects(tree: WorkingTree) -> Iterator[Git]:
    """For reading objects that a partial clone may lack. If it does, no later run reuses the
    result, since the clone may have fetched them by then."""
    assert tree.git is not None
    git, before = tree.git, tree.git.refusals
    yield git
    if git.refusals > before:
        _this_run(tree)


@fact
def _this_run(tree: WorkingTree) -> int:
    return time.time_ns()


@query
def _log(tree: WorkingTree) -> list[Step]:
    """The steps that deleted or displaced a file, newest first."""
    commit, shallow_ends = head(tree)
    if not commit:
        return []
    steps = _commits(tree, shallow_ends)
    return [_uncommitted(tree), *(step for step in steps if step.deleted or step.displaced)]


@table
def _deletions(tree: WorkingTree) -> dict[str, list[int]]:
    return _steps_by_path(step.deleted for step in _log(tree))


@table
def _departures(tree: WorkingTree) -> dict[str, list[int]]:
    return _steps_by_path([*step.deleted, *step.displaced] for step in _log(tree))


@table
def _additions(tree: WorkingTree) -> dict[str, list[int]]:
    return _steps_by_path(step.added for step in _log(tree))


@table
def _edits(tree: WorkingTree) -> dict[str, list[tuple[int, str]]]:
    commit, shallow_ends = head(tree)
    edits: dict[str, list[tuple[int, str]]] = {}
    for age, step in enumerate(_commits(tree, shallow_ends) if commit else ()):
        for path in step.documents:
            edits.setdefault(path, []).append((age, step.commit))
    return edits


def _steps_by_path(changes: Iterable[list[str]]) -> dict[str, list[int]]:
    steps: dict[str, list[int]] = {}
    for step, changed in enumerate(changes):
        for path in changed:
            steps.setdefault(path, []).append(step)
    return steps


@table
def _deleted_below(tree: WorkingTree) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for path in _deletions(tree):
        for folder in paths.ancestors(path):
            files.setdefault(folder, []).append(path)
    return files


@query
def _trace_folder(history: History, folder: str, since_step: int | None) -> Move | None:
    if not folder or history.tree.is_listed(folder):
        return None
    files = history.former_files(folder)
    return folder_move(folder, files, lambda path: history.trace(path, since_step))


@stored
def _commits(tree: WorkingTree, shallow_ends: str) -> list[Step]:
    """What a commit did never changes, so only new commits are read."""
    head(tree)
    with git_objects(tree) as git:
        return read_steps(git, {step.commit: step for step in tree.cache.previous() or ()})


@stored
def _uncommitted(tree: WorkingTree) -> Step:
    if tree.git is None or not head(tree)[0]:
        return Step(UNCOMMITTED, [], [])
    tree.listing()
    _, deleted, added, displaced, _ = parse_step(UNCOMMITTED, tree.git.ask(*STAGED_CHANGES) or "")
    deleted = [path for path in deleted + tree.deleted if path not in tree.files]
    return Step(UNCOMMITTED, deleted, added + tree.untracked if deleted else [], displaced)


@table
def _newly_added(tree: WorkingTree) -> dict[str, None]:
    return dict.fromkeys(_uncommitted(tree).added)


@stored
def _renames(tree: WorkingTree, commit: str, of_documents: bool) -> Renames:
    with git_objects(tree) as git:
        if commit:
            return committed_renames(git, commit, of_documents)
        tree.listing()
        for path in _uncommitted(tree).added:
            tree.stamp(path)
        return uncommitted_renames(git, set(tree.files))


@query
def _sources(tree: WorkingTree, commit: str, of_documents: bool) -> dict[str, str]:
    return {new: old for old, (new, _) in _renames(tree, commit, of_documents).items()}


def folder_move(
    folder: str, files: Iterable[str], trace: Callable[[str], Move | None]
) -> Move | None:
    """Where a folder went, judged by its files. It is certain only if they stayed together."""
    places: Counter[str] = Counter()
    surest: dict[str, Move] = {}
    for path in files:
        move, tail = trace(path), path[len(folder) :]
        if move and ("/" + move.path).endswith(tail):
            place = move.path[: -len(tail)]
            places[place] += 1
            if move.certain or place not in surest:
                surest[place] = move
    if not places:
        return None
    place = places.most_common(1)[0][0]
    return Move(place, surest[place].commit, surest[place].certain and len(places) == 1)
