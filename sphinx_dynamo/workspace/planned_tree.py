"""The tree that moves and edits would leave. Nothing is written until it is complete."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
lazy from difflib import unified_diff

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.workspace.tree import Kind, Tree

_BOM = "\ufeff"


class PlannedTree(Tree):
    def __init__(self, base: Tree, moved: Mapping[str, str] | None = None) -> None:
        """`moved` gives the new path of each file that moves."""
        self.base, self.moved = base, moved or {}
        self.sources = {new: old for old, new in self.moved.items()}
        self.files = (base.files - self.moved.keys()) | self.sources.keys()
        self.symlinks = {self.moved.get(path, path): to for path, to in base.symlinks.items()}
        self.submodules = base.submodules
        self.contents: dict[str, bytes] = {}
        self.retargeted: set[str] = set()

    def is_ignored(self, path: str) -> bool:
        return self.base.is_ignored(path)

    def files_on_disk(self, folder: str) -> list[str]:
        return self.base.files_on_disk(folder)

    def _unlisted_kind(self, path: str) -> Kind | None:
        has_left = self.base.is_listed(path) or self.base.real(path) != path
        return None if has_left else self.base._unlisted_kind(path)

    def _read(self, path: str) -> bytes:
        return self.contents[path] if path in self.contents else self._original(path)

    def _original(self, path: str) -> bytes:
        source = self.sources.get(path, path)
        is_there = self.base.kind(source) and (path in self.sources or path not in self.moved)
        return self.base.read_bytes(source) if is_there else b""

    def write(self, path: str, text: str) -> None:
        """Replace a whole file, in its own line ends."""
        self._store(self.real(path), text.replace("\n", _line_end(self._text(path))))

    def apply(self, edits: Iterable[Edit]) -> None:
        """Positions are those of the files as they stand before this call."""
        by_file: dict[str, list[Edit]] = {}
        for edit in dict.fromkeys(edits):
            if edit.line == 0:
                self.symlinks[edit.path] = edit.new
                self.retargeted.add(edit.path)
            else:
                by_file.setdefault(self.real(edit.path), []).append(edit)
        for path, file_edits in by_file.items():
            self._store(path, _edited(self._text(path), file_edits))

    def _text(self, path: str) -> str:
        return self._read(self.real(path)).decode(errors="surrogateescape")

    def _store(self, path: str, text: str) -> None:
        if paths.is_outside(path):
            raise UsageError(f"{path} lies outside the repository; nothing was changed")
        content = text.encode(errors="surrogateescape")
        if content == self._original(path):
            self.contents.pop(path, None)
        else:
            self.contents[path] = content
            self.files.add(path)

    def changed(self) -> list[str]:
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
                    for part in (self._original(path), self.contents[path])
                ]
            else:
                continue
            before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in texts)
            for line in unified_diff(
                before, after, "/dev/null" if is_new else f"a/{old}", f"b/{path}"
            ):
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _line_end(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def _edited(text: str, edits: list[Edit]) -> str:
    if re.search("\r(?!\n)", text):
        raise UsageError(
            f"{edits[0].path} has a line that ends with CR alone; save it with LF or CRLF"
        )
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))][:-1]
    starts[0] = int(text.startswith(_BOM))
    line_end, parts, done = _line_end(text), [], 0
    is_open = bool(text.removeprefix(_BOM)) and not text.endswith("\n")
    for edit in sorted(edits, key=lambda edit: (edit.line, edit.column, bool(edit.old))):
        appends = edit.line > len(starts)
        start = len(text) if appends else starts[edit.line - 1] + edit.column - 1
        if start < done:
            continue  # it overlaps an earlier edit; a second run sees what is left
        old = re.compile(r"\r?\n".join(map(re.escape, re.split(r"\r?\n", edit.old))))
        match = old.match(text, start)
        if match is None:
            place = f"{edit.path}:{edit.line}:{edit.column}"
            raise UsageError(f"{place}: cannot edit {edit.old} in place; nothing was changed")
        parts += [text[done:start], line_end * (appends and is_open)]
        parts.append(edit.new.replace("\r\n", "\n").replace("\n", line_end))
        done, is_open = match.end(), is_open and not appends
    return "".join([*parts, text[done:]])
