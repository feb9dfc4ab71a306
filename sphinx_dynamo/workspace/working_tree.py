"""The files on disk, listed by git where there is git, and any text that an editor has not saved.

Whatever looks at the disk here is a `@fact`, so that the cache knows what each result read.
"""

import contextlib
import errno
import os
import re
import stat
import time
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.cache import fact, key_of, stored, table
from sphinx_dynamo.workspace.git import LIST_FILES, Git
from sphinx_dynamo.workspace.tree import MAX_FILE_BYTES, SUBMODULE_MODE, SYMLINK_MODE, Kind, Tree

_TOOL_FOLDERS = {"node_modules", "__pycache__", "_build", "site-packages"}
_COARSEST_CLOCK_NS = 2_000_000_000


class _Status(NamedTuple):
    """What git's list of files says besides their names."""

    untracked: list[str]
    deleted: list[str]
    submodules: set[str]
    sparse: tuple[str, ...]
    possible_symlinks: tuple[str, ...]


class WorkingTree(Tree):
    """The repository as it is now."""

    __slots__ = ("_tracked_only", "_unsaved", "files", "git", "root")

    def __init__(self, root: str, git: Git | None, tracked_only: bool = False) -> None:
        """With `tracked_only`, a file that the next commit would lack does not exist."""
        super().__init__()
        self.root, self.git, self._tracked_only = root, git, tracked_only
        self._unsaved: dict[str, bytes] = {}
        self.files = _files(self).keys()

    def refresh(self) -> None:
        """Notice all that has changed on disk and in git."""
        if self.git:
            self.git.close()
        self.git = Git.find(self.root)
        self.cache.refresh()

    def refresh_files(self) -> None:
        """Notice changed contents, and new files that git does not list, without asking git."""
        if self.git:
            self.git.forget_status()
        facts = (WorkingTree.stamp, WorkingTree._unlisted_kind, WorkingTree.files_on_disk)
        names = [key_of(function)[0] for function in facts]
        self.cache.refresh(key for key in self.cache.entries.keys if key[0] in names)

    def set_unsaved(self, path: str, text: str | None) -> None:
        """Read `text` in place of a file's content; with None, read the disk again."""
        if text is None:
            self._unsaved.pop(path, None)
            if self.git:
                self.git.forget_status()  # the file may have been saved
        else:
            self._unsaved[path] = text.encode(errors="replace")
        self.cache.refresh([key_of(WorkingTree.stamp, self, path), key_of(_unsaved_files, self)])

    @property
    @stored
    def symlinks(self) -> dict[str, str]:  # type: ignore[override]
        return _symlink_targets(self, _status(self).possible_symlinks)

    @property
    @stored
    def submodules(self) -> set[str]:  # type: ignore[override]
        return _status(self).submodules

    @property
    @stored
    def absent(self) -> set[str]:
        """The tracked files that a sparse checkout leaves off the disk."""
        return _not_on_disk(self, _status(self).sparse)

    @property
    def untracked(self) -> list[str]:
        return _status(self).untracked

    @property
    def deleted(self) -> list[str]:
        """The files that git tracks, but that are gone from the disk."""
        return _status(self).deleted

    def differing_files(self, commit: str) -> list[str]:
        """The files that may differ from a commit's. Only the list of files is tracked."""
        self.listing()
        git = self.git
        status = git.status if git else None
        committed: str | None = ""
        if git and commit != git.head:
            options = ("-r", "--name-only", "-z", "--no-renames", "--ignore-submodules")
            committed = git.ask("diff-tree", *options, commit, "HEAD", "--")
        if status is None or committed is None:  # a partial clone may lack the commit's folders
            return sorted(self.files)
        named = [*status, *committed.split("\0")]
        return sorted({*filter(None, named), *self.untracked, *_unsaved_files(self)})

    def unstaged_files(self) -> set[str]:
        """The tracked files that may differ from what is staged."""
        status = self.git.status if self.git else {}
        return set(self.files) if status is None else {f for f in status if status[f][1] != " "}

    def absolute(self, path: str) -> str:
        """The location on disk of a repository path."""
        return os.path.normpath(os.path.join(self.root, path))

    def path_of(self, location: str | os.PathLike[str]) -> str:
        """The repository path of a location on disk, whose own name is kept if it is a symlink."""
        folder, name = os.path.split(os.path.abspath(location))
        if os.path.realpath(location) == self.root:
            return ""
        try:
            path = os.path.relpath(os.path.join(os.path.realpath(folder), name), self.root)
        except ValueError:  # another Windows drive
            return f"../{name}"
        return path.replace(os.sep, "/")

    @fact
    def is_ignored(self, path: str) -> bool:
        can_exist = not paths.is_outside(path) and "\0" not in path
        return can_exist and self.git is not None and self.git.is_ignored(path)

    @fact
    def files_on_disk(self, folder: str) -> list[str]:
        return sorted(self._walk(folder))

    @fact
    def listing(self) -> str:
        """Git's index and untracked files, each row after a NUL. It changes when either does."""
        if self.git is None:
            return "".join(f"\0? {path}" for path in sorted(self._walk("")))
        listing = "\0" + self.git.run(*LIST_FILES)
        return re.sub("\0\\? [^\0]*", "", listing) if self._tracked_only else listing

    def staged_rows(self) -> list[str]:
        """A row for each file in git's index: what names its content, a tab, and its path."""
        return re.findall("\0[^?R] ([^\0]*)", self.listing())

    @fact
    def stamp(self, path: str) -> str:
        """Text that changes whenever a file's content does."""
        if path in self._unsaved:
            return f"unsaved {hash(self._unsaved[path])} {os.getpid()}"
        try:
            status = os.stat(location := f"{self.root}/{path}")
            stamp = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
            if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _COARSEST_CLOCK_NS:
                # A second edit within one clock tick would leave the times as they are.
                stamp += f" {zlib.crc32(_content(location))}"
        except OSError:
            return ""
        return stamp

    def has_changed(self, path: str) -> bool:
        """Whether a file on disk differs from when it was first read."""
        seen = self.stamp(path).split()
        try:
            status = os.stat(location := f"{self.root}/{path}")
            now = [status.st_mtime_ns, status.st_ctime_ns, status.st_size]
            now += [zlib.crc32(_content(location))] if len(seen) > len(now) else []
        except OSError:
            now = []
        return seen != [str(part) for part in now]

    @fact
    def _unlisted_kind(self, path: str) -> Kind | None:
        location = self.absolute(path)
        if not os.path.exists(location):
            return None
        if paths.is_outside(path):
            return "folder" if os.path.isdir(location) else "file"
        if not self._is_spelt_exactly(path) or self._is_left_out(path):
            return None
        if not os.path.isdir(location):
            return "file"
        # `git mv` leaves empty folders behind, which no other checkout has.
        return "folder" if any(names for _, _, names in os.walk(location)) else None

    def _is_spelt_exactly(self, path: str) -> bool:
        """Whether a file system that minds letter case would find an existing path too."""
        with contextlib.suppress(OSError):
            return all(
                paths.name(step) in os.listdir(self.absolute(paths.parent(step)))
                for step in (path, *paths.ancestors(path))
                if step
            )
        return False

    def _is_left_out(self, path: str) -> bool:
        """Whether an unlisted path is missing from the list only because it is untracked."""
        if not (self._tracked_only and self.git) or self.git.is_ignored(path):
            return False
        above = (folder for folder in paths.ancestors(path) if folder)
        return not any(os.path.exists(self.absolute(f"{folder}/.git")) for folder in above)

    def _walk(self, top: str) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self.absolute(top)):
            if "pyvenv.cfg" in names or ".buildinfo" in names:  # an environment, or built HTML
                subfolders.clear()
                continue
            subfolders[:] = [s for s in subfolders if s[0] != "." and s not in _TOOL_FOLDERS]
            names += [s for s in subfolders if os.path.islink(os.path.join(folder, s))]
            base = os.path.relpath(folder, self.root).replace(os.sep, "/")
            yield from (paths.join(base, name) for name in names)

    def _read(self, path: str) -> bytes:
        stamp = self.stamp(path)
        if path in self._unsaved:
            return self._unsaved[path]
        location = f"{self.root}/{path}"
        if path not in self.files and paths.is_outside(self.path_of(os.path.realpath(location))):
            raise OSError(errno.EACCES, "it leads outside the repository")
        return _recent_content(location, stamp)


