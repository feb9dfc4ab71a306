"""Where files went, by git's rename detection: committed, staged or merely moved on disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.cache import Cache
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.renames import (
    Renames,
    committed_renames,
    is_document,
    uncommitted_renames,
)
from sphinx_dynamo.workspace.working_tree import WorkingTree

MAX_COMMITS = 10_000
UNCOMMITTED = ""
_CHANGES = ("-z", "--no-renames", "--name-status")
_STAGED = ("diff-index", "--cached", *_CHANGES, "--diff-filter=AD", "HEAD", "--")
Step = tuple[str, list[str], list[str]]
"""A commit, the paths that it deleted and, if there are any, those that it added."""


class Move(NamedTuple):
    path: str
    commit: str
    certain: bool = True

    @property
    def when(self) -> str:
        return f"in {self.commit[:7]}" if self.commit else "(not committed yet)"


class _Log(NamedTuple):
    """The steps that deleted something, newest first, and the steps at which each path changed."""

    commits: list[str]
    deleted: dict[str, list[int]]
    added: dict[str, list[int]]


class History:
    are_moves_mended = False
    """Set once `mv` has mended the links of what it moved."""

    def __init__(self, tree: WorkingTree, cache: Cache) -> None:
        self._tree, self._cache = tree, cache
        git = tree.git
        cache.define("commit", lambda _: f"{git.head} {git.shallow_ends}" if git else "")
        cache.define("unedited-source", self._unedited_source)
        if git and git.head and cache.is_cold:
            git.start(*_STAGED)  # the first relative link will need it

    def trace(self, path: str, since_step: int | None = None) -> Move | None:
        """Where a file or folder is now, if it moved.

        With `since_step`, the file meant is the one that had this path just before that step.
        """
        deleted = self._log().deleted
        if path not in deleted:
            return self._trace_folder(path, since_step)
        move, step = None, deleted[path][0] if since_step is None else since_step
        while later := [s for s in deleted.get(path, ()) if s <= step]:
            commit = self._log().commits[later[-1]]
            renamed = self._renames(commit, path).get(path)
            if renamed is None:
                break
            path, step = renamed[0], later[-1] - 1
            move = Move(path, commit, renamed[1] and (move is None or move.certain))
        return move if self._tree.is_listed(path) else None

    def last_deleted(self, path: str) -> int | None:
        """The newest step at which a file left this path."""
        return next(iter(self._log().deleted.get(path, ())), None)

    def earlier_paths(self, path: str) -> Iterator[tuple[str, int, Move]]:
        """Each path that a file had, newest first, with the step and the move that left it."""
        log, step = self._log(), 0
        while earlier := [s for s in log.added.get(path, ()) if s >= step]:
            commit = log.commits[earlier[0]]
            old = self._source(commit, path)
            if old is None:
                return
            yield old, earlier[0], Move(path, commit, self._renames(commit, path)[old][1])
            path, step = old, earlier[0] + 1

    def text_before(self, move: Move, old: str) -> bytes:
        """The content that a file had at its old path, if this clone has it."""
        git = self._tree.git
        return (git and git.blob(f"{move.commit}^:{old}" if move.commit else f"HEAD:{old}")) or b""

    def unedited_source(self, path: str) -> str | None:
        """The committed path of a file that has been moved since, and not changed."""
        # A fact of its own, as every page asks: staging or committing then spares their results.
        source: str | None = self._cache.fact("unedited-source", path)
        return source

    def _unedited_source(self, path: str) -> str | None:
        git = self._tree.git
        if (
            git is None
            or git.head is None
            or self.are_moves_mended
            or path not in self._cache.once("history:new", lambda: set(self._uncommitted(git)[2]))
        ):
            return None

        old = self._source(UNCOMMITTED, path)
        committed = old and git.blob(f"HEAD:{old}")
        if not committed or self._tree.kind(path) != "file":
            return None
        return old if committed.split() == self._tree.read_bytes(path).split() else None

    def stored(self, name: str, compute: Callable[[], Any]) -> Any:
        """A result made from git's objects. It is kept only if git had all of them."""
        git = self._tree.git
        assert git is not None

        def watched() -> Any:
            before, value = git.refusals, compute()
            if git.refusals > before:
                self._cache.distrust()
            return value

        return self._cache.stored(name, watched, isolated=True)

    def _trace_folder(self, folder: str, since_step: int | None) -> Move | None:
        def by_folder() -> dict[str, list[str]]:
            files: dict[str, list[str]] = {}
            for path in self._log().deleted:
                for ancestor in paths.ancestors(path):
                    files.setdefault(ancestor, []).append(path)
            return files

        def trace() -> Move | None:
            files = self._cache.once("history:folders", by_folder).get(folder, ())
            return folder_move(folder, files, lambda path: self.trace(path, since_step))

        if not folder or self._tree.is_listed(folder):
            return None
        return self._cache.once(f"history:folder:{since_step}:{folder}", trace)

    def _log(self) -> _Log:
        def index() -> _Log:
            git = self._tree.git
            log = _Log([], {}, {})
            self._cache.depend("commit")
            if git is None or git.head is None:
                return log
            steps = [step for step in self._commits(git) if step[1]]
            for step, (commit, deleted, added) in enumerate([self._uncommitted(git), *steps]):
                log.commits.append(commit)
                for changed, changes in ((deleted, log.deleted), (added, log.added)):
                    for path in changed:
                        changes.setdefault(path, []).append(step)
            return log

        return self._cache.once("history", index)

    def _commits(self, git: Git) -> Any:
        """What a commit did never changes, so only new commits are read."""

        def read() -> list[Step]:
            self._cache.depend("commit")
            return _steps(git, {step[0]: step for step in self._cache.outdated(name) or ()})

        name = f"log:{git.shallow_ends}"
        return self.stored(name, read)

    def _uncommitted(self, git: Git) -> Any:
        def compare() -> Step:
            self._cache.depend("commit")
            self._cache.depend("index")
            deleted, added = _deleted_and_added((git.ask(*_STAGED) or "").split("\0"))
            deleted = [
                path for path in deleted + self._tree.deleted if path not in self._tree.files
            ]
            return UNCOMMITTED, deleted, added + self._tree.untracked if deleted else []

        return self._cache.stored("history:uncommitted", compare)

    def _source(self, commit: str, path: str) -> str | None:
        def sources() -> dict[str, str]:
            return {new: old for old, (new, _) in self._renames(commit, path).items()}

        return self._cache.once(f"history:sources:{commit}:{is_document(path)}", sources).get(path)

    def _renames(self, commit: str, like: str) -> Renames:
        """At least those of the files of one kind."""
        git, of_documents = self._tree.git, bool(commit) and is_document(like)
        assert git is not None

        def detect() -> Renames:
            if commit:
                return committed_renames(git, commit, of_documents)
            for path in self._uncommitted(git)[2]:
                self._cache.depend("stamp", path)
            return uncommitted_renames(git, self._tree.files)

        renames: Renames = self.stored(f"renames:{commit}:{of_documents}", detect)
        return renames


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


