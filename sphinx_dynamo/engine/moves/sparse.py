"""Refuses a move whose links may stand in files that a sparse checkout leaves out."""

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.workspace.renames import is_document
from sphinx_dynamo.workspace.working_tree import WorkingTree


def require_checked_out(tree: WorkingTree, moves: Moves) -> None:
    """Raises UsageError if such a file moves, or holds the name of something that does."""
    if not tree.absent:
        return
    names = {paths.without_suffix(paths.name(old)).encode() for old in moves.pairs}
    for file in sorted(tree.absent):
        if file in moves.files:
            reason = "moves too"
        elif _may_name(tree, file, names):
            reason = "may link to what moves"
        else:
            continue
        raise UsageError(
            f"{file} {reason}, but is not checked out; "
            f"run: git sparse-checkout add {paths.parent(file) or '/' + file}"
        )


def _may_name(tree: WorkingTree, file: str, names: set[bytes]) -> bool:
    if not (tree.git and (is_document(file) or file.endswith((*YAML_SUFFIXES, ".py")))):
        return False
    content = tree.git.blob(f":0:{file}")
    if content is None:  # a partial clone, in which only pages are worth the alarm
        return not file.endswith(".py")
    if file.endswith(".py") and paths.name(file) != "conf.py" and b":doc:" not in content:
        return False
    return any(name in content or name.replace(b" ", b"%20") in content for name in names)
