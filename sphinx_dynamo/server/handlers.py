"""Connects each message of the protocol to the function that answers it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from sphinx_dynamo.engine.moves.plan import Plan
from sphinx_dynamo.engine.moves.requests import Request, moves_with_companions
from sphinx_dynamo.links.outcome import FILE, PAGE
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, Place, UsageError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.server import targets
from sphinx_dynamo.server.app import Server
from sphinx_dynamo.server.claims import describe_claims
from sphinx_dynamo.server.diagnostics import FIX_ALL, code_actions
from sphinx_dynamo.server.page_completion import complete_page
from sphinx_dynamo.server.positions import Positions
from sphinx_dynamo.server.renaming import heading_at, plan_heading_rename, written_title
from sphinx_dynamo.server.session import Session
from sphinx_dynamo.server.workspace_edits import can, workspace_edit
from sphinx_dynamo.server.yaml_completion import complete_yaml
from sphinx_dynamo.sites.docs import Docs

server = Server()

_TRIGGERS = ["(", "/", "#", "`", "<", '"', " "]
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


class Cursor(NamedTuple):
    docs: Docs
    positions: Positions
    place: Place


class _AtPosition(Protocol):
    text_document: types.TextDocumentIdentifier
    position: types.Position


def at_cursor[P: _AtPosition, R](
    method: str, options: object = None
) -> Callable[[Callable[[Cursor, P], R]], object]:
    """Register a handler for a request about a position. Under bad settings there is no answer."""

    def register(answer: Callable[[Cursor, P], R]) -> object:
        def handle(params: P) -> R | None:
            if (found := server.locate(params.text_document.uri)) is None:
                return None
            session, path = found
            positions = server.positions(session)
            try:
                place = positions.place(path, params.position)
                return answer(Cursor(session.checker.docs, positions, place), params)
            except InputError:  # its findings are shown as diagnostics
                return None
            except UsageError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error

        return server.feature(method, options)(handle)

    return register


@server.feature(types.INITIALIZED)
def initialized(_: types.InitializedParams) -> None:
    for uri in server.workspace.folders or [server.workspace.root_uri or ""]:
        server.add_folder(uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        server.remove_folder(folder.uri)
    for folder in params.event.added:
        server.add_folder(folder.uri)


@server.feature(types.SHUTDOWN)
def shutdown(_: None) -> None:
    server.end_sessions()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if found := server.locate(document.uri):
        session, path = found
        session.open(path, document.uri, document.text)
        server.check_soon(session, path)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    if found := server.locate(uri := params.text_document.uri):
        session, path = found
        session.edit(path, server.workspace.get_text_document(uri).source)
        server.check_soon(session, path)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    if found := server.locate(uri := params.text_document.uri):
        session, path = found
        session.save(path, server.workspace.get_text_document(uri).source)
        server.refresh(session)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    if found := server.locate(params.text_document.uri):
        session, path = found
        session.close(path)
        server.check_soon(session, path)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions([types.CodeActionKind.QuickFix, FIX_ALL]),
)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if (found := server.locate(params.text_document.uri)) is None:
        return None
    session, path = found
    server.check_if_due(session)
    return list(code_actions(server, server.positions(session), path, params))


@at_cursor(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(_TRIGGERS))
def completion(cursor: Cursor, _: types.CompletionParams) -> types.CompletionList | None:
    docs, positions, place = cursor
    lines = positions.lines(place.path)
    complete = complete_yaml if paths.suffix(place.path) in YAML_SUFFIXES else complete_page
    found = complete(docs, lines, place) if place.line <= len(lines) else None
    if found is None or not positions.line(place)[: place.column - 1].endswith(found.typed):
        return None
    span = positions.range(place._replace(column=place.column - len(found.typed)), place[1:])
    items = [
        types.CompletionItem(
            text, kind=kind, detail=detail or None, text_edit=types.TextEdit(span, text)
        )
        for text, kind, detail in {choice.text: choice for choice in found.choices}.values()
    ]
    return types.CompletionList(is_incomplete=False, items=items)


@at_cursor(types.TEXT_DOCUMENT_DEFINITION)
def definition(cursor: Cursor, _: types.DefinitionParams) -> types.Location | None:
    place = targets.definition(*cursor)
    return place and cursor.positions.location(place)


@at_cursor(types.TEXT_DOCUMENT_REFERENCES)
def references(cursor: Cursor, _: types.ReferenceParams) -> list[types.Location]:
    found = targets.references(cursor.docs, cursor.place)
    return [cursor.positions.location(place, text) for place, text in found]


@at_cursor(types.TEXT_DOCUMENT_HOVER)
def hover(cursor: Cursor, _: types.HoverParams) -> types.Hover | None:
    text = describe_claims(cursor.docs.project, cursor.place)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text)) if text else None


@at_cursor(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(
    cursor: Cursor, _: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    docs, positions, place = cursor
    if heading_at(docs, place):
        start, title = written_title(positions.line(place), place)
        return types.PrepareRenamePlaceholder(positions.location(start, title).range, title)
    file = _linked_file(cursor)
    return types.PrepareRenamePlaceholder(positions.range(place, place[1:]), file) if file else None


@at_cursor(types.TEXT_DOCUMENT_RENAME)
def rename(cursor: Cursor, params: types.RenameParams) -> types.WorkspaceEdit | None:
    """On a heading, the new name is its title. On a link, it is its file's repository path."""
    docs, positions, place = cursor
    if heading_at(docs, place):
        start, title = written_title(positions.line(place), place)
        plan = plan_heading_rename(docs, start, title, params.new_name)
        return workspace_edit(server, positions.session, plan)
    file = _linked_file(cursor)
    request = Request(file or "", paths.join("", params.new_name), params.new_name.endswith("/"))
    return _move(positions.session, [request], is_under_way=False) if file else None


@server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
def will_rename_files(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    found = server.locate(params.files[0].old_uri) if params.files else None
    if found is None:
        return None
    session = found[0]
    requests = [
        Request(session.name_of(file.old_uri), session.name_of(file.new_uri), into=False)
        for file in params.files
    ]
    try:
        return _move(session, requests, is_under_way=True)
    except UsageError as error:
        server.tell(f"no links were mended: {error}")
    except InputError as error:
        server.tell(f"no links were mended: {error.findings[0].message}")
    return None


def _linked_file(cursor: Cursor) -> str | None:
    resolved = targets.link_at(cursor.docs, cursor.place)
    if resolved is None or not can(server, types.ResourceOperationKind.Rename):
        return None
    return resolved.outcome.path if resolved.outcome.kind in (PAGE, FILE) else None


def _move(session: Session, requests: list[Request], is_under_way: bool) -> types.WorkspaceEdit:
    """The edits of `mv`. Where the move `is_under_way`, the editor renames what was asked for."""
    session.refresh()
    docs = session.checker.docs
    moves = moves_with_companions(docs, requests)
    plan = Plan(docs, moves)
    asked = {request.source for request in requests} if is_under_way else set()
    renames = {old: new for old, new in moves.pairs.items() if old not in asked}
    left = [finding.message for finding in plan.lost] + plan.left_out
    left += [
        f"the symlink {p} should lead to {plan.tree.symlinks[p]}" for p in plan.tree.retargeted
    ]
    if not can(server, types.ResourceOperationKind.Rename):
        left += [f"{old} should move to {new}" for old, new in renames.items()]
        renames = {}
    if left:
        server.tell(f"left for you: {'; '.join(left)}")
    return workspace_edit(server, session, plan.tree, renames)