def _steps(git: Git, known: dict[str, Step]) -> list[Step]:
    """Detecting renames is slow, so it waits until a path of that commit is asked for."""
    walk = ("--topo-order", f"--max-count={MAX_COMMITS}", "HEAD", "--")
    if not known:
        return list(_read_log(git, walk))
    commits = (git.ask("rev-list", *walk) or "").split()
    if new := "".join(f"{commit}\n" for commit in commits if commit not in known):
        known |= {step[0]: step for step in _read_log(git, ("--no-walk", "--stdin"), new)}
    return [known[commit] for commit in commits if commit in known]


def _read_log(git: Git, which: tuple[str, ...], feed: str = "") -> Iterator[Step]:
    options = (*_CHANGES, "--no-show-signature", "--format=%x01%H")
    for entry in (git.ask("log", *options, *which, feed=feed) or "").split("\x01")[1:]:
        commit, _, changes = entry.partition("\0")
        deleted, added = _deleted_and_added(changes.lstrip("\n").split("\0"))
        yield commit, deleted, added if deleted else []


def _deleted_and_added(fields: list[str]) -> tuple[list[str], list[str]]:
    changes = list(zip(fields[::2], fields[1::2], strict=False))
    return [p for mark, p in changes if mark == "D"], [p for mark, p in changes if mark == "A"]
