"""The lock that writing commands share, and the record of a write that is under way."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
lazy import json

lazy import filelock

from sphinx_dynamo.model.finding import UsageError
lazy from sphinx_dynamo.workspace.steps import STEP_TYPES, Step

_QUIET_SECONDS = 2


def _state_folder(root: str, git_dir: str | None) -> str:
    if git_dir:
        return os.path.join(git_dir, "sphinx-dynamo")
    return os.path.join(root, ".sphinx-dynamo")


def _lock(root: str, git_dir: str | None) -> filelock.BaseFileLock:
    """The system releases it when the process dies. One thread may take it many times."""
    return filelock.FileLock(os.path.join(_state_folder(root, git_dir), "lock"), is_singleton=True)


@contextlib.contextmanager
def write_lock(root: str, git_dir: str | None, resuming: bool = False) -> Iterator[None]:
    """Wait until no other command is writing. Raises UsageError if one was killed half way."""
    lock = _lock(root, git_dir)
    try:
        lock.acquire(timeout=_QUIET_SECONDS)
    except filelock.Timeout:
        print("Waiting for another sphinx-dynamo command to finish.", file=sys.stderr)
        lock.acquire()
    try:
        if not resuming and (report := Journal(root, git_dir).report()):
            raise UsageError(report)
        if not git_dir:  # the folder may become a repository later
            with open(os.path.join(_state_folder(root, None), ".gitignore"), "wb") as stream:
                stream.write(b"*\n")
        yield
    finally:
        lock.release()


def unfinished_write(root: str, git_dir: str | None) -> str | None:
    """What a killed command left half done and how to finish it, or None."""
    journal = Journal(root, git_dir)
    if os.path.exists(journal.file):
        # While the lock is held, the journal belongs to a command that is still running.
        with contextlib.suppress(OSError), _lock(root, git_dir).acquire(blocking=False):
            return journal.report()
    return None


class Journal:
    """A file that holds the steps on one line, and then a dot for each step that is done."""

    def __init__(self, root: str, git_dir: str | None) -> None:
        self.file = os.path.join(_state_folder(root, git_dir), "journal")
        self._steps_end = 0

    def begin(self, steps: Sequence[Step]) -> None:
        line = json.dumps([(type(step).__name__, *step) for step in steps]).encode() + b"\n"
        self._steps_end = len(line)
        with open(self.file, "wb") as stream:
            stream.write(line)

    def record(self, done: int) -> None:
        with open(self.file, "r+b") as stream:
            stream.seek(self._steps_end + max(done - 1, 0))
            stream.write(b"." if done else b"")
            stream.truncate()

    def end(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.remove(self.file)

    def read(self) -> tuple[list[Step], int]:
        """The steps, and how many are done. The next one may have been begun."""
        try:
            with open(self.file, "rb") as stream:
                line, dots = stream.readline(), stream.read()
        except FileNotFoundError:
            return [], 0
        if not line.endswith(b"\n"):  # killed before the first step
            return [], 0
        self._steps_end = len(line)
        return [STEP_TYPES[kind](*fields) for kind, *fields in json.loads(line)], len(dots)

    def report(self) -> str | None:
        steps, done = self.read()
        if done == len(steps):
            return None
        return (
            f"an earlier command was killed half way. Done: {_listed(steps[:done])}. "
            f"Left to do: {_listed(steps[done:])}. Finish it with: sphinx-dynamo resume "
            "(add --discard if you have put the files back yourself)"
        )


def _listed(steps: Sequence[Step], most: int = 5) -> str:
    rest = [f"and {len(steps) - most} more"] if len(steps) > most else []
    return ", ".join([*map(str, steps[:most]), *rest]) or "nothing"
