"""Tells cheaply that a page names none of some paths, so that its commands need no parsing."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from sphinx_dynamo.model import paths

_SEGMENT = re.compile(r"/([\w.+-]*[\w+-])")
_ENTERED = re.compile(r"cd [ \"']*+([\w.+-]++)")
_REVERSED_STEM = re.compile(r"\.[\w.+-]++")
_CD_ARGUMENTS = re.compile(r"cd(?<!\wcd)[\s\\]++([^\n;&|`]*+)")
_WORD = re.compile(r"[\w.+/-]+")


class PathFilter(NamedTuple):
    """Each test may say yes wrongly, but never no."""

    wanted: frozenset[str]
    names: frozenset[str]
    spaced_names: frozenset[str]
    """Of the paths that hold a space, and so are not one word."""

    @classmethod
    def of(cls, wanted: Iterable[str]) -> Self:
        found = frozenset(filter(None, wanted))
        return cls(found, _names(found), _names(path for path in found if " " in path))

    def has_name(self, text: str) -> bool:
        """Whether the text holds the last segment of a wanted path."""
        return _has_name(text, self.names)

    def has_path(self, text: str, folder: str, is_known: Callable[[str], bool]) -> bool:
        """Whether a word leads to a wanted path from the root, `folder` or where any `cd` leads."""
        if self.spaced_names and _has_name(text, self.spaced_names):
            return True
        folders = {"", folder}
        for arguments in _CD_ARGUMENTS.findall(text.replace("pushd", "cd")):
            for word in (*_WORD.findall(arguments), re.sub("[\"'\\\\]", "", arguments).strip()):
                tails = (word[slash.end() :] for slash in re.finditer("/", word))
                reached = {paths.join(start, word) for start in folders}
                folders.update(filter(is_known, reached | {paths.join("", end) for end in tails}))
        chunks = " ".join(chunk for chunk in set(text.split()) if "/" in chunk or "." in chunk)
        words = {word.rstrip(".") for word in _WORD.findall(chunks)}
        # A word may follow a variable, or end in a placeholder.
        words |= {word.partition("/")[2] for word in words}
        words |= {word.rpartition("/")[0] for word in words}
        return not self.wanted.isdisjoint(folders) or any(
            paths.join(start, word) in self.wanted
            for word in words
            if word.rstrip("/").rpartition("/")[2] in self.names
            for start in folders
        )


def _names(wanted: Iterable[str]) -> frozenset[str]:
    """Each last segment, and each file's stem in reverse."""
    names = {paths.name(path).rpartition(" ")[2] for path in wanted}
    return frozenset((*names, *(f".{name.rpartition('.')[0][::-1]}" for name in names)))


def _has_name(text: str, names: frozenset[str]) -> bool:
    """Each pattern starts with a literal, which makes it many times as fast; hence the reversal."""
    return (
        not names.isdisjoint(_SEGMENT.findall(text))
        or not names.isdisjoint(_ENTERED.findall(text))
        or not names.isdisjoint(_REVERSED_STEM.findall(text[::-1]))
        or "pushd " in text
    )
