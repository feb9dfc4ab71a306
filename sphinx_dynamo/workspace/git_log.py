"""Reads from git's log which files each commit added, changed and deleted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.renames import is_document

MAX_COMMITS = 10_000
_CHANGES = ("-z", "--no-renames", "--raw", "--no-abbrev")
STAGED_CHANGES = ("diff-index", "--cached", *_CHANGES, "--diff-filter=ADM", "HEAD", "--")
_LOG = ("log", *_CHANGES, "-c", "--no-show-signature", "--format=%x01%H")
_WALK = ("--topo-order", f"--max-count={MAX_COMMITS}", "HEAD", "--")
READ_HISTORY = (*_LOG, *_WALK)
"""The git command that a run with no cache needs first, and that takes the longest."""
_RAW_ROW = re.compile(r" ([0-9a-f]{40,}+) ([0-9a-f]++) ([A-Z])\3*+\0([^\0]*+)")


class Step(NamedTuple):
    """A commit, the paths that it deleted and, if there are any, those that it added."""

    commit: str
    deleted: list[str]
    added: list[str]
    displaced: frozendict[str, str] = frozendict()
    """Where a file went whose name another one took, as in a swap. Git calls it modified."""
    documents: tuple[str, ...] = ()
    """The documents that it added or modified."""


def read_steps(git: Git, known: dict[str, Step]) -> list[Step]:
    """The commits, newest first. Those that are `known` are not read again.

    Renames are slow to detect, so that waits until a path of that commit is asked for.
    """
    if not known:
        return list(_read_log(git, _WALK))
    commits = (git.ask("rev-list", *_WALK) or "").split()
    if new := "".join(f"{commit}\n" for commit in commits if commit not in known):
        known |= {step.commit: step for step in _read_log(git, ("--no-walk", "--stdin"), new)}
    return [known[commit] for commit in commits if commit in known]


def _read_log(git: Git, which: tuple[str, ...], feed: str = "") -> Iterator[Step]:
    for entry in (git.ask(*_LOG, *which, feed=feed) or "").split("\x01")[1:]:
        commit, _, changes = entry.partition("\0")
        step = parse_step(commit, changes)
        yield step if step.deleted else step._replace(added=[])


def parse_step(commit: str, raw: str) -> Step:
    """Reads `--raw` output. A merge has a status for each parent, and counts where they agree."""
    rows = _RAW_ROW.findall(raw)
    modified = (row for row in rows if row[2] == "M")
    old_blobs = {row[0] for row in rows}
    displaced = {}
    if taken := [(old, path) for old, new, _, path in modified if new != old and new in old_blobs]:
        by_blob: dict[str, list[str]] = {}
        for _, new_blob, _, path in rows:
            by_blob.setdefault(new_blob, []).append(path)
        displaced = {path: by_blob[old][0] for old, path in taken if len(by_blob.get(old, ())) == 1}
    deleted, added = ([row[3] for row in rows if row[2] == mark] for mark in "DA")
    documents = tuple(row[3] for row in rows if row[2] != "D" and is_document(row[3]))
    return Step(commit, deleted, added, frozendict(displaced), documents)
