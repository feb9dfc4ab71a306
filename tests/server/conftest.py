"""One real server and client for each test module. Each test adds a repository to its workspace."""

import asyncio
import re
import sys
from pathlib import Path

import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path

CURSOR = "‸"


@pytest_lsp.fixture(
    scope="session",
    loop_scope="session",
    config=pytest_lsp.ClientServerConfig([sys.executable, "-m", "sphinx_dynamo", "server"]),
)
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path_factory):
    capabilities = pytest_lsp.client_capabilities("neovim")
    capabilities.workspace.file_operations = types.FileOperationClientCapabilities(will_rename=True)
    capabilities.general.position_encodings = ["utf-16"]
    root = tmp_path_factory.mktemp("empty").as_uri()
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=root))
    yield
    await lsp_client.shutdown_session()


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client, repo):
    editor = Editor(client, repo)
    client.messages.clear()
    yield editor
    editor.change_folders(removed=[editor.folder])


class Editor:
    """Types, asks and applies edits as an editor does."""

    def __init__(self, client, repo):
        self.client, self.repo, self.buffers, self.version = client, repo, {}, 0
        self.folder = types.WorkspaceFolder(repo.root.as_uri(), "repo")

    def start(self, files=None):
        self.repo.write(files or {}).commit()
        self.change_folders(added=[self.folder])

    def change_folders(self, added=(), removed=()):
        event = types.WorkspaceFoldersChangeEvent(list(added), list(removed))
        self.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )

    def uri(self, path):
        return (self.repo.root / path).as_uri()

    def path(self, uri):
        return Path(to_fs_path(uri)).relative_to(self.repo.root).as_posix()

    def name(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def text(self, path):
        if path in self.buffers:
            return self.buffers[path]
        return (
            self.repo.read(path).removeprefix("\ufeff") if (self.repo.root / path).exists() else ""
        )

    def open(self, path):
        if path not in self.buffers:
            self.buffers[path] = self.text(path)
            item = types.TextDocumentItem(self.uri(path), "markdown", 0, self.buffers[path])
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        """Replace a buffer. Returns the file and the position of any CURSOR in the text."""
        self.open(path)
        self.buffers[path], self.version = text.replace(CURSOR, ""), self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(self.buffers[path])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        *above, start = text.partition(CURSOR)[0].split("\n")
        position = types.Position(len(above), len(start.encode("utf-16-le")) // 2)
        return {"text_document": self.name(path), "position": position}

    def at(self, path, text):
        """The file and the position just inside the first `text` in it."""
        return self.type(path, self.text(path).replace(text, text[0] + CURSOR + text[1:], 1))

    def save(self, path):
        self.repo.write({path: self.buffers[path].encode()})
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.name(path)))

    def close(self, path):
        del self.buffers[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name(path)))

    async def actions(self, path, line=1):
        span = types.Range(types.Position(line - 1, 0), types.Position(line - 1, 0))
        params = types.CodeActionParams(self.name(path), span, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def diagnostics(self):
        """By file, once the server has caught up with what was typed."""
        await self.actions("any.md")
        own = self.uri("") + "/"
        published = self.client.diagnostics.items()
        return {self.path(uri): found for uri, found in published if found and uri.startswith(own)}

    async def faults(self, awaited=None):
        """(rule, path, line) of each diagnostic. Waits a while for them to become `awaited`."""
        for _ in range(600):
            published = (await self.diagnostics()).items()
            found = sorted((d.code, p, d.range.start.line + 1) for p, own in published for d in own)
            if awaited is None or found == sorted(awaited):
                break
            await asyncio.sleep(0.05)
        return found

    async def completions(self, path, text):
        """The cursor's line after each choice."""
        at = self.type(path, text)
        found = await self.client.text_document_completion_async(types.CompletionParams(**at))
        edited = (
            (_edited(self.buffers[path], [item.text_edit]) for item in found.items) if found else ()
        )
        return [text.split("\n")[at["position"].line] for text in edited]

    def places(self, locations):
        return [(self.path(found.uri), found.range.start.line + 1) for found in locations]

    def apply(self, edit):
        """Make a workspace edit, and save every buffer."""
        renames = []
        for change in edit.document_changes:
            if isinstance(change, types.TextDocumentEdit):
                path = self.path(change.text_document.uri)
                self.type(path, _edited(self.text(path), change.edits))
            elif isinstance(change, types.RenameFile):
                renames.append((self.path(change.old_uri), self.path(change.new_uri)))
        for path in list(self.buffers):
            self.save(path)
            self.close(path)
        for old, new in renames:
            self.rename(old, new)

    def rename(self, old, new):
        (self.repo.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.repo.root / old).rename(self.repo.root / new)


def _edited(text, edits):
    units = [line.encode("utf-16-le") for line in re.split(r"(?<=\n)", text)]
    content = b"".join(units)
    for edit in reversed(edits):
        start, end = (
            sum(map(len, units[: at.line])) + 2 * at.character
            for at in (edit.range.start, edit.range.end)
        )
        content = content[:start] + edit.new_text.encode("utf-16-le") + content[end:]
    return content.decode("utf-16-le")
