"""Asks git when text was written, what a line said before, and which commits are recent."""

import re

from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.history import History, git_objects, head
from sphinx_dynamo.workspace.working_tree import WorkingTree

_MAX_CHANGES = 30


@stored
def writing_commits(history: History, path: str, pattern: str, mark: bytes) -> dict[str, str]:
    """Each committed match of a pattern in a document, with the commit that wrote it.

    Every match has `mark` in it, which is far quicker to search for. `git blame` would walk the
    whole history again for each document.
    """

    def matches(commit: str, file: str) -> set[str]:
        lines = (line for line in history.blob(commit, file).split(b"\n") if mark in line)
        return set(re.findall(pattern, b"\n".join(lines).decode(errors="replace")))

    written: dict[str, str] = {}
    pending, edits = matches(head(history.tree)[0], path), history.edits(path)[::-1]
    while pending and edits:
        age, commit = edits.pop()
        new = pending & matches(commit, path) - matches(f"{commit}^", path)
        new = new and new - matches(f"{commit}^2", path)
        is_added = new and not history.blob(f"{commit}^", path)
        moves = history.earlier_paths(path) if is_added else ()
        if old := next((old for old, _, move in moves if move.commit == commit), None):
            path, edits = old, [edit for edit in reversed(history.edits(old)) if edit[0] > age]
            new -= matches(f"{commit}^", old)
        written |= dict.fromkeys(new, commit)
        pending = pending - new
    return written


@stored
def commits_after(tree: WorkingTree, base: str) -> set[str]:
    """The commits that the checked-out one has, and `base` lacks."""
    with git_objects(tree) as git:
        return set((git.ask("rev-list", f"{base}..{head(tree)[0]}", "--") or "").split())


def earlier_texts(tree: WorkingTree, path: str, line: str) -> list[str]:
    """What a line of a file said in earlier commits, with any neighbours that changed with it."""
    if tree.git is None or not head(tree)[0]:
        return []
    lines = (tree.git.blob(f"HEAD:{path}") or b"").decode(errors="replace").split("\n")
    start = re.match(r"\D*", line.strip())
    key = start[0] if start else ""
    alike = [n for n, text in enumerate(lines, 1) if text.strip() == line.strip()]
    alike += [n for n, text in enumerate(lines, 1) if key and text.strip().startswith(key)]
    if not alike:
        return []
    options = (f"--max-count={_MAX_CHANGES}", "--format=", "--no-color", "--no-show-signature")
    log = tree.git.ask("log", *options, f"-L{alike[0]},{alike[0]}:{path}") or ""
    changed = (text.strip() for text in re.findall(r"^[-+](?!--|\+\+)(.*)", log, re.M))
    return [text for text in changed if text.startswith(key)]
