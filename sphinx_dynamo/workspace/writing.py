"""The transaction through which every command writes: all of a plan lands, or none of it."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import batched

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.workspace.git_runner import GitError
from sphinx_dynamo.workspace.journal import Journal, write_lock
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.steps import Conflict, Rename, Retarget, Step, Write
from sphinx_dynamo.workspace.working_tree import WorkingTree

_PATHS_PER_COMMAND = 100
_PARKING_FOLDER = ".sphinx-dynamo-moving"
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_FAILURES = (OSError, GitError, Conflict)


def carry_out(tree: WorkingTree, plan: PlannedTree, moves: Sequence[tuple[str, str]] = ()) -> None:
    """Make the moves, which are pairs of repository paths, and write the plan's files.

    Raises UsageError, with everything undone, if a step fails or a file has changed meanwhile.
    """
    git_dir = tree.git.git_dir if tree.git else None
    journal, done = Journal(tree.root, git_dir), 0
    with write_lock(tree.root, git_dir):
        for path in (plan.sources.get(new, new) for new in plan.contents):
            if tree.has_changed(path):
                raise UsageError(f"{path} has changed since it was read; nothing was changed")
        steps = [*_renames(tree, moves), *_writes(tree, plan)]
        try:
            with _handling(signal.default_int_handler, *_STOP_SIGNALS):
                journal.begin(steps)
                for step in steps:
                    step.run(tree)
                    done += 1
                    journal.record(done)
        except BaseException as error:
            with _handling(signal.SIG_IGN, signal.SIGINT, *_STOP_SIGNALS):
                # A step that found a conflict has changed nothing.
                kept = _undo(tree, journal, steps[: done + (not isinstance(error, Conflict))])
                journal.end()
            if kept:
                raise UsageError(f"{error or 'interrupted'}; not undone: {kept}") from error
            if isinstance(error, _FAILURES):
                raise UsageError(f"{error}; nothing was changed") from error
            raise
        journal.end()


def resume(tree: WorkingTree, discard: bool = False) -> list[str]:
    """Finish the write of a killed command, or forget it. Returns what could not be done."""
    git_dir = tree.git.git_dir if tree.git else None
    journal = Journal(tree.root, git_dir)
    with write_lock(tree.root, git_dir, resuming=True):
        steps, done = journal.read()
        if not discard and done < len(steps) and (undone := _undone_since(tree, steps[:done])):
            raise UsageError(
                f"the step `{undone}` has been undone since, so the rest no longer fits; "
                "forget it with: sphinx-dynamo resume --discard"
            )
        conflicts = []
        for number in () if discard else range(done, len(steps)):
            try:
                steps[number].run(tree, may_be_begun=number == done)
            except Conflict as conflict:
                conflicts.append(str(conflict))
            journal.record(number + 1)
        journal.end()
    return conflicts


def _undone_since(tree: WorkingTree, done: Sequence[Step]) -> Step | None:
    """A step whose effect is gone, as after `git reset --hard`. Parking is meant not to last."""
    lasting = (
        step
        for step in done
        if not (isinstance(step, Rename) and paths.is_under(step.destinations[0], _PARKING_FOLDER))
    )
    return next((step for step in lasting if step.is_pending(tree)), None)


def _undo(tree: WorkingTree, journal: Journal, steps: Sequence[Step]) -> str:
    """Undo the steps, of which the last may be half done. Returns what had to stay, and why."""
    kept = []
    for number in reversed(range(len(steps))):
        with contextlib.suppress(OSError):  # a full disk must not stop the undoing
            journal.record(number)
        try:
            steps[number].inverse().run(tree, may_be_begun=number == len(steps) - 1)
        except _FAILURES as error:
            kept.append(f"{steps[number]} ({error})")
    return ", ".join(kept)


@contextlib.contextmanager
def _handling(handler: Callable[..., object] | signal.Handlers, *signals: int) -> Iterator[None]:
    """Only the main thread may set a handler, and only it is ever interrupted by one."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in signals if is_main}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def _writes(tree: WorkingTree, plan: PlannedTree) -> Iterator[Step]:
    for path, content in plan.contents.items():
        original = plan.original(path)
        before = None if original is None else original.decode(errors="surrogateescape")
        yield Write(path, before, content.decode(errors="surrogateescape"))
    for path in sorted(plan.retargeted):
        target = os.readlink(tree.absolute(plan.sources.get(path, path)))
        yield Retarget(path, target, plan.symlinks[path])


def _renames(tree: WorkingTree, moves: Sequence[tuple[str, str]]) -> Iterator[Rename]:
    """First park the sources whose names are needed, as in a swap. Then move everything."""
    untracked = set(tree.untracked)

    def is_tracked(old: str) -> bool:
        files = (old, *tree.files_under(old))
        return bool(tree.git) and any(f in tree.files and f not in untracked for f in files)

    parked = {old: f"{_PARKING_FOLDER}/{n}" for n, old in enumerate(_in_the_way(moves))}
    yield from (Rename([old], [at], is_tracked(old)) for old, at in parked.items())
    batches: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for old, new in moves:
        if is_tracked(old) and old not in parked and paths.name(old) == paths.name(new):
            batches.setdefault((paths.parent(old), paths.parent(new)), []).append((old, new))
        else:
            yield Rename([parked.get(old, old)], [new], is_tracked(old))
    for pairs in batches.values():
        for batch in batched(pairs, _PATHS_PER_COMMAND, strict=False):
            yield Rename([old for old, _ in batch], [new for _, new in batch], True)


def _in_the_way(moves: Sequence[tuple[str, str]]) -> list[str]:
    """The sources whose name, or whose folder's name, a destination needs, in any letter case."""
    folders = {folder for old, _ in moves for folder in paths.ancestors(old)}
    needed = {
        p.lower() for _, new in moves for p in (new, *paths.ancestors(new)) if p not in folders
    }
    return [
        old for old, _ in moves if any(p.lower() in needed for p in (old, *paths.ancestors(old)))
    ]
