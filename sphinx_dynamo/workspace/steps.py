"""The single changes that make up a write.

A step looks at the disk before it acts. So it can be repeated after a kill, and it raises
`Conflict` rather than overwrite what somebody else has saved.
"""

import contextlib
import os
import shutil
from typing import NamedTuple, Self

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.working_tree import WorkingTree

_DRAFT = ".sphinx-dynamo-draft"


class Conflict(Exception):
    """A file is not as the plan expects it."""


class Write(NamedTuple):
    """Replace a file's content. None stands for no file."""

    path: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        return f"write {self.path}"

    def inverse(self) -> Self:
        return self._replace(before=self.after, after=self.before)

    def is_pending(self, tree: WorkingTree) -> bool:
        return _content(tree.absolute(self.path)) == self.before

    def run(self, tree: WorkingTree, may_be_begun: bool = False) -> None:
        location, draft = tree.absolute(self.path), _draft(tree, self.path)
        if _content(location) == self.after:
            return
        try:
            if self.after is not None:
                os.makedirs(os.path.dirname(location), exist_ok=True)
                with open(draft, "xb") as stream:
                    stream.write(self.after.encode(errors="surrogateescape"))
            if not self.is_pending(tree):
                raise Conflict(f"{self.path} has changed since it was read")
            if self.after is None:
                os.remove(location)
                return
            if self.before is not None:
                shutil.copymode(location, draft)
            os.replace(draft, location)
        finally:
            _remove(draft)
            _remove_empty_folders(tree, self.path)


class Retarget(NamedTuple):
    """Point a symlink at another path."""

    path: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"point {self.path} at {self.after}"

    def inverse(self) -> Self:
        return self._replace(before=self.after, after=self.before)

    def is_pending(self, tree: WorkingTree) -> bool:
        return _link_target(tree.absolute(self.path)) == self.before

    def run(self, tree: WorkingTree, may_be_begun: bool = False) -> None:
        location, draft = tree.absolute(self.path), _draft(tree, self.path)
        if _link_target(location) not in (self.before, self.after):
            raise Conflict(f"{self.path} has changed since it was read")
        os.symlink(self.after, draft)
        os.replace(draft, location)


class Rename(NamedTuple):
    """Move one file or folder, or several that keep their names and share both folders."""

    sources: list[str]
    destinations: list[str]
    is_tracked: bool

    def __str__(self) -> str:
        others = f" with {len(self.sources) - 1} more" if len(self.sources) > 1 else ""
        return f"move {self.sources[0]} to {self.destinations[0]}{others}"

    def inverse(self) -> Self:
        return self._replace(sources=self.destinations, destinations=self.sources)

    def is_pending(self, tree: WorkingTree) -> bool:
        return not any(_is_at(tree, new) for new in self.destinations)

    def run(self, tree: WorkingTree, may_be_begun: bool = False) -> None:
        pairs = list(zip(self.sources, self.destinations, strict=True))
        for old, new in pairs:
            _remove_if_hollow(tree.absolute(new))
            if _is_at(tree, old) == _is_at(tree, new):
                raise Conflict(f"{old} or {new} has changed since it was read")
        git = tree.git if self.is_tracked else None
        try:
            if git and may_be_begun:
                # Git writes its index last, so that tells on which side the files belong.
                if git.run("--literal-pathspecs", "ls-files", "--", self.sources[0]):
                    _rename_all(tree, [(new, old) for old, new in pairs])
                else:
                    git = None
            if git:
                folder = paths.parent(self.destinations[0])
                os.makedirs(tree.absolute(folder), exist_ok=True)
                target = self.destinations[0] if len(pairs) == 1 else folder or "."
                git.run("mv", "--", *self.sources, target)
            else:
                _rename_all(tree, pairs)
        finally:
            _remove_empty_folders(tree, self.sources[0])
            _remove_empty_folders(tree, self.destinations[0])


type Step = Write | Retarget | Rename
STEP_TYPES: frozendict[str, type[Step]] = frozendict(Write=Write, Retarget=Retarget, Rename=Rename)


def _is_at(tree: WorkingTree, path: str) -> bool:
    return os.path.lexists(tree.absolute(path))


def _rename_all(tree: WorkingTree, pairs: list[tuple[str, str]]) -> None:
    for old, new in pairs:
        if _is_at(tree, old):
            os.makedirs(tree.absolute(paths.parent(new)), exist_ok=True)
            os.rename(tree.absolute(old), tree.absolute(new))


def _content(location: str) -> str | None:
    try:
        with open(location, "rb") as stream:
            return stream.read().decode(errors="surrogateescape")
    except FileNotFoundError:
        return None


def _link_target(location: str) -> str | None:
    return os.readlink(location) if os.path.islink(location) else None


def _draft(tree: WorkingTree, path: str) -> str:
    """A free name beside `path`. It is always the same, so that a killed run's draft goes too."""
    draft = tree.absolute(paths.join(paths.parent(path), _DRAFT))
    _remove(draft)
    return draft


def _remove(location: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(location)


def _remove_if_hollow(location: str) -> None:
    """A folder with only empty folders in it, as `git mv` leaves them, stands in nobody's way."""
    if not os.path.islink(location) and not any(files for _, _, files in os.walk(location)):
        for folder, _, _ in os.walk(location, topdown=False):
            with contextlib.suppress(OSError):
                os.rmdir(folder)


def _remove_empty_folders(tree: WorkingTree, path: str) -> None:
    with contextlib.suppress(OSError):  # the first folder that is not empty ends it
        for folder in filter(None, paths.ancestors(path)):
            os.rmdir(tree.absolute(folder))
