"""Which repository paths the words in a page's code name, following each `cd`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Code
from sphinx_dynamo.parsing.path_words import PathWord, Role, path_words

_ROOT_VARIABLE = re.compile(r"\$\(git |(?<![a-z])(?:repo|workspace(?=\W*$))", re.I)
_ROOT_PREFIX = re.compile(r"(?:\$\w+|\$\{\w+\}|\$\([^()]*\)|<[^<>]*>)(?:/|\Z)")


class Layout(NamedTuple):
    """The repository before and after a change, which is its history or a planned move."""

    is_known: Callable[[str], bool]
    """Whether a file or folder is there, or was."""
    after: Callable[[str], str | None]
    """Where a known path is afterwards. None if it is gone."""
    name: str
    """The folder that a clone gets, in lower case."""
    branch: str


class Folder(NamedTuple):
    """A folder in which a reader may run a command, before and after the change."""

    before: str
    after: str


class Meaning(NamedTuple):
    path: str
    folder: Folder

    def respell(self, word: str, target: str) -> str:
        """How to write `target` in the style of `word`, from where the folder is afterwards."""
        if paths.join(self.folder.after, word) == target:
            return word
        new = paths.relative(target, self.folder.after)
        if word.startswith("./") and not new.startswith("../") and new != ".":
            new = f"./{new}"
        return f"{new}/" if word.endswith("/") else new


class PathUse(NamedTuple):
    word: PathWord
    meanings: list[Meaning]
    """The known paths that it may name, the likeliest first. Never empty."""


_ROOT = Folder("", "")
_ELSEWHERE: list[Folder] = []


def path_uses(code: Sequence[Code], page: Folder, layout: Layout) -> Iterator[PathUse]:
    """The words that name a known path. `page` is the folder of the page that holds the code."""
    words = [word for part in code for word in path_words(part)]
    shell = _Shell(words, page, layout)
    for word in words:
        if use := shell.read(word):
            yield use


class _Shell:
    """Where the reader of a page may be, as its commands go by."""

    def __init__(self, words: Sequence[PathWord], page: Folder, layout: Layout) -> None:
        self.layout = layout
        self.starts = list(dict.fromkeys((page, _ROOT)))
        self.names = {layout.name}
        self.created = {
            paths.join("", word.text)
            for word in words
            if word.role is Role.CREATE or (word.role is Role.CLONE and not self._is_ours(word))
        }
        # `$TOOL_HOME` is the root if the page puts it before any path that is still there.
        self.root_variables = {
            word.origin.strip("${}")
            for word in words
            if word.origin and "/" in word.text.strip("/") and self._is_there(word.text)
        }
        self.code: Code | None = None
        self.entered: dict[tuple[int, ...], list[Folder]] = {}
        """Where `cd` has led in the present block, and in each of its subshells."""
        self.carried = self.starts
        """Where earlier blocks may have left the reader."""
        self.implied: list[Folder] = []
        """Where this block's last path is found. A bare name is looked for only there."""
        self.is_other_revision = False
        self.has_other_clone = any(w.role is Role.CLONE and not self._is_ours(w) for w in words)

    def read(self, word: PathWord) -> PathUse | None:
        if word.code is not self.code:
            if () in self.entered:
                left = self.entered[()]
                self.carried = left and list(dict.fromkeys((*left, *self.starts)))
            self.code, self.entered, self.implied = word.code, {}, []
        if not (self.carried or self.has_other_clone) and word.text.strip("./").count("/") > 1:
            # So long a path is hardly ours by chance: the reader is in a copy of the repository.
            self.carried = self.starts if self.layout.is_known(paths.join("", word.text)) else []
        if word.role is Role.CLONE and self._is_ours(word):
            self.names.add(paths.name(word.text).lower())
        elif word.role is Role.CHECK_OUT and self._folders(word):
            self.is_other_revision = word.text != self.layout.branch
        elif word.role is Role.ENTER:
            return self._enter(word)
        elif word.role is Role.READ and not self.is_other_revision:
            folders = self._folders(word)
            if word.origin and "pwd" not in word.origin.lower():
                folders = [_ROOT] if self._is_root(word.origin) else []
            first, _, rest = word.text.partition("/")
            if (
                first.lower() in self.names
                and not self._is_there(word.text)
                and rest
                and self._is_there(rest)
            ):
                return None  # it starts from the folder that holds the clone
            if word.origin or self.entered or not word.is_argument:
                return self._use(word, folders)
            if "/" not in word.text.strip("./"):
                return self._use(word, self.implied or folders)
            if use := self._use(word, folders):
                self.implied = [meaning.folder for meaning in use.meanings]
            return use
        return None

    def _is_ours(self, clone: PathWord) -> bool:
        return clone.origin.lower() == self.layout.name

    def _is_there(self, path: str) -> bool:
        """Whether a path from the root exists, and the change leaves it where it is."""
        path = paths.join("", path)
        return self.layout.is_known(path) and self.layout.after(path) == path

    def _is_root(self, variable: str) -> bool:
        name = variable.strip("${}<>/")
        return (
            name in self.root_variables
            or _ROOT_VARIABLE.search(variable) is not None
            or bool(self.layout.name and self.layout.name in name.lower().replace("_", "-"))
        )

    def _folders(self, word: PathWord) -> list[Folder]:
        scopes = (word.subshells[:depth] for depth in range(len(word.subshells), -1, -1))
        return next((self.entered[s] for s in scopes if s in self.entered), self.carried)

    def _use(self, word: PathWord, folders: Sequence[Folder]) -> PathUse | None:
        written = paths.join("", word.text)
        made = (p for p in (written, *paths.ancestors(written)) if p in self.created)
        # `cp a.yaml configs` does not make all that the repository's `configs` holds.
        is_made = any(path == written or not self._is_there(path) for path in made if path)
        if is_made and not (word.role is Role.ENTER and self._is_there(written)):
            return None
        meanings = [Meaning(paths.join(folder.before, word.text), folder) for folder in folders]
        known = [meaning for meaning in meanings if self.layout.is_known(meaning.path)]
        return PathUse(word, known) if known else None

    def _enter(self, word: PathWord) -> PathUse | None:
        here, text = self._folders(word), word.text
        use = None
        if text == "-" or (text.startswith("..") and not here):
            self.entered[word.subshells] = self.starts
            return None
        if text[:1] not in "/~$<":
            use = self._use(word, here) or self._use(word, self.starts if here else ())
        if (length := self._root_length(text)) is not None:
            rest = word._replace(text=text[length:], column=word.column + length)
            from_root = self._use(rest, [_ROOT])
            if use and from_root and not rest.text:  # a package may bear the repository's name
                self.entered[word.subshells] = [_ROOT, *self._led_to(use)]
                return None
            use = use if use and self._is_there(use.meanings[0].path) else from_root or use
        self.entered[word.subshells] = self._led_to(use) if use else _ELSEWHERE
        return use if use and use.word.text.strip("./") and not self.is_other_revision else None

    def _led_to(self, use: PathUse) -> list[Folder]:
        moved = ((meaning.path, self.layout.after(meaning.path)) for meaning in use.meanings)
        return [Folder(before, after) for before, after in moved if after is not None]

    def _root_length(self, text: str) -> int | None:
        """The length of the start of a `cd`'s argument that names the root of a clone."""
        if (prefix := _ROOT_PREFIX.match(text)) and self._is_root(prefix[0]):
            return prefix.end()
        segments = list(re.finditer(r"([^/]+)(?:/|\Z)", text))
        among = segments if text[:1] in "/~$<" else segments[: 2 if text.startswith("./") else 1]
        return next((part.end() for part in among if part[1].lower() in self.names), None)
