"""Carries out a plan on disk: all of it, or after any failure or interruption, none."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.workspace.git import GitError
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.working_tree import WorkingTree

_PATHS_PER_COMMAND = 100
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def carry_out(tree: WorkingTree, plan: PlannedTree, moves: Sequence[tuple[str, str]] = ()) -> None:
    """`moves` are the files and folders to move, as pairs of repository paths."""
    writer = _Writer(tree)
    try:
        with _handling(signal.default_int_handler, *_ENDINGS):
            writer.move_all(moves)
            for path, content in plan.contents.items():
                writer.write(path, content)
            for path in sorted(plan.retargeted):
                writer.retarget(path, plan.symlinks[path])
    except BaseException as error:
        with _handling(signal.SIG_IGN, signal.SIGINT, *_ENDINGS):
            writer.undo()
        if isinstance(error, OSError | GitError):
            raise UsageError(f"{error}; nothing was changed") from error
        raise


@contextlib.contextmanager
def _handling(handler: Callable[..., object] | signal.Handlers, *signals: int) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


class _Writer:
    """Notes how to undo each step before taking it, so no interruption falls between the two."""

    def __init__(self, tree: WorkingTree) -> None:
        self._tree = tree
        self._undo: list[Callable[[], object]] = []

    def undo(self) -> None:
        for step in reversed(self._undo):
            with contextlib.suppress(OSError):  # the step may never have been taken
                step()

    def write(self, path: str, content: bytes) -> None:
        location = self._tree.absolute(path)
        self._make_folder(paths.parent(path))
        self._keep(location)
        _replace(location, content)

    def retarget(self, path: str, target: str) -> None:
        location = self._tree.absolute(path)
        self._undo.append(partial(_link, location, os.readlink(location)))
        _link(location, target)

    def move_all(self, moves: Sequence[tuple[str, str]]) -> None:
        git = self._tree.git
        if git and moves:
            self._keep(os.path.join(git.root, git.run("rev-parse", "--git-path", "index").strip()))
        untracked = set(self._tree.untracked)
        tracked = {
            old
            for old, _ in moves
            for file in (old, *self._tree.files_under(old))
            if file in self._tree.files and file not in untracked
        }
        aside = {
            old: f".sphinx-dynamo-{os.getpid()}/{n}" for n, old in enumerate(_in_the_way(moves))
        }
        self._move([(old, at, old in tracked) for old, at in aside.items()])
        self._move([(aside.get(old, old), new, old in tracked) for old, new in moves])

    def _move(self, moves: Sequence[tuple[str, str, bool]]) -> None:
        git, absolute = self._tree.git, self._tree.absolute
        into_folder: dict[str, list[str]] = {}
        for _, new, _ in moves:
            self._make_folder(paths.parent(new))
        for old, new, is_tracked in moves:
            self._undo.append(partial(_move_back, absolute(old), absolute(new)))
            if git is None or not is_tracked:
                os.rename(absolute(old), absolute(new))
            elif paths.name(old) == paths.name(new):
                into_folder.setdefault(paths.parent(new) or ".", []).append(old)
            else:
                git.run("mv", "--", old, new)
        for folder, sources in into_folder.items():
            while git and sources:
                git.run("mv", "--", *sources[:_PATHS_PER_COMMAND], folder)
                del sources[:_PATHS_PER_COMMAND]
        left = {folder for old, _, _ in moves for folder in paths.ancestors(old) if folder}
        for folder in sorted(left, reverse=True):
            with contextlib.suppress(OSError):  # it is not empty
                os.rmdir(absolute(folder))

    def _make_folder(self, folder: str) -> None:
        for step in reversed([folder, *paths.ancestors(folder)]):
            location = self._tree.absolute(step)
            if not os.path.isdir(location):
                self._undo.append(partial(os.rmdir, location))
                os.mkdir(location)

    def _keep(self, location: str) -> None:
        if os.path.exists(location):
            with open(location, "rb") as stream:
                self._undo.append(partial(_replace, location, stream.read()))
        else:
            self._undo.append(partial(os.remove, location))


def _in_the_way(moves: Sequence[tuple[str, str]]) -> list[str]:
    """The sources whose name, or whose folder's, a destination needs. Some file systems take a
    change of letter case for no change."""
    folders = {folder for old, _ in moves for folder in paths.ancestors(old)}
    needed = {
        p.lower() for _, new in moves for p in (new, *paths.ancestors(new)) if p not in folders
    }
    return [
        old for old, _ in moves if any(p.lower() in needed for p in (old, *paths.ancestors(old)))
    ]


def _move_back(old: str, new: str) -> None:
    if not os.path.lexists(old):
        os.makedirs(os.path.dirname(old), exist_ok=True)
        os.rename(new, old)


def _replace(location: str, content: bytes) -> None:
    with tempfile.TemporaryDirectory(
        dir=os.path.dirname(location), prefix=".sphinx-dynamo-"
    ) as aside:
        draft = os.path.join(aside, "draft")
        with open(draft, "wb") as stream:
            stream.write(content)
        if os.path.exists(location):
            shutil.copymode(location, draft)
        os.replace(draft, location)


def _link(location: str, target: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(location)
    os.symlink(target, location)
