"""Answers the editor's messages. Each handler runs on the event loop, one at a time."""

import asyncio
import os
import threading
from collections.abc import Iterable, Iterator

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from sphinx_dynamo import __version__
from sphinx_dynamo.engine.watching import changes
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.server.diagnostics import diagnostic
from sphinx_dynamo.server.positions import Positions
from sphinx_dynamo.server.session import Session

_PAUSE_SECONDS = 0.001
"""Long enough to read the keystrokes that queued up during a check, and check them as one."""


class Server(LanguageServer):
    """Keeps a session for each repository of the workspace, and publishes its findings."""

    def __init__(self) -> None:
        # pygls would apply a partial change by lines that also end at a form feed.
        super().__init__("sphinx-dynamo", __version__, types.TextDocumentSyncKind.Full)
        self._folders: dict[str, Session] = {}
        """By the URI of each workspace folder. Those in one repository share a session."""
        self._due: dict[Session, asyncio.TimerHandle] = {}

    def add_folder(self, uri: str) -> None:
        """Start to check the repository that holds a folder."""
        session = Session(to_fs_path(uri) or os.getcwd())
        for other in self._folders.values():
            if other.tree.root == session.tree.root:
                session.checker.close()
                self._folders[uri] = other
                return
        self._folders[uri] = session
        watch = (session, changes(session.tree, session.ended), asyncio.get_running_loop())
        threading.Thread(target=self._watch, args=watch, daemon=True).start()
        self.check_soon(session)

    def remove_folder(self, uri: str) -> None:
        session = self._folders.pop(uri, None)
        if session and session not in self._folders.values():
            self._due.pop(session, None)
            session.end()
            shown, session.findings = session.findings, {}
            self._publish(session, shown)

    def end_sessions(self) -> None:
        for session in set(self._folders.values()):
            session.end()
        self._folders, self._due = {}, {}

    def locate(self, uri: str) -> tuple[Session, str] | None:
        """The innermost repository that holds a file, and the file's path in it."""
        found = [(s, path) for s in self._folders.values() if (path := s.path_of(uri))]
        return min(found, key=lambda pair: len(pair[1]), default=None)

    def positions(self, session: Session) -> Positions:
        return Positions(session, self.workspace.position_codec)

    def check_soon(self, session: Session, *touched: str) -> None:
        """`touched` files are published even with the same findings, as their text has changed."""
        session.touched.update(touched)
        if session in self._due:
            self._due[session].cancel()
        loop = asyncio.get_running_loop()
        self._due[session] = loop.call_later(_PAUSE_SECONDS, self.check_if_due, session)

    def check_if_due(self, session: Session) -> None:
        if session not in self._due:
            return
        self._due.pop(session).cancel()
        try:
            changed = session.check()
        except Exception as error:  # the next change may mend it
            self._report_failure(session, error)
            return
        # The file that is being typed in goes first.
        self._publish(session, dict.fromkeys([*session.touched, *changed]))
        session.touched, session.failure = set(), ""

    def _publish(self, session: Session, files: Iterable[str]) -> None:
        positions = self.positions(session)
        for path in files:
            found = [diagnostic(positions, finding) for finding in session.findings.get(path, ())]
            params = types.PublishDiagnosticsParams(session.uri_of(path), found)
            self.text_document_publish_diagnostics(params)

    def refresh(self, session: Session) -> None:
        if session.ended.is_set():
            return
        try:
            session.refresh()
        except (UsageError, OSError) as error:
            self._report_failure(session, error)
        self.check_soon(session)

    def tell(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"sphinx-dynamo: {message}"))

    def _report_failure(self, session: Session, error: Exception) -> None:
        """Shows it once, not at every keystroke."""
        message = str(error) if isinstance(error, (UsageError, OSError)) else repr(error)
        if session.failure != message:
            session.failure = message
            self.tell(f"the findings are out of date: {message}", types.MessageType.Error)

    def _watch(
        self, session: Session, bursts: Iterator[None], loop: asyncio.AbstractEventLoop
    ) -> None:
        try:
            for _ in bursts:
                loop.call_soon_threadsafe(self.refresh, session)
        except OSError as error:  # as when the system's limit of watched folders is reached
            message = f"changes outside the editor are noticed only on saving: {error}"
            loop.call_soon_threadsafe(self.tell, message)
