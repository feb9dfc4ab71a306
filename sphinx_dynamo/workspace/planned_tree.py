"""The tree that moves and edits would leave. Nothing is written until it is complete."""

import re
from collections.abc import Iterable, Iterator, Mapping
lazy from difflib import unified_diff

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.workspace.cache import Cache
from sphinx_dynamo.workspace.text_edits import EditableText, line_end_of
from sphinx_dynamo.workspace.tree import Kind, Tree


class PlannedTree(Tree):
    def __init__(self, base: Tree, moved: Mapping[str, str] | None = None) -> None:
        """`moved` gives the new path of each file that moves."""
        super().__init__()
        self.base, self.moved = base, moved or {}
        self.sources = {new: old for old, new in self.moved.items()}
        self.files: set[str] = {*base.files}.difference(self.moved).union(self.sources)
        self.symlinks = {self.moved.get(path, path): to for path, to in base.symlinks.items()}
        self.submodules = base.submodules
        self.contents: dict[str, bytes] = {}
        self.retargeted: set[str] = set()
        self._originals: dict[str, bytes | None] = {}

    def is_ignored(self, path: str) -> bool:
        return self.base.is_ignored(path)

    def files_on_disk(self, folder: str) -> list[str]:
        return self.base.files_on_disk(folder)

    def _unlisted_kind(self, path: str) -> Kind | None:
        has_left = self.base.is_listed(path) or self.base.real(path) != path
        return None if has_left else self.base._unlisted_kind(path)

    def _read(self, path: str) -> bytes:
        if path in self.contents:
            return self.contents[path]
        return self._originals.get(path) or self._read_base(path) or b""

    def _read_base(self, path: str) -> bytes | None:
        source = self.sources.get(path, path)
        is_there = self.base.kind(source) and (path in self.sources or path not in self.moved)
        return self.base.read_bytes(source) if is_there else None

    def original(self, path: str) -> bytes | None:
        """The content on which the edits of a file are based; None for a new file."""
        if path not in self._originals:
            self._originals[path] = self._read_base(path)
        return self._originals[path]

    def text(self, path: str) -> str:
        """A file as planned so far, byte for byte; empty for a new file."""
        path = self.real(path)
        content = self.contents[path] if path in self.contents else self.original(path)
        return (content or b"").decode(errors="surrogateescape")

    def write(self, path: str, text: str) -> None:
        """Replace a whole file, in its own line ends."""
        self._store(self.real(path), text.replace("\n", line_end_of(self.text(path))))

    def apply(self, edits: Iterable[Edit]) -> None:
        """Make edits unchecked. Their positions are those of the files before this call."""
        by_file: dict[str, list[Edit]] = {}
        for edit in dict.fromkeys(edits):
            if edit.line == 0:
                self.symlinks[edit.path] = edit.new
                self.retargeted.add(edit.path)
                self.cache = Cache()
            else:
                by_file.setdefault(self.real(edit.path), []).append(edit)
        for path, file_edits in by_file.items():
            self._store(path, EditableText(self.text(path)).edited(file_edits))

    def _store(self, path: str, text: str) -> None:
        if paths.is_outside(path):
            raise UsageError(f"{path} lies outside the repository; nothing was changed")
        self.cache = Cache()  # what was read from this tree no longer holds
        content = text.encode(errors="surrogateescape")
        if content == (self.original(path) or b""):
            self.contents.pop(path, None)
        else:
            self.contents[path] = content
            self.files.add(path)

    def changed(self) -> list[str]:
        """The files and symlinks that get new content."""
        return sorted(self.contents.keys() | self.retargeted)

    def diff(self) -> Iterator[str]:
        """The lines of a patch that `git apply` accepts."""
        for path in sorted({*self.changed(), *self.sources}):
            old = self.sources.get(path, path)
            is_new = self.base.kind(old) is None and old not in self.base.symlinks
            yield f"diff --git a/{old} b/{path}\n"
            if old != path:
                yield f"rename from {old}\nrename to {path}\n"
            elif is_new:
                yield "new file mode 100644\n"
            if path in self.retargeted:
                texts = [self.base.symlinks[old], self.symlinks[path]]
            elif path in self.contents:
                texts = [
                    part.decode(errors="replace")
                    for part in (self.original(path) or b"", self.contents[path])
                ]
            else:
                continue
            before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in texts)
            for line in unified_diff(
                before, after, "/dev/null" if is_new else f"a/{old}", f"b/{path}"
            ):
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
