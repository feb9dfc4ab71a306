"""A set of files: the working tree, a commit, or the tree that a planned move would leave.

Lookups compare names exactly, so every system gives the answers that Linux and GitHub give.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Set
from typing import Literal

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.workspace.cache import Cache, query, stored, table
from sphinx_dynamo.workspace.git import Git

MAX_FILE_BYTES = 32 * 2**20
MAX_SYMLINK_HOPS = 40
SYMLINK_MODE, SUBMODULE_MODE = "120000", "160000"

Kind = Literal["file", "folder"]


class Tree(ABC):
    """Files by their repository paths. A subclass lists and reads them."""

    __slots__ = ("cache",)

    files: Set[str]
    """Every file and symlink that git tracks or would track."""
    symlinks: dict[str, str]
    """Each symlink's target, as written."""
    submodules: set[str]

    def __init__(self) -> None:
        self.cache = Cache()

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        return Tree.own_tree, ()

    @staticmethod
    def own_tree() -> None:
        """Stands in a cache file for the tree whose cache it is."""
        raise NotImplementedError("only the reader of a cache file knows which tree that is")

    @abstractmethod
    def _read(self, path: str) -> bytes:
        """At most one byte more than MAX_FILE_BYTES of a real file. Raises OSError."""

    @property
    def folders(self) -> Set[str]:
        """Every folder that holds a listed file, and the root."""
        return _folder_set(self)

    @stored
    def files_under(self, folder: str) -> list[str]:
        """The listed files below a folder, sorted, without following symlinks."""
        files = _sorted_files(self)
        if not folder:
            return files
        return files[bisect_left(files, folder + "/") : bisect_left(files, folder + "0")]

    @stored
    def named(self, *names: str) -> list[str]:
        """The listed files with one of these base names, sorted."""
        return [p for p in _sorted_files(self) if p.endswith(names) and paths.name(p) in names]

    def real(self, path: str) -> str:
        """`path` with its symlinks followed. It may not exist, or lie outside the repository."""
        symlinks = self.symlinks
        if not symlinks:
            return path
        for _ in range(MAX_SYMLINK_HOPS):
            link = path
            while link and link not in symlinks:
                link = link.rpartition("/")[0]
            if not link:
                break
            path = paths.join(paths.parent(link), symlinks[link] + path[len(link) :])
        return path

    def kind(self, path: str) -> Kind | None:
        """What is at `path`, following symlinks."""
        path = self.real(path)
        if path in self.files:
            return None if path in self.symlinks else "file"
        return "folder" if path in self.folders else self._unlisted_kind(path)

    def _unlisted_kind(self, path: str) -> Kind | None:
        return None

    def is_ignored(self, path: str) -> bool:
        return False

    def files_on_disk(self, folder: str) -> list[str]:
        """The files below a folder that git does not list, such as a submodule."""
        return []

    def is_listed(self, path: str) -> bool:
        """Whether the repository's host shows `path`: it exists and git does not ignore it."""
        return path in self.files or path in self.folders

    def in_submodule(self, path: str) -> bool:
        return any(paths.is_under(path, folder) for folder in self.submodules)

    def read_bytes(self, path: str) -> bytes:
        """Raises InputError for a file that is missing, too large or outside the repository."""
        real = self.real(path)
        if paths.is_outside(real):
            raise _unreadable(path, "lies outside the repository, so it is not read")
        try:
            content = self._read(real)
        except OSError as error:
            raise _unreadable(path, f"cannot be read: {error.strerror}") from error
        if len(content) > MAX_FILE_BYTES:
            raise _unreadable(path, f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
        return content

    def read_text(self, path: str) -> str:
        """The file's text without its byte order mark, line ends unchanged."""
        try:
            return self.read_bytes(path).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise _unreadable(path, "is not UTF-8 text; save it as UTF-8", line) from error


@query
def _sorted_files(tree: Tree) -> list[str]:
    return sorted(tree.files)


@query
def _folder_set(tree: Tree) -> Set[str]:
    return _folders(tree).keys()


@table
def _folders(tree: Tree) -> dict[str, None]:
    found = dict.fromkeys(["", *tree.submodules])
    for folder in sorted({path.rpartition("/")[0] for path in (*tree.files, *tree.submodules)}):
        while folder not in found:
            found[folder] = None
            folder = paths.parent(folder)
    return found


def _unreadable(path: str, reason: str, line: int = 1) -> InputError:
    return InputError(Place(path, line).finding("file-unreadable", f"{path} {reason}"))


class CommitTree(Tree):
    """The files of one commit."""

    def __init__(self, git: Git, commit: str) -> None:
        super().__init__()
        self.git = git
        self.lacking: set[str] = set()
        """The files that were asked for, but that a partial clone does not have."""
        rows = git.ask("ls-tree", "-rz", "--full-tree", commit)
        self.is_listable, listing = rows is not None, "\0" + (rows or "")

        def objects(kind: str) -> dict[str, str]:
            """Rows read `MODE TYPE OBJECT<tab>PATH`."""
            return {path: name for name, path in re.findall(f"\0{kind} (\\w+)\t([^\0]*)", listing)}

        self.blobs, self.submodules = objects(r"\d+ blob"), set(objects(f"{SUBMODULE_MODE} commit"))
        self.files = set(self.blobs)
        self.symlinks = {
            path: target.decode(errors="replace")
            for path, name in objects(f"{SYMLINK_MODE} blob").items()
            if (target := git.blob(name))
        }

    def _read(self, path: str) -> bytes:
        if path in self.blobs:
            if (content := self.git.blob(self.blobs[path])) is not None:
                return content
            self.lacking.add(path)
        raise FileNotFoundError(0, "this clone lacks it")
