"""The paths in a page's code that git shows are gone, and those that a planned move changes."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sphinx_dynamo.links.path_filter import PathFilter
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import GITHUB, MDX, MYST, RST, Document
from sphinx_dynamo.model.finding import Edit, InputError, Place
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query, stored
from sphinx_dynamo.workspace.history import Move
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.links.code_paths import Folder, Layout, Meaning, PathUse, path_uses
lazy from sphinx_dynamo.parsing import past
lazy from sphinx_dynamo.parsing.markup.scan import scan
lazy from sphinx_dynamo.parsing.path_words import PathWord, Role

_DIALECTS = (GITHUB, MYST, MDX, RST)
_INLINE_CODE = re.compile(r"`+[^`]*`+|\S*/\S*")
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)|\n[ \t>]*+(?:\n|[-*+|#]|\d+\.)")
_CONTEXT_LINES = 4


class StalePath(NamedTuple):
    place: Place
    written: str
    path: str
    commit: str
    """The commit that took it away. Empty if that is not committed yet."""
    move: Move | None
    fix: str | None
    is_certain: bool


class _Page(NamedTuple):
    file: str
    lines: list[str]
    document: Document


@stored
def stale_paths(project: Project, file: str, dialect: str) -> list[StalePath]:
    tree, history, folder = project.tree, project.history, paths.parent(file)

    def after(path: str) -> str | None:
        move = None if (is_there := _may_be_there(tree, path)) else history.trace(path)
        return path if is_there else move and move.path

    def is_known(path: str) -> bool:
        return tree.is_listed(tree.real(path)) or history.deleting_commit(path) is not None

    gone = _gone_paths(project)
    matters = partial(gone.may_be_in, folder=folder, is_known=is_known)
    page = _read_page(tree, file, dialect, matters) if gone.wanted else None
    if page is None:
        return []
    found = []
    layout = _layout(project, is_known, after)
    for use in path_uses(page.document.code, Folder(folder, folder), layout):
        word, meaning = use.word, use.meanings[0]
        if any(_may_be_there(tree, each.path) for each in use.meanings):
            continue
        if any(map(tree.is_ignored, history.former_files(meaning.path)[:1])):
            continue  # a build makes what this folder held
        move, commit = history.trace(meaning.path), history.deleting_commit(meaning.path) or ""
        fix = move and _respelt(word, meaning, move.path)
        if (
            fix != word.text
            and _is_meant(tree, page, use, move and move.path)
            and (_is_distinctive(tree, word, move) or _was_written(project, file, word, commit))
        ):
            is_certain = bool(move and move.certain and len(use.meanings) == 1)
            place = Place(file, word.line, word.column)
            found.append(StalePath(place, word.text, meaning.path, commit, move, fix, is_certain))
    return list({stale.place: stale for stale in found}.values())


def path_edits(
    project: Project, pages: Iterable[tuple[str, str]], after: Callable[[str], str]
) -> Iterator[Edit]:
    """The edits that a move calls for in each (file, dialect)."""
    tree = project.tree
    moved = [file for file in tree.files if after(file) != file]
    above = {folder for file in moved for folder in paths.ancestors(file)}
    changed = PathFilter.of([*moved, *(folder for folder in above if after(folder) != folder)])
    layout = _layout(project, tree.is_listed, after)
    for file, dialect in pages:
        folder = Folder(paths.parent(file), paths.parent(after(file)))
        matters = partial(changed.may_be_in, folder=folder.before, is_known=tree.is_listed)
        page = _read_page(tree, file, dialect, matters if after(file) == file else bool)
        for use in path_uses(page.document.code, folder, layout) if page else ():
            word, meaning = use.word, use.meanings[0]
            spellings = {_respelt(word, each, after(each.path)) for each in use.meanings}
            # A page that moves alone may still be about the folder that it was in.
            stays = after(meaning.path) == meaning.path and meaning.folder == folder
            if (
                page is not None
                and len(spellings) == 1
                and (new := spellings.pop()) not in (None, word.text)
                and not (stays and not word.text.startswith("../"))
                and not any(x.covers("path-moved", word.line) for x in page.document.ignores)
                and _is_meant(tree, page, use, after(meaning.path))
            ):
                yield Edit(file, word.line, word.column, word.text, new or "")


def _layout(
    project: Project, is_known: Callable[[str], bool], after: Callable[[str], str | None]
) -> Layout:
    hosting = project.hosting
    name, branch = (paths.name(hosting.url), hosting.branch) if hosting else ("", "main")
    return Layout(is_known, after, name.lower(), branch)


def _may_be_there(tree: Tree, path: str) -> bool:
    """A build may make what git ignores, and a submodule has files of its own."""
    return (
        tree.is_listed(tree.real(path))
        or tree.in_submodule(path)
        or tree.is_ignored(path)
        or tree.is_ignored(f"{path}/")
    )


def _respelt(word: PathWord, meaning: Meaning, target: str) -> str | None:
    """None if the new path would need quotes that the command does not have."""
    new = meaning.respell(word.text, target)
    if word.is_program and "/" in word.text and "/" not in new:
        new = f"./{new}"  # or the shell would look for it on the PATH
    is_safe = re.fullmatch(r"[\w.+/@ -]+" if word.is_quoted else r"[\w.+/@-]+", new)
    return new if is_safe or not (word.is_argument or word.code.language) else None


@stored
def _gone_paths(project: Project) -> PathFilter:
    deleted = [path for path in project.history.deleted_files() if path not in project.tree.files]
    folders = {folder for path in deleted for folder in paths.ancestors(path)}
    return PathFilter.of(
        [*deleted, *(each for each in folders if not project.tree.is_listed(each))]
    )


def _read_page(
    tree: Tree, file: str, dialect: str, matters: Callable[[bytes], bool]
) -> _Page | None:
    """None for a page that need not be looked into, because its text or code does not matter."""
    if dialect not in _DIALECTS:
        return None
    try:
        if not matters(tree.read_bytes(file)) or past.is_about_the_past(file):
            return None
        text = tree.read_text(file)
        document = scan(text, file, dialect, with_code=True)
    except InputError:
        return None  # the link rules report it
    if not matters("\n".join(code.text for code in document.code).encode()):
        return None
    lines = re.split(r"\r\n?|\n", text)
    return None if past.opens_as_retired(lines) else _Page(file, lines, document)


def _is_meant(tree: Tree, page: _Page, use: PathUse, destination: str | None) -> bool:
    """Whether the author means this very path, as one that is there now."""
    word, meaning = use.word, use.meanings[0]
    written = paths.join("", word.text)
    is_run = word.is_argument and word.code.language is not None
    if "/" not in written and word.role is not Role.ENTER:
        # Any project has a `setup.py` or a `data/`; only its place makes such a word ours.
        is_placed = word.text.startswith("./") or word.follows_cd
        is_beside = meaning.folder.before == paths.parent(page.file)
        if not paths.suffix(written) or not (is_beside or is_placed):
            return False
        if not is_run and (not meaning.folder.before or written == paths.name(destination or "")):
            return False
    if not (is_run and word.follows_cd) and word.role is not Role.ENTER:
        others = {*_by_name(tree).get(paths.name(written), ())} - {meaning.path, destination}
        # A mention may give only the end of a path; a command may run in any folder above.
        is_vague = not is_run or ("/" not in written and destination is None)
        if any(
            other.endswith(f"/{written}")
            and (is_vague or paths.is_under(page.file, other.removesuffix(f"/{written}")))
            for other in others
        ):
            return False
    titles = past.titles_above(page.document.headings, word.line)
    return not (any(map(past.is_past_title, titles)) or _is_explained(page, word))


@query
def _by_name(tree: Tree) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for path in (*tree.files, *tree.folders):
        named.setdefault(paths.name(path), []).append(path)
    return named


def _is_explained(page: _Page, word: PathWord) -> bool:
    """Whether a path's sentence, or the prose above its block, calls it old or yet to be made."""
    lines, row = page.lines, word.line - 1
    if word.code.language is None:
        earlier = "\n".join(lines[max(row - _CONTEXT_LINES, 0) : row])
        before = f"{earlier}\n{lines[row][: word.column - 1]}"[-1000:].rpartition("`")[0]
        rest = "\n".join(lines[row : row + _CONTEXT_LINES])[word.column - 1 :][:1000]
        before = _SENTENCE_END.split(_INLINE_CODE.sub("", before.rstrip("`")))[-1]
        rest = _SENTENCE_END.split(_INLINE_CODE.sub("", rest.partition("`")[2].lstrip("`")))[0]
        return past.calls_it_old(f"{before} {rest}") or past.calls_it_new(before)
    before = lines[row][: word.column - 1]
    if before.lstrip().startswith(("- ", "* ", "# ")) and past.calls_it_new(before):
        return True  # prose in a block
    first = word.code.line - 1
    above = (line.strip() for line in lines[max(first - _CONTEXT_LINES - 1, 0) : first])
    lead_in = [line for line in above if line and not line.startswith(("```", "~~~", ".. ", ":"))]
    section = max((h.line for h in page.document.headings if h.line <= first), default=0)
    name = paths.name(word.text.rstrip("/"))
    lead_in[:-1] = [line for line in lines[section:first] if name in line and "`" in line]
    comments = re.findall(r"#(.*)", "\n".join(lines[max(row - 1, first) : row + 1]))
    return past.calls_it_old(_INLINE_CODE.sub("", " ".join([*lead_in, *comments])))


def _is_distinctive(tree: Tree, word: PathWord, move: Move | None) -> bool:
    """Whether a word is unlikely to equal an old path of the repository by chance."""
    first, _, rest = paths.join("", word.text).partition("/")
    # Any project has a `tests/unit`, and prose may take `docs/index.rst` for an example.
    is_long = "/" in rest.lstrip("./") or bool(paths.suffix(rest) and word.is_argument)
    if move and move.path.endswith(f"/{first}/{rest}"):
        return False  # it may be short for the new path
    return is_long and (move is not None or first == ".." or tree.is_listed(first))


def _was_written(project: Project, file: str, word: PathWord, commit: str) -> bool:
    """Whether the page held the word before a commit took that path away."""
    if not commit:
        return True
    history = project.history
    names = (file, *(old for old, _, _ in history.earlier_paths(file)))
    return any(word.text.encode() in history.blob(f"{commit}^", name) for name in names)
