"""Keeps a cache between runs. A file that is damaged, or from other code, is disregarded."""

import contextlib
import io
import os
import pickle
import sys
import zlib
from enum import Enum
from typing import Any

from sphinx_dynamo import __version__
from sphinx_dynamo.workspace.cache import FUNCTIONS, VALID, key_of
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree

_SECONDS_PER_ENTRY = 1e-5
"""About how long it takes to write the file, for each of its entries."""
_PLAIN_TYPES = ("frozendict", "str", "bytearray", "complex", "Ellipsis", "range")


class CacheFile:
    """The file of one tree's cache."""

    def __init__(self, tree: WorkingTree, name: str | None) -> None:
        """Loads the file. With no name or no git, nothing is read or written."""
        location = (
            tree.git and name and os.path.join(tree.git.git_dir, "sphinx-dynamo", f"{name}.cache")
        )
        self._tree, self._location = tree, location or None
        self.is_cold = True
        self._edition = _edition() if location else b""
        with contextlib.suppress(OSError), open(location or os.devnull, "rb") as stream:
            checksum, content = stream.read(4), stream.read()
            if content and checksum == self._checksum(content):
                tree.cache.restore(self.unpack(content), self.unpack)
                self.is_cold = False

    def save(self) -> None:
        """Does nothing if the next run can redo the new work, such as one page, in less time."""
        cache = self._tree.cache
        is_quick_to_redo = cache.seconds_computing < len(cache.numbers) * _SECONDS_PER_ENTRY
        if self._location is None or (is_quick_to_redo and not self.is_cold):
            return
        content, draft = self.export(), f"{self._location}.{os.getpid()}"
        with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
            os.makedirs(os.path.dirname(self._location), exist_ok=True)
            with open(draft, "wb") as stream:
                stream.writelines((self._checksum(content), content))
            os.replace(draft, self._location)
        with contextlib.suppress(OSError):
            os.remove(draft)

    def export(self) -> bytes:
        """The entries that this run used, and all that those read."""
        entries, values = self._tree.cache.used()
        for number, value in values.items():
            entries.states[number] = entries.states[number] or VALID
            if number not in entries.packed and FUNCTIONS[entries.keys[number][0]][1] == "stored":
                entries.packed[number] = pickle.dumps(value)
        return pickle.dumps(entries)

    def adopt(self, exported: bytes) -> None:
        """Take what another process of this run exported."""
        self._tree.cache.adopt(self.unpack(exported), self.unpack)

    def unpack(self, content: bytes) -> Any:
        return _Unpickler(io.BytesIO(content), self._tree).load()

    def _checksum(self, content: bytes) -> bytes:
        return zlib.crc32(content, zlib.crc32(self._edition)).to_bytes(4)


class _Unpickler(pickle.Unpickler):
    """Makes only plain values, so that a planted file can run no code."""

    def __init__(self, stream: io.BytesIO, tree: Tree) -> None:
        super().__init__(stream)
        self._tree = tree

    def find_class(self, module: str, name: str) -> Any:
        if name == Tree.own_tree.__qualname__:
            return lambda: self._tree
        if module == "builtins" and name in _PLAIN_TYPES:
            return super().find_class(module, name)
        if module.startswith("sphinx_dynamo.") and "." not in name:
            found = super().find_class(module, name)
            is_value_type = isinstance(found, type) and issubclass(found, (tuple, Enum))
            if is_value_type or key_of(found)[0] in FUNCTIONS:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a plain value")


def _edition() -> bytes:
    """Changes with the code, since an install from git keeps its version number."""
    package = os.path.dirname(os.path.dirname(__file__))
    newest = 0
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        newest = max([newest, *(os.stat(f"{folder}/{name}").st_mtime_ns for name in names)])
    return f"{__version__} {newest} {sys.version}".encode()
