"""One repository while an editor works on it."""

import os
from collections.abc import Iterable
from threading import Event

from pygls.uris import from_fs_path, to_fs_path

from sphinx_dynamo.engine.checker import Checker
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, Finding, InputError
from sphinx_dynamo.workspace.text_edits import with_line_feeds


class Session:
    """A checker that reads the editor's buffers in place of their files."""

    def __init__(self, folder: str) -> None:
        """`folder` is spelt as the editor spells it, perhaps through a symlink."""
        self.checker = Checker(folder)
        self.tree, self._folder = self.checker.tree, folder
        self.findings: dict[str, list[Finding]] = {}
        """Those of the last check, by file."""
        self.touched: set[str] = set()
        """The files whose text has changed since their findings were last published."""
        self.failure = ""
        """Why the last check gave no result, if it gave none."""
        self.ended = Event()
        self._uris: dict[str, str] = {}
        self._unedited: dict[str, str] = {}
        """The text of each open file that has not been typed in since it was read or saved."""

    def end(self) -> None:
        """Stop watching the disk, and keep the cache for the next start."""
        self.ended.set()
        self.checker.close()

    def path_of(self, uri: str) -> str | None:
        """The real file that a URI names; None if that is not among the repository's files."""
        location = to_fs_path(uri)
        path = self.tree.path_of(os.path.realpath(location)) if location else ".."
        return None if paths.is_outside(path) or ".git" in path.split("/") else path

    def name_of(self, uri: str) -> str:
        """The path that a URI names, which may be a symlink's, or lie outside."""
        return self.tree.path_of(to_fs_path(uri) or os.sep)

    def uri_of(self, path: str) -> str:
        """The URI by which the editor knows a file."""
        if path in self._uris:
            return self._uris[path]
        folder = self.tree.path_of(os.path.realpath(self._folder))
        location = self.tree.absolute(path)
        if paths.is_under(path, folder):
            location = os.path.join(self._folder, paths.relative(path, folder))
        return from_fs_path(os.path.normpath(location)) or ""

    def lines(self, path: str) -> list[str]:
        """A file's lines as the editor shows them; one empty line if it cannot be read."""
        try:
            content = self.tree.read_bytes(path)
        except InputError:
            content = b""
        return with_line_feeds(content.decode("utf-8-sig", errors="replace")).split("\n")

    def open(self, path: str, uri: str, text: str) -> None:
        """Take a buffer that was just opened. If it has text but no file, the text counts."""
        self._uris[path] = uri
        if text and not os.path.exists(self.tree.absolute(path)):
            self.edit(path, text)
        else:
            self.save(path, text)

    def edit(self, path: str, text: str) -> None:
        self._unedited.pop(path, None)
        self.checker.set_unsaved(path, text)

    def save(self, path: str, text: str) -> None:
        self._unedited[path] = text
        self._follow_disk([path])

    def close(self, path: str) -> None:
        self._uris.pop(path, None)
        self._unedited.pop(path, None)
        self.checker.set_unsaved(path, None)

    def refresh(self) -> None:
        """Notice what has changed on disk and in git."""
        self.checker.refresh()
        self._follow_disk(self._unedited)

    def check(self) -> list[str]:
        """Bring `findings` up to date. Returns the files whose findings differ from before."""
        self.checker.forget_unused()
        try:
            found = self.checker.warnings + self.checker.check().findings
        except InputError as error:
            found = [finding._replace(level=ERROR) for finding in error.findings]
        before, self.findings = self.findings, {}
        for finding in found:
            self.findings.setdefault(finding.path, []).append(finding)
        return [p for p in before | self.findings if before.get(p) != self.findings.get(p)]

    def _follow_disk(self, unedited: Iterable[str]) -> None:
        """An editor keeps the tab of a file that a branch switch deletes. The file is gone."""
        for path in unedited:
            exists = os.path.isfile(self.tree.absolute(path))
            self.checker.set_unsaved(path, self._unedited[path] if exists else None)
