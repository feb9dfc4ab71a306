"""Keeps the files that git ignores ignored when their folder moves."""

import os
import re
import tempfile
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.text_edits import with_line_feeds
from sphinx_dynamo.workspace.working_tree import WorkingTree

_GITIGNORE = ".gitignore"
_RULE = re.compile(r"(?P<negation>!?)(?P<path>(?:/|[^#/]+/(?=\S)).*?)/?\s*")
"""A rule with a slash before its end, which git reads from the folder of its file."""


def ignore_rule_edits(tree: WorkingTree, moves: Moves) -> Iterator[Edit]:
    """Edits that make each rule in a `.gitignore` follow the path that it names."""
    for file in _rule_files(tree):
        text = tree.read_bytes(file).decode("utf-8-sig", "surrogateescape")
        new_file = moves.after(file)
        for number, line in enumerate(with_line_feeds(text).split("\n"), 1):
            rule = _RULE.fullmatch(line)
            written = paths.fixed_folder(rule["path"]) if rule else ""
            old = paths.join(paths.parent(file), written.lstrip("/"))
            if not (rule and written and moves.moves_whole(old)):
                continue
            new = _escaped(paths.relative(moves.after(old), paths.parent(new_file)))
            if new != written.lstrip("/") and not paths.is_outside(new):
                is_rooted = written.startswith("/") or "/" not in new
                column = rule.start("path") + 1
                yield Edit(new_file, number, column, written, f"/{new}" if is_rooted else new)


def require_still_ignored(tree: WorkingTree, moves: Moves, plan: PlannedTree) -> None:
    """Raises UsageError if git would come to list a file that it ignores in a moved folder."""
    git, folders = tree.git, [old for old in moves.pairs if tree.kind(old) == "folder"]
    if git is None:
        return
    listing = ("--literal-pathspecs", "ls-files", "-zoi", "--exclude-standard", "--")
    ignored = {
        moves.after(path.rstrip("/")) + path[len(path.rstrip("/")) :]: path
        for batch in batched(folders, 100, strict=False)
        for path in git.run(*listing, *batch).split("\0")[:-1]
    }
    if not ignored:
        return
    rules = {new: plan.read_bytes(new) for new in map(moves.after, _rule_files(tree))}
    rules |= {
        new: tree.read_bytes(old) for new, old in ignored.items() if paths.name(old) == _GITIGNORE
    }
    if exposed := sorted(ignored.keys() - _ignored_among(git, rules, list(ignored))):
        others = f" (and {len(exposed) - 1} more)" if len(exposed) > 1 else ""
        raise UsageError(
            f"git ignores {ignored[exposed[0]]}{others}, but would not ignore {exposed[0]}; "
            "add the new path to .gitignore first. Nothing was changed"
        )


def _rule_files(tree: WorkingTree) -> list[str]:
    """Git does not follow a `.gitignore` that is a symlink."""
    return [f for f in tree.named(_GITIGNORE) if f not in tree.absent and f not in tree.symlinks]


def _ignored_among(git: Git, rules: dict[str, bytes], files: list[str]) -> set[str]:
    """Asks git in a scratch work tree that holds only these `.gitignore` files."""
    with tempfile.TemporaryDirectory() as scratch:
        for file, content in rules.items():
            os.makedirs(Path(scratch, file).parent, exist_ok=True)
            Path(scratch, file).write_bytes(content)
        answer = git.ask(
            *("-C", scratch, f"--git-dir={git.git_dir}", f"--work-tree={scratch}"),
            *("check-ignore", "-z", "--stdin", "--no-index"),
            feed="".join(f"./{file}\0" for file in files),
        )
    return {path.removeprefix("./") for path in (answer or "").split("\0")}


def _escaped(path: str) -> str:
    return re.sub(r"^[#!]|[*?\[\\]", lambda match: "\\" + match[0], path)
