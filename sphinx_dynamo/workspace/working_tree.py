"""The files on disk, listed by git where there is git."""

import contextlib
import errno
import os
import re
import stat
import time
import zlib
from collections.abc import Iterator

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.cache import Cache, digest
from sphinx_dynamo.workspace.git import LIST_FILES, Git
from sphinx_dynamo.workspace.tree import (
    MAX_FILE_BYTES,
    SUBMODULE_MODE,
    SYMLINK_MODE,
    Kind,
    Tree,
)

_TOOL_FOLDERS = {"node_modules", "__pycache__", "_build", "site-packages"}
_COARSEST_CLOCK_NS = 2_000_000_000


class WorkingTree(Tree):
    def __init__(self, root: str, git: Git | None, cache: Cache) -> None:
        self.root, self.git, self.cache = root, git, cache
        self.files, self.symlinks, self.submodules = set(), {}, set()
        self.untracked: list[str] = []
        self.deleted: list[str] = []
        self.absent: set[str] = set()
        """Tracked files that a sparse checkout leaves off the disk."""
        self._entries: dict[str, set[str]] = {}
        cache.define("stamp", self._stamp)
        cache.define("disk", self._kind_on_disk)
        cache.define("ignored", git.is_ignored if git else lambda path: False)
        cache.define("walk", lambda folder: "\0".join(sorted(self._walk(folder))))
        if git:
            listing = git.run(*LIST_FILES)
            cache.define("index", lambda _: digest(listing))
            self._take_listing("\0" + listing)
        else:
            self.files.update(self._walk(""))
            self._read_symlinks(sorted(self.files))

    def absolute(self, path: str) -> str:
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

    def is_ignored(self, path: str) -> bool:
        can_exist = not paths.is_outside(path) and "\0" not in path
        return can_exist and bool(self.cache.fact("ignored", path))

    def files_on_disk(self, folder: str) -> list[str]:
        return [path for path in self.cache.fact("walk", folder).split("\0") if path]

    def _take_listing(self, listing: str) -> None:
        def tracked(start: str) -> list[str]:
            """Rows read `STATUS MODE OBJECT STAGE<tab>PATH`."""
            return re.findall(f"\0{start}[^\t\0]*\t([^\0]*)", listing)

        others = re.findall("\0\\? ([^\0]*)", listing)
        self.untracked = [path for path in others if not path.endswith("/")]
        self.deleted = tracked("R")
        self.submodules = {
            *tracked(f". {SUBMODULE_MODE}"),
            *(p[:-1] for p in others if p[-1] == "/"),
        }
        self.absent = {path for path in tracked("S") if not os.path.lexists(self.absolute(path))}
        self.files = {*tracked("[^?]"), *self.untracked}.difference(self.deleted, self.submodules)
        self._read_symlinks(tracked(f". {SYMLINK_MODE}") + self.untracked)

    def _walk(self, top: str) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self.absolute(top)):
            if "pyvenv.cfg" in names or ".buildinfo" in names:  # an environment, or built HTML
                subfolders.clear()
                continue
            subfolders[:] = [s for s in subfolders if s[0] != "." and s not in _TOOL_FOLDERS]
            names += [s for s in subfolders if os.path.islink(os.path.join(folder, s))]
            base = os.path.relpath(folder, self.root).replace(os.sep, "/")
            yield from (paths.join(base, name) for name in names)

    def _read_symlinks(self, candidates: list[str]) -> None:
        for path in candidates:
            with contextlib.suppress(OSError):  # not a symlink
                target = os.readlink(self.absolute(path))
                if os.path.isabs(target):
                    target = paths.relative(self.path_of(target), paths.parent(path))
                self.symlinks[path] = target.replace(os.sep, "/")

    def _unlisted_kind(self, path: str) -> Kind | None:
        kind: Kind | None = self.cache.fact("disk", path)
        return kind

    def _kind_on_disk(self, path: str) -> Kind | None:
        location = self.absolute(path)
        if not os.path.exists(location):
            return None
        if paths.is_outside(path):
            return "folder" if os.path.isdir(location) else "file"
        for step in (path, *paths.ancestors(path)):
            if step and not self._has_entry(paths.parent(step), paths.name(step)):
                return None  # only a file system that ignores case finds it
        if not os.path.isdir(location):
            return "file"
        # `git mv` leaves empty folders behind, which no other checkout has.
        return "folder" if any(names for _, _, names in os.walk(location)) else None

    def _has_entry(self, folder: str, name: str) -> bool:
        entries = self._entries.setdefault(folder, set())
        if name not in entries:  # a build may have made it since the folder was last listed
            with contextlib.suppress(OSError):
                entries.update(os.listdir(self.absolute(folder)))
        return name in entries

    def _read(self, path: str) -> bytes:
        self.cache.depend("stamp", path)
        return self._content(path)

    def _content(self, path: str) -> bytes:
        location = f"{self.root}/{path}"
        if not self.is_listed(path) and paths.is_outside(self.path_of(os.path.realpath(location))):
            raise OSError(errno.EACCES, "it leads outside the repository")
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file")
        with open(location, "rb", buffering=0) as stream:
            return stream.read(MAX_FILE_BYTES + 1 if status.st_size > MAX_FILE_BYTES else -1)

    def _stamp(self, path: str) -> str:
        try:
            status = os.stat(f"{self.root}/{path}")
            stamp = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
            if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _COARSEST_CLOCK_NS:
                # A second edit within one clock tick would leave the times as they are.
                stamp += f" {zlib.crc32(self._content(path))}"
        except OSError:
            return ""
        return stamp
