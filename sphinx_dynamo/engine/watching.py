"""Waits for changes on disk and in git that could change the findings."""

import os
from collections.abc import Iterator
from threading import Event

import watchfiles

from sphinx_dynamo.workspace.working_tree import WorkingTree

_GIT_STATE = frozenset(
    ("HEAD", "index", "refs", "packed-refs", "reftable", "config", "info", "shallow")
)
"""The names in git's folder that hold what is checked out, tracked, ignored and published."""
_POLL_MS = 100


def changes(tree: WorkingTree, stop: Event | None = None) -> Iterator[None]:
    """Yields as soon as the watch is in place, and then after each burst of changes."""
    git_folders = []
    if tree.git:  # a worktree has a folder of its own, and shares the branches
        shared = tree.git.run("rev-parse", "--path-format=absolute", "--git-common-dir").strip()
        git_folders = [os.path.realpath(folder) for folder in (tree.git.git_dir, shared)]
    return _watch(tree.root, git_folders, stop)


def _watch(root: str, git_folders: list[str], stop: Event | None) -> Iterator[None]:
    is_source = watchfiles.DefaultFilter()

    def matters(change: watchfiles.Change, location: str) -> bool:
        for folder in git_folders:
            if location.startswith(folder + os.sep):
                return location[len(folder) + 1 :].partition(os.sep)[0] in _GIT_STATE
        return is_source(change, location.removeprefix(root))

    bursts = watchfiles.watch(
        root,
        *{folder for folder in git_folders if not folder.startswith(root + os.sep)},
        watch_filter=matters,
        stop_event=stop,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, burst in enumerate(bursts):
        if burst or number == 0:
            yield
