"""Repository paths: relative to the root, with `/` on every system. The root itself is ""."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
lazy from glob import translate


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(f"{folder}/{path}" if folder else path.lstrip("/"))
    return "" if joined == "." else joined


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    """The extension, in lower case."""
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") + 1 else ""


def without_suffix(path: str, known: tuple[str, ...] = ()) -> str:
    """A `known` suffix may hold several dots, as `.rst.txt` does."""
    for ending in known:
        if path.endswith(ending):
            return path.removesuffix(ending)
    return path[: len(path) - len(suffix(path))]


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")


def is_under(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    if not folder:
        return not is_outside(path)
    return path == folder or path.startswith(folder + "/")


def shared_segments(one: str, other: str) -> int:
    """How many segments two paths have in common at their start."""
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def relative(path: str, folder: str) -> str:
    """How to write `path` from inside `folder`."""
    if path.startswith(folder + "/"):
        return path[len(folder) + 1 :] or "."
    parts = path.split("/") if path else []
    base = folder.split("/") if folder else []
    shared = shared_segments(path, folder) if path and folder else 0
    return "/".join([".."] * (len(base) - shared) + parts[shared:]) or "."


def _translate(glob: str) -> str:
    """A regular expression in which `*` stays in one folder and `**` crosses folders."""
    parts = (translate(part, include_hidden=True, seps="/") for part in re.split(r"\*\*+", glob))
    return ".*".join(part.removesuffix(r"\z") for part in parts)


@cache
def glob_pattern(globs: tuple[str, ...], below: bool = True) -> re.Pattern[str]:
    """A pattern to `fullmatch` paths with, in which `**/` also stands for no folder at all.

    With `below`, a glob that names a folder also matches everything in it.
    """
    either = ("(?:.*/)?".join(map(_translate, glob.rstrip("/").split("**/"))) for glob in globs)
    return _any_of(either, below)


@cache
def sphinx_pattern(globs: tuple[str, ...], below: bool = False) -> re.Pattern[str]:
    """The same as Sphinx matches: there `**/` needs a folder, and a final `/` matches nothing."""
    return _any_of(map(_translate, globs), below)


def _any_of(patterns: Iterable[str], below: bool) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(patterns) or '(?!)'}){'(?:/.*)?' if below else ''}", re.S)


def fixed_folder(glob: str) -> str:
    """The part of a glob before its first segment with a wildcard."""
    return re.sub(r"(?:^|/)[^/*?\[]*+[*?\[].*", "", glob, flags=re.S)


def matches(path: str, globs: tuple[str, ...]) -> bool:
    return bool(globs) and glob_pattern(globs).fullmatch(path) is not None