def _content(location: str) -> bytes:
    status = os.stat(location)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    with open(location, "rb", buffering=0) as stream:
        return stream.read(MAX_FILE_BYTES + 1 if status.st_size > MAX_FILE_BYTES else -1)


@lru_cache(maxsize=16)
def _recent_content(location: str, stamp: str) -> bytes:
    """One file is often read by several checks in a row."""
    return _content(location)


def _tracked(listing: str, start: str) -> list[str]:
    """The paths of the rows, which read `STATUS MODE OBJECT STAGE<tab>PATH`, with this start."""
    return re.findall(f"\0{start}[^\t\0]*\t([^\0]*)", listing)


@stored
def _status(tree: WorkingTree) -> _Status:
    listing = tree.listing()
    others = re.findall("\0\\? ([^\0]*)", listing)
    untracked = [path for path in others if not path.endswith("/")]
    nested_repositories = [path[:-1] for path in others if path.endswith("/")]
    return _Status(
        untracked,
        _tracked(listing, "R"),
        {*_tracked(listing, f". {SUBMODULE_MODE}"), *nested_repositories},
        tuple(_tracked(listing, "S")),
        (*_tracked(listing, f". {SYMLINK_MODE}"), *untracked),
    )


@table
def _files(tree: WorkingTree) -> dict[str, None]:
    status = _status(tree)
    files = {*_tracked(tree.listing(), "[^?]"), *status.untracked}
    files.difference_update(status.deleted, status.submodules)
    files.update(path for path in _unsaved_files(tree) if not tree.is_ignored(path))
    return dict.fromkeys(sorted(files))


@fact
def _unsaved_files(tree: WorkingTree) -> list[str]:
    return sorted(tree._unsaved)


@fact
def _symlink_targets(tree: WorkingTree, candidates: tuple[str, ...]) -> dict[str, str]:
    targets = {}
    for path in candidates:
        with contextlib.suppress(OSError):  # not a symlink
            target = os.readlink(tree.absolute(path))
            if os.path.isabs(target):
                target = paths.relative(tree.path_of(target), paths.parent(path))
            targets[path] = target.replace(os.sep, "/")
    return targets


@fact
def _not_on_disk(tree: WorkingTree, files: tuple[str, ...]) -> set[str]:
    return {path for path in files if not os.path.lexists(tree.absolute(path))}
