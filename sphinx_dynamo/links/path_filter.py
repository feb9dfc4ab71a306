"""Tells cheaply that a page names none of some paths, so that its commands need no parsing."""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple, Self

from sphinx_dynamo.model import paths

_CD_ARGUMENTS = re.compile(r"cd(?<!\wcd)[\s\\]++([^\n;&|`]*+)")
_WORD = re.compile(r"[\w.+/-]+", re.A)
# Splitting bytes is several times as fast as a pattern that finds the words.
_ONLY_WORDS = bytes(byte if _WORD.match(chr(byte)) else 32 for byte in range(256))
_ONLY_SEGMENTS = _ONLY_WORDS.replace(b"/", b" ")
_SLASH = ord("/")


class PathFilter(NamedTuple):
    """The paths to look for."""

    wanted: frozenset[str]
    names: frozenset[bytes]
    """Their last segments, also with a sentence's full stop."""
    unusual: dict[bytes, bytes]
    """The last segments of those that are not one word, as when they hold a space. Each comes with
    its longest word, which is among the `names`, or with nothing if it has none."""

    @classmethod
    def of(cls, wanted: Iterable[str]) -> Self:
        found = frozenset(filter(None, wanted))
        names = {path: paths.name(path).encode(errors="replace") for path in found}
        unusual = {
            name: max(name.translate(_ONLY_SEGMENTS).split(b" "), key=len)
            for path, name in names.items()
            if not _WORD.fullmatch(path)
        }
        words = {*names.values(), *unusual.values()} - {b""}
        return cls(found, frozenset(word + end for word in words for end in (b"", b".")), unusual)

    def may_be_in(self, text: bytes, folder: str, is_known: Callable[[str], bool]) -> bool:
        """Whether a word leads to a wanted path from the root, `folder` or where any `cd` leads.

        It may say yes wrongly, but never no.
        """
        names = self.names.intersection(text.translate(_ONLY_SEGMENTS).split())
        if any(name in text for name, word in self.unusual.items() if not word or word in names):
            return True
        if not names:
            return False
        folders = _reachable_folders(text.decode(errors="replace"), folder, is_known)
        file_names = (name for name in names if b"." in name.rstrip(b"."))
        words = {word.decode().rstrip(".") for word in (*file_names, *_slashed_paths(text, names))}
        words |= {word.partition("/")[2] for word in words}  # it may follow a variable
        return not self.wanted.isdisjoint(folders) or any(
            paths.join(start, word) in self.wanted for word in words for start in folders
        )


def _reachable_folders(text: str, folder: str, is_known: Callable[[str], bool]) -> set[str]:
    folders = {"", folder}
    for arguments in _CD_ARGUMENTS.findall(text.replace("pushd", "cd")):
        whole = re.sub("[\"'\\\\]", "", arguments).strip()
        for word in dict.fromkeys((*_WORD.findall(arguments), whole)):
            tails = (word[slash.end() :] for slash in re.finditer("/", word))
            reached = {paths.join(start, word) for start in folders}
            reached |= {paths.join("", tail) for tail in tails}
            folders.update(filter(is_known, reached - folders))
    return folders


def _slashed_paths(text: bytes, names: Set[bytes]) -> Iterator[bytes]:
    """The words with a slash that end in one of the names, perhaps before a placeholder."""
    for word in set(text.translate(_ONLY_WORDS).split()):
        if _SLASH in word:
            for path in (word, word.rpartition(b"/")[0]):
                if path.rpartition(b"/")[2] in names:
                    yield path
