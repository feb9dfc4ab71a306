"""A repository as every feature reads it: its files, its history and its settings."""

import os
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Document
from sphinx_dynamo.model.hosting import Hosting
from sphinx_dynamo.model.settings import SETTINGS_FILE, Settings
from sphinx_dynamo.parsing.documents import document
from sphinx_dynamo.parsing.settings import read_settings
from sphinx_dynamo.workspace.cache import Cache, fact, query
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.history import History
from sphinx_dynamo.workspace.remotes import find_hosting
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree

_FIXTURE_FOLDERS = frozenset(
    ("test", "tests", "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "__test__",
     "__tests__", "node_modules", "site-packages", "third_party", "third-party", "thirdparty",
     "3rdparty", "vendor", "_vendor", "vendored", ".ipynb_checkpoints")
)  # fmt: skip


class Project(NamedTuple):
    """An immutable value. Other settings make another project, with results of its own."""

    tree: Tree
    """The files that are read: those on disk, in a commit, or after a planned change."""
    history: History
    settings: Settings

    @property
    def cache(self) -> Cache:
        return self.tree.cache

    @property
    def disk(self) -> WorkingTree:
        """The files as they are now, whichever tree is read."""
        return self.history.tree

    @property
    @query
    def hosting(self) -> Hosting | None:
        """The repository's web address, with links to its default branch. None if it has none."""
        found = _web_address(self.disk, self.settings.repo_url)
        return found and Hosting(found[0], found[1], found[1])

    def at(self, tree: Tree, settings: Settings | None = None) -> Project:
        """The project in a commit, or as a planned move would leave it."""
        return Project(tree, self.history, settings or self.settings)

    def document(self, path: str, dialect: str) -> Document:
        """What the scanner of a dialect finds in a file."""
        return document(self.tree, path, dialect)

    def is_excluded(self, path: str) -> bool:
        return paths.matches(path, self.settings.exclude)

    def discover(self, *names: str) -> list[str]:
        """The files with one of these names, less test fixtures and excluded files."""
        return [
            path
            for path in self.tree.named(*names)
            if not is_fixture(path) and not self.is_excluded(path)
        ]


def open_tree(folder: str, git: Git | None = None, tracked_only: bool = False) -> WorkingTree:
    """The files of the repository that holds `folder`."""
    folder = os.path.realpath(folder)
    git = git or Git.find(folder)
    return WorkingTree(git.root if git else _root_without_git(folder), git, tracked_only)


def project_in(tree: WorkingTree) -> Project:
    """The project with the settings at the repository's root."""
    return Project(tree, History(tree), read_settings(tree)[0])


def is_fixture(path: str) -> bool:
    """Whether a file lies in a folder of tests or of other people's code."""
    return not _FIXTURE_FOLDERS.isdisjoint(path.split("/")[:-1])


@fact
def _web_address(tree: WorkingTree, repo_url: str | None) -> tuple[str, str] | None:
    hosting = find_hosting(tree.git, Settings(repo_url=repo_url))
    return (hosting.url, hosting.branch) if hosting else None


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
