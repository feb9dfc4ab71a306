"""The one type that every check returns."""

from typing import NamedTuple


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


ERROR, WARNING, OFF = "error", "warning", "off"
LEVELS = (ERROR, WARNING, OFF)
FIX_ONLY = "fix only"
"""The level of a finding that is never reported, but whose fix `check --fix` writes."""


class Finding(NamedTuple):
    """A fault, with its place and, where one is known, its fix."""

    rule: str
    path: str
    line: int
    column: int
    message: str
    target: str = ""
    """The link or value as written. With the rule and path, it identifies a baseline entry."""
    fix: str | None = None
    """What to write instead, for the reader. Empty text means "remove it"."""
    edits: tuple[Edit, ...] = ()
    """A certain fix, which `check --fix` writes."""
    level: str = ""
    """Empty for the rule's default, until the settings are applied."""
    unsafe_edits: tuple[Edit, ...] = ()
    """A guess, which only `check --fix --unsafe-fixes` writes."""
    end: tuple[int, int] | None = None
    """The line and column just past the faulty text. None where the fault is the whole line."""
    doubt: Doubt | None = None
    """Why the target may exist after all, once the site is published."""
    others: tuple[Finding, ...] = ()
    """The findings that this warning stands for, besides its own."""

    @property
    def members(self) -> tuple[Finding, ...]:
        """Itself, and the others that it stands for."""
        return self, *self.others


class Doubt(NamedTuple):
    """A place that a publishing step may fill. All the links into it make one warning."""

    place: str
    reason: str
    """The rest of the warning: why we think so, and how to declare the place."""
    fewest_targets: int = 1
    """How many different targets must be missing there. Fewer are errors."""
    target: str = ""
    """The missing file, without its suffix. Once one link to it is in doubt, all are."""
    noun: str = "link"
    where: str = "into"
    """With `noun`, how the warning counts the rest: `like 2 more links into docs/api`."""

    @property
    def group(self) -> tuple[str, ...]:
        """What the findings of one warning have in common."""
        return self.noun, self.where, self.place


class Unchecked(NamedTuple):
    """What a rule could not judge. The summary counts these, and `--verbose` lists them."""

    noun: str
    """What is counted, in the singular: `link`, `claim`."""
    place: Place
    reason: str
    setting: str = ""
    """The setting that would let it be judged, if there is one."""
    target: str = ""
    """The link or value as written."""


class Verified(NamedTuple):
    """How many things of one kind a rule judged, for the summary."""

    noun: str
    number: int


class Place(NamedTuple):
    """A position in a repository file; lines and columns count characters from 1."""

    path: str
    line: int = 1
    column: int = 1

    def finding(self, rule: str, message: str, target: str = "", fix: str | None = None) -> Finding:
        """A finding here. Unless this is the start of a line, it spans the target."""
        end = self.after(target) if target and self.column > 1 else None
        return Finding(rule, *self, message, str(target), fix, end=end)

    def after(self, text: str) -> tuple[int, int]:
        """The line and column just past `text`, if it starts here."""
        breaks, last_line = text.count("\n"), text.rpartition("\n")[2]
        return self.line + breaks, len(last_line) + (1 if breaks else self.column)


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
