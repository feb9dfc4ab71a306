"""The one type that every check returns."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """Replace `old`, which starts at a line and column, with `new`.

    Line 0 stands for the whole of a symlink's target. A line past the end appends to the file,
    creating it if need be. `new` uses line feeds; they are written as the file's own line ends.
    """

    path: str
    line: int
    column: int
    old: str
    new: str


END_OF_FILE = 2**31


class Finding(NamedTuple):
    rule: str
    path: str
    line: int
    column: int
    message: str
    target: str = ""
    """The link or value as written. With the rule and path, it identifies a baseline entry."""
    fix: str | None = None
    edits: tuple[Edit, ...] = ()
    """What `check --fix` writes. Empty unless the fix is certain."""
    level: str = ""
    """Empty for the rule's default, until the settings are applied."""


class Place(NamedTuple):
    """A position in a repository file; lines and columns count characters from 1."""

    path: str
    line: int = 1
    column: int = 1

    def finding(self, rule: str, message: str, target: str = "", fix: str | None = None) -> Finding:
        return Finding(rule, *self, message, str(target), fix)


def position_in(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


class InputError(Exception):
    """A file cannot be used at all; the findings say where and why."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings


class UsageError(Exception):
    """A command cannot run as asked. The command line prints the message and exits with 2."""


def restore_findings(rows: Iterable[Any]) -> list[Finding]:
    """Findings from their JSON form, as the cache returns them."""
    return [Finding(*row)._replace(edits=tuple(Edit(*edit) for edit in row[7])) for row in rows]
