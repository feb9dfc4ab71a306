"""The renames of one commit, or of the uncommitted changes, and how far to trust each."""

import os
from collections.abc import Iterator
lazy import shutil
lazy import tempfile

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.rename_chains import Change, broken_chains

Renames = dict[str, tuple[str, bool]]
"""Old path to the new one, and whether that pairing is certain."""

_EMPTY_BLOBS = ("e69de29", "473a0f4")  # in SHA-1 and SHA-256
_DOCUMENT_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt", ".inc", ".ipynb", ".html")
_MARKER_FILES = ("__init__.py", "py.typed", ".gitkeep", ".keep")


def is_document(path: str) -> bool:
    return paths.suffix(path) in _DOCUMENT_SUFFIXES


def committed_renames(git: Git, commit: str, of_documents: bool) -> Renames:
    """The renames of a commit. `of_documents` leaves code out, which makes git much faster."""
    among = [f":(icase)*{suffix}" for suffix in _DOCUMENT_SUFFIXES if of_documents]
    return _detect_renames(git, ["diff-tree", "-r", f"{commit}^", commit, "--", *among])


def uncommitted_renames(git: Git, files: set[str]) -> Renames:
    """The renames since HEAD, staged or not. `files` are those that exist now."""
    with tempfile.TemporaryDirectory() as scratch:
        # A scratch index and object store let git see untracked files and change nothing.
        index, objects = (
            os.path.join(git.root, git.ask("rev-parse", "--git-path", name) or "")
            for name in ("index", "objects")
        )
        env = {
            "GIT_INDEX_FILE": os.path.join(scratch, "index"),
            "GIT_OBJECT_DIRECTORY": scratch,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": objects,
        }
        if os.path.exists(index):
            shutil.copy2(index, env["GIT_INDEX_FILE"])
        git.ask("-c", "core.splitIndex=false", "add", "--intent-to-add", ".", env=env)
        on_disk = _detect_renames(git, ["diff-index", "HEAD", "--"], env)
    # The index still has a page as `git mv` left it, however much it was edited since.
    staged = _detect_renames(git, ["diff-index", "--cached", "HEAD", "--"])
    return on_disk | {old: new for old, new in staged.items() if new[0] in files}


def _detect_renames(git: Git, command: list[str], env: dict[str, str] | None = None) -> Renames:
    options = ["-z", "--raw", "--no-abbrev", "--diff-filter=RDM", "-l5000"]
    raw = git.ask(command[0], *options, "-M", *command[1:], env=env)
    if raw is None:  # a partial clone lacks the old contents, but can pair identical files
        raw = git.ask(command[0], *options, "-M100%", *command[1:], env=env)
    changes = list(_parse_raw(raw or "", is_on_disk=env is not None))
    twins: dict[str, tuple[list[str], list[str]]] = {}
    for change in (change for change in changes if change.status != "M"):
        old, new = twins.setdefault(change.old_blob, ([], []))
        old.append(change.old)
        new += [change.new] if change.new else []
    renames = {old: new for group in twins.values() for old, new in _pair_twins(*group)}
    for deleted, successor in broken_chains(git, changes):
        renames.pop(deleted, None)
        if successor:  # links to that path now mean two pages, so a person must sort them out
            renames[deleted] = (successor, False)
    empty = next((blob for blob in twins if blob.startswith(_EMPTY_BLOBS)), "")
    return _doubt_lone_markers(renames, set(twins.get(empty, ([], []))[0]))


def _parse_raw(raw: str, is_on_disk: bool) -> Iterator[Change]:
    fields = iter(raw.split("\0")[:-1])
    for header in fields:
        _, _, old_blob, new_blob, status = header.split()
        old = next(fields)
        new = next(fields) if status[0] == "R" else old if status[0] == "M" else ""
        yield Change(status, old, new, old_blob, "" if is_on_disk else new_blob)


def _doubt_lone_markers(renames: Renames, empty: set[str]) -> Renames:
    """Mark the move of an empty `__init__.py` as a guess, unless a neighbour moved with it."""
    markers = {
        old: new
        for old, (new, _) in renames.items()
        if old in empty and paths.name(old) in _MARKER_FILES
    }
    folder_moves = {
        pair
        for old, (new, _) in renames.items()
        if markers and old not in markers
        for pair in zip(paths.ancestors(old), paths.ancestors(new), strict=False)
    }
    return renames | {
        old: (new, False)
        for old, new in markers.items()
        if (paths.parent(old), paths.parent(new)) not in folder_moves
    }


def _pair_twins(old: list[str], new: list[str]) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Pair files of identical content by the ends of their paths; git pairs them arbitrarily."""
    if len(old) == len(new) == 1:
        yield old[0], (new[0], True)
        return
    for depth in range(max(path.count("/") for path in old) + 1, 0, -1):
        groups: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
        for side, members in enumerate((old, new)):
            for path in members:
                groups.setdefault(tuple(path.split("/")[-depth:]), ([], []))[side].append(path)
        pairs = {a[0]: b[0] for a, b in groups.values() if len(a) == len(b) == 1}
        yield from ((source, (target, True)) for source, target in pairs.items())
        taken = set(pairs.values())
        old, new = [p for p in old if p not in pairs], [p for p in new if p not in taken]
    for source, target in zip(old, new, strict=False):
        yield source, (target, len(old) == 1)
