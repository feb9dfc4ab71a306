"""Hands a plan to the editor, which makes the changes so that the author can undo them."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sphinx_dynamo.server.session import Session
from sphinx_dynamo.workspace.planned_tree import PlannedTree

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def can(server: LanguageServer, operation: types.ResourceOperationKind) -> bool:
    """Whether the editor can create, rename or delete a file for us."""
    return operation in (_abilities(server).resource_operations or ())


def _abilities(server: LanguageServer) -> types.WorkspaceEditClientCapabilities:
    workspace = server.client_capabilities.workspace
    return (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()


def workspace_edit(
    server: LanguageServer,
    session: Session,
    plan: PlannedTree,
    renames: Mapping[str, str] = frozendict(),
) -> types.WorkspaceEdit:
    """The plan's edits, addressed to the files as they are named now, and then `renames`."""
    edits: dict[str, list[types.TextEdit]] = {}
    new_files = []
    for path, content in sorted(plan.contents.items()):
        uri, original = session.uri_of(plan.sources.get(path, path)), plan.original(path)
        edits[uri] = list(_text_edits(server, _lines(original or b""), _lines(content)))
        if original is None and can(server, types.ResourceOperationKind.Create):
            new_files.append(types.CreateFile(uri))
    abilities = _abilities(server)
    if not (abilities.document_changes or abilities.resource_operations):  # Neovim states the last
        return types.WorkspaceEdit(changes=edits)
    versions = {uri: document.version for uri, document in server.workspace.text_documents.items()}
    changed = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), own
        )
        for uri, own in edits.items()
    ]
    moved = [types.RenameFile(session.uri_of(a), session.uri_of(b)) for a, b in renames.items()]
    return types.WorkspaceEdit(document_changes=[*new_files, *changed, *moved])


def _lines(content: bytes) -> list[str]:
    return _LINE.findall(content.decode("utf-8-sig", errors="replace"))


def _text_edits(server: LanguageServer, old: list[str], new: list[str]) -> Iterator[types.TextEdit]:
    """Replaces only the lines that differ, so that cursors and marks elsewhere stay put."""

    def start_of(line: int) -> types.Position:
        if line and not old[line - 1].endswith(("\n", "\r")):  # the file has no final line end
            units = server.workspace.position_codec.client_num_units(old[line - 1])
            return types.Position(line - 1, units)
        return types.Position(line, 0)

    for change, first, end, new_first, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            span = types.Range(start_of(first), start_of(end))
            yield types.TextEdit(span, "".join(new[new_first:new_end]))
