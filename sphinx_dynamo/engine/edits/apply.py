"""Applies edits to links so that the file around each link stays valid."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from sphinx_dynamo.engine.edits.rst_layout import with_layout
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Edit, InputError, Place, UsageError
from sphinx_dynamo.parsing.yaml.editing import replace_scalar
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, parse_yaml
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.tree import Tree


def link_edit(tree: Tree, file: str, link: Link, new: str) -> Edit:
    """Quotes the new target as its surroundings require."""
    place = Place(file, link.line, link.column)
    is_path = link.kind in (LinkKind.PATH, LinkKind.TOCTREE) and link.line > 0
    if paths.suffix(file) in YAML_SUFFIXES and link.line:
        if is_path:
            return replace_scalar(tree.read_text(file), place, link.target, new)
        new = re.sub(r"[,\[\]]", lambda match: quote(match[0]), new)
    elif is_path and " " in new:
        line = tree.read_text(file).split("\n")[link.line - 1]
        if re.search(r"sphinx-dynamo:\s*[\w-]+\s+$", line[: link.column - 1]):  # a region mark
            rest = re.split(r"\s|-->|\*/", line[link.column - 1 + len(link.target) :])[0]
            return Edit(*place, link.target + rest, f'"{new}{rest}"')
    return Edit(*place, link.target, new)


def apply_edits(plan: PlannedTree, edits: Iterable[Edit]) -> None:
    """Raises UsageError rather than turn valid YAML invalid, as an unusual layout might."""
    edits = with_layout(plan, edits)
    valid = [
        p
        for p in {e.path for e in edits if e.line}
        if p.endswith(YAML_SUFFIXES) and _is_valid(plan, p)
    ]
    plan.apply(edits)
    for path in sorted(valid):
        if not _is_valid(plan, path):
            raise UsageError(f"{path} cannot be edited in its present layout; nothing was changed")


def _is_valid(tree: Tree, path: str) -> bool:
    try:
        return len(parse_yaml(tree.read_text(path), path)) <= 1
    except InputError:
        return False
