"""Finds the renames that git gets wrong when one file takes the name of another.

After `medium` became `large` and `small` became `medium`, git sees `medium` as modified. If the
pages are alike, it then reports that `small` became `large`.
"""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.git import Git

_MAX_FILES_PER_LINE = 8
"""A line that more files than this gained or lost says nothing about any one of them."""
_MAX_FILES_TO_READ_ALL = 40

type _Lines = frozenset[bytes]


class Change(NamedTuple):
    """A row of `git diff --raw`."""

    status: str
    old: str
    new: str
    old_blob: str
    new_blob: str
    """Empty where the new version is a file on disk, which git has not stored."""


def broken_chains(git: Git, changes: Sequence[Change]) -> Iterator[tuple[str, str | None]]:
    """Each deleted path whose rename is missing or wrong, and the modified file that it became."""
    modified = [change for change in changes if change.status == "M"]
    by_blob = {change.new_blob: change.new for change in modified}
    inexact = []
    for change in changes:
        if change.status in ("M", "R100"):
            continue
        if change.old_blob in by_blob:
            yield change.old, by_blob[change.old_blob]
        elif change.new:
            inexact.append(change)
    versions = {change.new: _versions(git, change) for change in _suspects(modified, inexact)}
    earlier = _Index({path: (old, old - new) for path, (old, new) in versions.items()})
    later = _Index({path: (new, new - old) for path, (old, new) in versions.items()})
    for change in inexact if versions else ():
        old, new = _versions(git, change)
        if (successor := later.closer(old, new)) or earlier.closer(new, old):
            yield change.old, successor


def _suspects(modified: list[Change], renamed: list[Change]) -> list[Change]:
    """The modified files to read. Of many, only those beside, or named like, a renamed one."""
    ends = [path for change in renamed for path in (change.old, change.new)]
    suffixes, folders, names = (set(map(f, ends)) for f in (paths.suffix, paths.parent, paths.name))
    alike = [change for change in modified if paths.suffix(change.new) in suffixes]
    if len(alike) <= _MAX_FILES_TO_READ_ALL:
        return alike
    return [c for c in alike if paths.parent(c.new) in folders or paths.name(c.new) in names]


class _Index:
    """One version of each modified file, found by the lines that its other version lacks."""

    def __init__(self, files: dict[str, tuple[_Lines, _Lines]]) -> None:
        self._lines = {path: lines for path, (lines, _) in files.items()}
        self._holders: dict[bytes, list[str]] = {}
        for path, (_, changed) in files.items():
            for line in changed:
                self._holders.setdefault(line, []).append(path)

    def closer(self, lines: _Lines, rival: _Lines) -> str | None:
        """A file that is more like `lines` than `rival` is."""
        holders = (self._holders.get(line, ()) for line in sorted(lines - rival))
        votes = Counter(p for found in holders if len(found) <= _MAX_FILES_PER_LINE for p in found)
        for path, _ in votes.most_common(1):
            if _likeness(lines, self._lines[path]) > _likeness(lines, rival):
                return path
        return None


def _likeness(one: _Lines, other: _Lines) -> float:
    return len(one & other) / len(one | other)


def _versions(git: Git, change: Change) -> tuple[_Lines, _Lines]:
    new = git.blob(change.new_blob) if change.new_blob else _on_disk(git, change.new)
    old = git.blob(change.old_blob)
    return frozenset((old or b"").splitlines()), frozenset((new or b"").splitlines())


def _on_disk(git: Git, path: str) -> bytes | None:
    location = os.path.join(git.root, path)
    if not os.path.islink(location):
        with contextlib.suppress(OSError), open(location, "rb") as stream:
            return stream.read()
    return None
