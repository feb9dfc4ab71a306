"""Finds where the lines that a link such as `app.py#L40-L52` meant have gone since."""

import re
from typing import NamedTuple
lazy from difflib import SequenceMatcher

from sphinx_dynamo.links.outcome import FILE, Resolved, fault
from sphinx_dynamo.links.source_code import LINES
from sphinx_dynamo.model.finding import WARNING, Finding, InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.line_history import writing_commits

_MAX_LINES_TO_COMPARE = 5000
_TO_LINES = r"(?<![\w./%?=:-])[\w./%?=:-]*+#L\d[\w-]*"
"""The end of a target with a line number: as much of it as is plainly one word."""


class Drift(NamedTuple):
    first: int
    last: int
    commit: str
    """The commit that wrote the link."""
    is_certain: bool
    """Whether the lines are unchanged, and stand in one place only."""


def drift_finding(project: Project, resolved: Resolved) -> Finding | None:
    """The warning for a link whose lines are in the file, but no longer the ones that it meant."""
    link, origin, outcome = resolved
    address, _, fragment = link.target.rpartition("#")
    lines = LINES.fullmatch(fragment) if outcome.kind == FILE and not outcome.finding else None
    if lines is None or link.tentative:
        return None
    first, last = int(lines[1]), int(lines[2] or lines[1])
    if not (drift := _drift(project, origin.file, link.target, outcome.path, first, last)):
        return None
    dash = "-L" if "-L" in fragment else "-"
    new = f"L{drift.first}{dash}{drift.last}" if lines[2] else f"L{drift.first}"
    message = (
        f"the lines that #{fragment} meant in {drift.commit[:7]} are at #{new} of {outcome.path}"
    )
    finding = fault("source-lines", link, origin, message, f"{address}#{new}", drift.is_certain)
    return finding._replace(level=WARNING)


@stored
def _drift(
    project: Project, page: str, link: str, path: str, first: int, last: int
) -> Drift | None:
    """`link` is the target as `page` spells it. None if the lines stayed, or cannot be found."""
    written = writing_commits(project.history, page, _TO_LINES, b"#L")
    commit = next(map(written.get, re.findall(_TO_LINES, link)), None)
    if commit is None:
        return None  # it is not committed yet, so it means the lines as they are now
    history = project.history
    old = _lines(history.blob(commit, path))
    earlier = history.earlier_paths(path)
    while not old and (step := next(earlier, None)):
        old = _lines(history.blob(commit, step[0]))
    try:
        new = _lines(project.tree.read_bytes(path))
    except InputError:
        return None
    found = moved_lines(old, new, first, last)
    return found and Drift(found[0], found[1], commit, found[2])


def moved_lines(
    old: list[bytes], new: list[bytes], first: int, last: int
) -> tuple[int, int, bool] | None:
    """The new first and last line of a range, and whether they are certain."""
    block = old[first - 1 : last]
    if not 1 <= first <= last <= len(old) or not any(block) or new[first - 1 : last] == block:
        return None
    text, wanted = (b"\n%b\n" % b"\n".join(lines) for lines in (new, block))
    if (at := text.find(wanted)) >= 0 and text.find(wanted, at + 1) < 0:
        start = text.count(b"\n", 0, at + 1)
        if (b"\n%b\n" % b"\n".join(old)).count(wanted) == 1:
            return start, start + last - first, True
    if max(len(old), len(new)) > _MAX_LINES_TO_COMPARE:
        return None
    places = {
        before + n + 1: after + n + 1
        for before, after, size in SequenceMatcher(None, old, new).get_matching_blocks()
        for n in range(size)
    }
    if first in places and last in places and places[first] != first:
        return places[first], places[last], False
    return None


def _lines(content: bytes) -> list[bytes]:
    return [line.strip() for line in content.splitlines()]
