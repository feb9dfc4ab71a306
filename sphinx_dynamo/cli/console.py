"""What the commands share: opening the checker, and printing to a terminal."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence

from sphinx_dynamo.engine.checker import Checker
from sphinx_dynamo.engine.formats import as_text
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding
from sphinx_dynamo.project import open_tree
from sphinx_dynamo.workspace.journal import unfinished_write, write_lock

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1


@contextlib.contextmanager
def open_checker(options: Namespace, writes: bool = False) -> Iterator[Checker]:
    """The checker for the current folder. A command that `writes` holds the lock throughout."""
    stated = vars(options)
    tree = open_tree(".", options.git)
    git, state = tree.git, (tree.root, tree.git.git_dir if tree.git else None)
    if writes and git:
        git.close()  # it listed the files before the lock was taken
    elif not writes and (unfinished := unfinished_write(*state)):
        print(f"sphinx-dynamo: {unfinished}", file=sys.stderr)
    with write_lock(*state) if writes else contextlib.nullcontext():
        checker = Checker(
            tree.root,
            since=stated.get("since"),
            use_cache=not stated.get("no_cache"),
            new_only=stated.get("new_only", False),
            tracked_only=stated.get("staged", False),
            trusts_guesses=stated.get("unsafe_fixes", False),
            git=None if writes else git,
        )
        sys.stderr.write(as_text([f for f in checker.warnings if f.level == WARNING]))
        with checker:
            yield checker


class Progress:
    """Counts files on a terminal, once a run has taken long enough to be noticed."""

    def __init__(self) -> None:
        self._count, self._next = 0, time.monotonic() + _QUIET_SECONDS

    def step(self) -> None:
        self._count += 1
        if time.monotonic() >= self._next and sys.stderr.isatty():
            self._next = time.monotonic() + _REDRAW_SECONDS
            # The cursor goes back to the start, so that the next output covers this.
            print(f"{self._count} files", end="\r", file=sys.stderr, flush=True)


def print_findings(findings: Sequence[Finding]) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    sys.stdout.write(as_text(findings, colour))


def status_of(findings: Sequence[Finding]) -> int:
    """1 if any finding is an error, else 0."""
    return int(any(finding.level == ERROR for finding in findings))
