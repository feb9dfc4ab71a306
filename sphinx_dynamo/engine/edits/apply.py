"""Adds fixes to a plan, leaving out each one that would do more than it means to."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from sphinx_dynamo.engine.edits.elements import likely_dialect
from sphinx_dynamo.engine.edits.rst_layout import with_layout
from sphinx_dynamo.engine.edits.side_effects import SideEffectCheck
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Place, UsageError
from sphinx_dynamo.parsing.yaml.editing import replace_scalar
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.text_edits import EditableText, edit_order, with_line_feeds
from sphinx_dynamo.workspace.tree import Tree

type Fix = tuple[Edit, ...]
"""Edits that are made together or not at all. They may lie in several files."""
type _Problem = tuple[int, Edit, str]
"""The number of a fix, the edit at fault, and what is wrong with it."""
_OVERLAPS = "overlaps another"


class LeftOut(NamedTuple):
    fix: Fix
    reason: str
    """A whole message, which starts with the place."""
    is_deferred: bool = False
    """Whether it only overlaps another fix, so that the next round can make it."""


def link_edit(tree: Tree, file: str, link: Link, new: str) -> Edit:
    """The edit that gives a link a new target, quoted as its surroundings require."""
    place = Place(file, link.line, link.column)
    is_path = link.kind in (LinkKind.PATH, LinkKind.TOCTREE) and link.line > 0
    if paths.suffix(file) in YAML_SUFFIXES and link.line:
        if is_path:
            return replace_scalar(tree.read_text(file), place, link.target, new)
        new = re.sub(r"[,\[\]]", lambda match: quote(match[0]), new)
    elif is_path and " " in new:
        line = with_line_feeds(tree.read_text(file)).split("\n")[link.line - 1]
        if re.search(r"sphinx-dynamo:\s*[\w-]+\s+$", line[: link.column - 1]):  # a region mark
            rest = re.split(r"\s|-->|\*/", line[link.column - 1 + len(link.target) :])[0]
            return Edit(*place, link.target + rest, f'"{new}{rest}"')
    return Edit(*place, link.target, new)


def apply_fixes(
    plan: PlannedTree,
    fixes: Iterable[Fix],
    dialect_of: Callable[[str], str | None] = likely_dialect,
) -> list[LeftOut]:
    """Add the safe fixes to the plan, and return the others."""
    wanted = list(dict.fromkeys(fixes))
    files: dict[str, dict[int, list[Edit]]] = {}
    for number, fix in enumerate(wanted):
        for edit in (edit for edit in fix if edit.line):
            path = plan.real(edit.path)
            files.setdefault(path, {}).setdefault(number, []).append(edit._replace(path=path))
    left_out: dict[int, LeftOut] = {}

    def leave_out(number: int, edit: Edit, problem: str) -> None:
        place = edit.path if edit.line == END_OF_FILE else f"{edit.path}:{edit.line}:{edit.column}"
        reason = f"{place}: the edit {problem}"
        left_out.setdefault(number, LeftOut(wanted[number], reason, problem == _OVERLAPS))

    def kept(path: str) -> dict[int, list[Edit]]:
        return {number: edits for number, edits in files[path].items() if number not in left_out}

    for path, own in files.items():
        for problem in _misfits(EditableText(plan.text(path)), own):
            leave_out(*problem)
    unchecked = dict.fromkeys(files)
    while unchecked:
        path, _ = unchecked.popitem()
        check = SideEffectCheck(plan.text(path), path, dialect_of(path))
        for number, edit, harm in _harmful(check, kept(path)):
            leave_out(number, edit, harm)
            # Its other files were checked with it, and must be sound without it.
            unchecked |= dict.fromkeys(
                {plan.real(e.path) for e in wanted[number] if e.line} - {path}
            )
    for path in files:
        plan.apply(with_layout(plan.text(path), path, _distinct(kept(path).values())))
    made = (fix for number, fix in enumerate(wanted) if number not in left_out)
    plan.apply(edit for fix in made for edit in fix if not edit.line)
    return [left_out[number] for number in sorted(left_out)]


def apply_edits(plan: PlannedTree, edits: Iterable[Edit]) -> None:
    """Add all the edits to the plan, or raise UsageError."""
    for left_out in apply_fixes(plan, [tuple(edits)]):
        raise UsageError(f"{left_out.reason}; nothing was changed")


def _misfits(source: EditableText, fixes: dict[int, list[Edit]]) -> Iterator[_Problem]:
    """The fixes whose old text is not in the file, or lies under an earlier edit."""
    owners: dict[Edit, list[int]] = {}
    for number, edits in fixes.items():
        for edit in edits:
            owners.setdefault(edit, []).append(number)
    done = 0
    for edit in sorted(owners, key=edit_order):
        span = source.span(edit)
        if span and span[0] >= done:
            done = span[1]
        else:
            problem = _OVERLAPS if span else "does not fit the text there"
            yield from ((number, edit, problem) for number in owners[edit])


def _harmful(check: SideEffectCheck, fixes: dict[int, list[Edit]]) -> Iterator[_Problem]:
    """The fixes with a side effect. A harmful batch is halved until each of them stands alone."""
    safe: list[int] = []
    batches = [list(fixes)] if fixes else []
    while batches:
        batch = batches.pop()
        harm = check.side_effect(_distinct(fixes[number] for number in safe + batch))
        if harm is None:
            safe += batch
        elif len(batch) > 1:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        else:
            yield batch[0], fixes[batch[0]][0], f"would {harm}"


def _distinct(groups: Iterable[list[Edit]]) -> list[Edit]:
    return list(dict.fromkeys(edit for edits in groups for edit in edits))
