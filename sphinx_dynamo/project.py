"""A repository as every feature sees it: its files, settings, web address and cache."""

import os
from functools import cached_property
from typing import Any, cast
lazy from copy import copy

from sphinx_dynamo import __version__
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.hosting import Hosting
from sphinx_dynamo.model.settings import SETTINGS_FILE, Settings, read_settings
from sphinx_dynamo.parsing.documents import Library
from sphinx_dynamo.workspace.cache import Cache, digest
from sphinx_dynamo.workspace.git import Git, git_problems
from sphinx_dynamo.workspace.history import History
from sphinx_dynamo.workspace.remotes import find_hosting
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree

_FIXTURE_FOLDERS = frozenset(
    ("test", "tests", "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "__test__",
     "__tests__", "node_modules", "site-packages", "third_party", "third-party", "thirdparty",
     "3rdparty", "vendor", "_vendor", "vendored")
)  # fmt: skip


class Project:
    is_closed = False

    def __init__(self, folder: str, cache_name: str | None = None, git: Git | None = None) -> None:
        """The repository that holds `folder`. With `cache_name`, results are kept between runs."""
        folder = os.path.realpath(folder)
        self.git = git or Git.find(folder)
        self.root = self.git.root if self.git else _root_without_git(folder)
        if self.git and cache_name:
            file = os.path.join(self.git.git_dir, "sphinx-dynamo", f"{cache_name}.json")
            self.cache = Cache(file, _edition())
        else:
            self.cache = Cache()
        self.cache.define("world", self._world)
        self.tree = WorkingTree(self.root, self.git, self.cache)
        self.library = Library(self.tree, self.cache)
        self.history = History(self.tree, self.cache)
        self.conf_files: list[str] = []
        """Each `conf.py` whose values shape the results."""
        self.settings, self.setting_problems = read_settings(self.tree)
        if self.git is None:
            self.setting_problems += git_problems(self.root)

    @cached_property
    def hosting(self) -> Hosting | None:
        """None where the repository has no web address."""
        return find_hosting(self.git, self.settings)

    def at(self, tree: Tree, settings: Settings) -> Project:
        """For reading a commit, or what a planned move would leave."""
        other: Any = copy(self)
        other.tree, other.settings, other.cache = tree, settings, Cache()
        other.library = Library(tree, other.cache)
        other.conf_files, other.setting_problems = [], []
        return cast(Project, other)

    def is_excluded(self, path: str) -> bool:
        return paths.matches(path, self.settings.exclude)

    def discover(self, *names: str) -> list[str]:
        """The files with one of these names, less test fixtures and excluded files."""
        return [
            path
            for path in self.tree.named(*names)
            if not is_fixture(path) and not self.is_excluded(path)
        ]

    def close(self) -> None:
        self.is_closed = True
        self.cache.save()
        if self.git:
            self.git.close()

    def _world(self, _: str) -> str:
        tree, hosting = self.tree, self.hosting
        parts = (
            hosting and (hosting.url, hosting.branch),
            self.settings,
            tree.symlinks,
            sorted(tree.submodules | tree.absent),
            [tree.read_bytes(file) for file in self.conf_files if tree.is_listed(file)],
        )
        return digest("\0".join([ascii(parts), *tree.files_under("")]))


def is_fixture(path: str) -> bool:
    return not _FIXTURE_FOLDERS.isdisjoint(path.split("/")[:-1])


def _root_without_git(start: str) -> str:
    folder = start
    while not any(
        os.path.exists(os.path.join(folder, marker))
        for marker in (SETTINGS_FILE, "pyproject.toml", ".git")
    ):
        if folder == os.path.dirname(folder):
            # Nothing marks the root, so go by the usual layouts: docs/, docs/source/, fern/.
            while os.path.basename(start) in ("doc", "docs", "source", "fern"):
                start = os.path.dirname(start)
            return start
        folder = os.path.dirname(folder)
    return folder


def _edition() -> str:
    """Changes with the code, since an install from git keeps its version number."""
    package = os.path.dirname(__file__)
    newest = max(
        os.stat(os.path.join(folder, name)).st_mtime_ns
        for folder, _, names in os.walk(package)
        for name in names
        if name.endswith(".py")
    )
    return f"{__version__} {newest}"
