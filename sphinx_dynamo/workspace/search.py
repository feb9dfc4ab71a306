"""Lets git find the few files that hold some text, so that the others are never opened here."""

from sphinx_dynamo.workspace.cache import fact
from sphinx_dynamo.workspace.working_tree import WorkingTree

_GREP = ("grep", "-I", "-z", "-F", "--no-color", "--no-recurse-submodules")
_PLAIN_LINES = ("--no-line-number", "--no-column")


@fact
def files_holding(tree: WorkingTree, texts: tuple[str, ...]) -> list[str]:
    """The text files that hold any of the texts."""
    if tree.git is None:
        return []
    patterns = [part for text in texts for part in ("-e", text)]
    return (tree.git.ask(*_GREP, "--untracked", "-l", *patterns) or "").split("\0")[:-1]


def line_search(text: str, skipped: tuple[str, ...], *options: str) -> tuple[str, ...]:
    """The git command that finds a text, by default in the tracked files on disk.

    `skipped` has globs of files. What Git LFS holds is skipped too, as it may be huge.
    """
    others = (":(exclude,attr:filter=lfs)", *(f":!{glob}" for glob in skipped))
    return *_GREP, *_PLAIN_LINES, *options, "-e", text, "--", *others


def found_lines(tree: WorkingTree, search: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each (file, line) that a `line_search` finds."""
    rows = tree.git and tree.git.ask(*search)
    return [row.partition("\0")[::2] for row in (rows or "").split("\n")]
