"""The words in a page's code that may be paths, each with what its command does to it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Code
from sphinx_dynamo.parsing.shell import Command, Word, parse_shell, without_output

_SHELLS = frozenset((
    None, "", "bash", "sh", "zsh", "fish", "shell", "console", "shell-session", "sh-session",
    "shellsession", "shellscript", "terminal", "text", "txt", "none", "powershell", "bat", "cmd",
))  # fmt: skip
_NOT_COMMANDS = frozenset((
    "diff", "patch", "udiff", "log", "output", "pytb", "pycon", "gitignore",
    "markdown", "md", "mdx", "myst", "rst", "rest", "restructuredtext", "po", "pot",
))  # fmt: skip
"""Output, and samples of markup."""
_VARIABLE = r"\$\w+|\$\{\w+\}|\$\(pwd\)|\$\(git rev-parse --show-toplevel\)"
_PATH = re.compile(
    rf"""(?<![^\s"'`=(\[,;|&<@])(?<!\w@)(?<!\]\()(?:(?P<variable>{_VARIABLE})"?/)?"""
    r"(?P<path>[\w.][\w.+/-]*+)(?P<open>[*?<{$\[])?"
)
_FILE_NAME = re.compile(r"\w\.[A-Za-z]\w*\Z")
_PRINTED = re.compile(
    r"""^(?: .*?(?:[├└│]|[|`+]--[ ]).*           # a folder tree
    | [ \t]*+\|.*\|[ \t]*+$                      # a table
    | [ ]*+\w\S*+[ ]{2,}+\d++[ ]{2,}+\d.*        # a report's columns
    | [ \t]*+File[ ]"[^"\n]*+",[ ]line[ ]\d.*    # a traceback
    )""",
    re.M | re.X,
)
"""A line that only a program writes."""
_FILE_HEADER = re.compile(r"\s*+(?:#|//)\s*+(?:(?:contents? of|file:?)\s++)?", re.I)
"""What precedes the path in a comment that names the file shown below it."""
_OUTPUT_OPTION = re.compile(
    r"-[oO]\Z|(?:\b|_)(?:out|dest|save|log|export|dump|write|cache|result|tmp|work)"
    r"(?:put|ination|s)?[-_]?(?:dir|file|path|folder|to)?(?:\b|_)",
    re.I,
)
_WRAPPERS = frozenset(("sudo", "time", "env", "nohup", "exec"))
_CREATES_ALL = frozenset(("mkdir", "touch", "tee", "rm", "vi", "vim", "nano", "virtualenv"))
_CREATES_LAST = frozenset(("cp", "mv", "ln", "rsync", "scp", "install"))
_CONTAINER_TOOLS = frozenset(("docker", "podman", "nerdctl", "kubectl", "oc", "apptainer"))
_HOST_OPTIONS = ("-v", "--volume", "--env-file", "-f", "--filename")


class Role(Enum):
    READ = auto()
    CREATE = auto()
    """The command makes or removes it, so it need not exist."""
    ENTER = auto()
    """The argument of `cd`, which may be anything at all."""
    CLONE = auto()
    """The folder that `git clone` makes. `PathWord.origin` is the repository's name."""
    CHECK_OUT = auto()
    """The branch or tag that git is told to switch to."""


class PathWord(NamedTuple):
    text: str
    line: int
    column: int
    role: Role
    origin: str
    """The variable that it follows, as in `$HOME/text`."""
    code: Code
    subshells: tuple[int, ...]
    """The subshells around it, outermost first. A `cd` holds to the end of its own."""
    is_argument: bool
    """Whether it is part of a shell command, and not a mere mention."""
    is_program: bool = False
    is_quoted: bool = False
    follows_cd: bool = False
    """Whether a `cd` stands before it in its block."""


class _Found(NamedTuple):
    offset: int
    text: str
    role: Role
    origin: str = ""


def path_words(code: Code) -> Iterator[PathWord]:
    """In the order in which a shell would meet them."""
    if code.language in _NOT_COMMANDS or (code.language is None and "`" in code.text):
        return
    is_shell = code.language in _SHELLS
    text = _PRINTED.sub(lambda line: " " * len(line[0]), code.text)
    text = without_output(text) if is_shell else text
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def placed(found: _Found) -> PathWord:
        row = bisect_right(line_starts, found.offset) - 1
        column = found.offset - line_starts[row] + (1 if row else code.column)
        place = (code.line + row, column)
        return PathWord(found.text, *place, found.role, found.origin, code, (), False)

    rest, follows_cd = list(text), False
    for command in parse_shell(text) if is_shell else ():
        subshells = tuple(block.start for block in command.blocks if block.kind == "subshell")
        for found in _in_command(command, text):
            yield placed(found)._replace(
                subshells=subshells,
                is_argument=code.language is not None or len(command.words) > 1,
                is_program=len(command.words) > (code.language is None)
                and found.offset == command.words[0].start,
                is_quoted=text[found.offset - 1 : found.offset] in ("'", '"'),
                follows_cd=follows_cd,
            )
            follows_cd |= found.role is Role.ENTER
        for word in _all_words(command):
            rest[word.start : word.end] = " " * (word.end - word.start)
    for found in _in_text("".join(rest), 0, len(text), Role.READ):  # comments, or no shell at all
        if "/" in found.text:
            line_start = line_starts[bisect_right(line_starts, found.offset) - 1]
            is_own_name = _FILE_HEADER.fullmatch(text, line_start, found.offset)
            yield placed(found._replace(role=Role.CREATE) if is_own_name else found)


def _all_words(command: Command) -> Iterator[Word]:
    yield from command.words
    yield from (value for assignment in command.assignments for value in assignment.values)
    yield from (redirection.target for redirection in command.redirections)


def _in_text(text: str, start: int, end: int, role: Role) -> Iterator[_Found]:
    for match in _PATH.finditer(text, start, end):
        # Of `a/b/*.sh` or `a/b/<name>`, only the folder is known.
        path = match["path"][: match["path"].rfind("/") + 1] if match["open"] else match["path"]
        path = path.rstrip(".")
        is_path = "/" in path or _FILE_NAME.search(path) or role is Role.CREATE
        if is_path and path.strip("./") and not text.startswith(("(", "://"), match.end()):
            yield _Found(match.start("path"), path, role, match["variable"] or "")


def _in_word(word: Word, text: str, role: Role) -> Iterator[_Found]:
    """A word may be `--flag=path`, `a,b`, `file.py::test`, or a quoted command."""
    if "://" in word.value or "$(" in word.value.replace("$(pwd)", "").replace("$(git rev", ""):
        return  # a URL, or a substitution, whose commands are read in their own right
    key, equals, _ = word.value.partition("=")
    if equals and _OUTPUT_OPTION.search(key):
        role = Role.CREATE
    if len(word.parts) == 1 and word.parts[0].is_quoted and " " in word.value and word.is_literal:
        yield _Found(word.parts[0].start, word.value, role)
    yield from _in_text(text, word.start, word.end, role)


def _in_command(command: Command, text: str) -> Iterator[_Found]:
    for name, values, *_ in command.assignments:
        for value in values:
            role = Role.CREATE if _OUTPUT_OPTION.search(name) else Role.READ
            yield from _in_word(value, text, role)
    for operator, target in command.redirections:
        if "<<" not in operator:  # a here-document is a file of the reader's own
            yield from _in_word(target, text, Role.CREATE if ">" in operator else Role.READ)
    words = list(command.words)
    while words and words[0].value in _WRAPPERS:
        del words[0]
    if not words:
        return
    program = words[0].value
    operands = [word for word in words[1:] if word.value == "-" or word.value[:1] != "-"]
    if program in ("cd", "pushd", "popd"):
        folder = operands[0] if operands else None
        start = folder.offset(0) if folder else words[0].start
        yield _Found(start, folder.value if folder else "-", Role.ENTER)
    elif program == "git" and operands and operands[0].value in ("clone", "checkout", "switch"):
        yield from _in_git(words[1:])
    else:
        yield from _in_arguments(words, operands, text)


def _in_git(words: Sequence[Word]) -> Iterator[_Found]:
    values = [word.value for word in words]
    start = words[0].start
    if "clone" not in values:
        if len(values) == 2:
            yield _Found(start, values[1], Role.CHECK_OUT)
        return
    for index, value in enumerate(values):
        following = "".join(values[index + 1 : index + 2])
        if re.search(r"://|\w:\w+/", value):
            name = paths.name(value.rstrip("/")).removesuffix(".git")
            folder = following if following[:1] not in ("", "-") else name
            yield _Found(start, folder, Role.CLONE, name)
        elif value in ("-b", "--branch") or value.startswith("--branch="):
            yield _Found(start, value.partition("=")[2] or following, Role.CHECK_OUT)


def _in_arguments(words: Sequence[Word], operands: Sequence[Word], text: str) -> Iterator[_Found]:
    program = words[0].value
    is_remote = program == "ssh" or (
        program in _CONTAINER_TOOLS and any(word.value in ("run", "exec") for word in operands[:3])
    )
    makes_or_removes = program in _CREATES_ALL or (
        program == "git" and any(word.value in ("rm", "deinit") for word in operands[:2])
    )
    destination = operands[-1] if program in _CREATES_LAST and len(operands) > 1 else None
    for before, word in zip(["", *(word.value for word in words)], words, strict=False):
        if is_remote and not (before in _HOST_OPTIONS or word.value.startswith(_HOST_OPTIONS)):
            continue
        is_output = before.startswith("-") and "=" not in before and _OUTPUT_OPTION.search(before)
        is_created = is_output or makes_or_removes or word is destination or before == "venv"
        yield from _in_word(word, text, Role.CREATE if is_created else Role.READ)
        if destination and word is not destination:  # the destination may be a folder
            yield _Found(word.start, f"{destination.value}/{paths.name(word.value)}", Role.CREATE)
        elif "://" in word.value:  # a download keeps its name
            yield _Found(word.start, paths.name(word.value), Role.CREATE)
