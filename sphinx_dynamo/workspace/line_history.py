"""Asks git when lines were written, what they said before, and which commits are recent."""

import re

from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.history import git_objects, head
from sphinx_dynamo.workspace.working_tree import WorkingTree

_MAX_CHANGES = 30


@stored
def writing_commits(tree: WorkingTree, path: str, pattern: str) -> dict[str, str]:
    """Each committed line of a file that holds a pattern, with the commit that wrote it."""
    if not head(tree)[0]:
        return {}
    with git_objects(tree) as git:
        lines = (git.blob(f"HEAD:{path}") or b"").decode(errors="replace").split("\n")
        wanted = [n for n, line in enumerate(lines, 1) if re.search(pattern, line)]
        ranges = [f"-L{number},{number}" for number in wanted[:1000]]
        blame = ranges and git.ask("blame", "--porcelain", "-w", *ranges, "HEAD", "--", path)
    rows = re.findall(r"^([0-9a-f]{40,64}) \d+ (\d+)", blame or "", re.M)
    return {lines[int(number) - 1]: commit for commit, number in rows}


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
