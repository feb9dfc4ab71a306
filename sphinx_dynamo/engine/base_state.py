"""Checks the base commit as `check` would have, so that today's findings can be set against it."""

from collections.abc import Iterable
from typing import NamedTuple

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.data_summary import Summary, summarize_data
from sphinx_dynamo.engine.generated_pages import recipe_pages
from sphinx_dynamo.engine.results import all_results
from sphinx_dynamo.model.finding import FIX_ONLY, Finding, UsageError
from sphinx_dynamo.parsing.settings import read_settings
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.discovery import find_sites
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import project_base
from sphinx_dynamo.workspace.cache import query, stored
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.history import git_objects
from sphinx_dynamo.workspace.tree import CommitTree, Kind
from sphinx_dynamo.workspace.working_tree import WorkingTree


class FindingChanges(NamedTuple):
    new: list[Finding]
    mended: list[Finding]
    """With their places in the base commit."""


class _Checkout(CommitTree):
    """A commit as if it were checked out here, beside the submodules and the ignored files."""

    def __init__(self, git: Git, commit: str, disk: WorkingTree) -> None:
        super().__init__(git, commit)
        self._disk = disk

    def is_ignored(self, path: str) -> bool:
        return self._disk.is_ignored(path)

    def files_on_disk(self, folder: str) -> list[str]:
        return [file for file in self._disk.files_on_disk(folder) if not self._disk.is_listed(file)]

    def _unlisted_kind(self, path: str) -> Kind | None:
        return None if self._disk.is_listed(path) else self._disk.kind(path)

    def _read(self, path: str) -> bytes:
        is_unlisted = path not in self.files and self._unlisted_kind(path)
        return self._disk.read_bytes(path) if is_unlisted else super()._read(path)


def required_base(docs: Docs) -> str:
    if commit := project_base(docs):
        return commit
    raise UsageError(
        "there is nothing to compare with, as this clone lacks the default branch; "
        "name a ref, such as origin/main"
    )


def only_new(docs: Docs, reported: list[Finding]) -> list[Finding]:
    """Those of the reported findings that the base commit did not have."""
    commit = required_base(docs)
    new = {finding[:5] for finding in compare_findings(docs, commit).new} if reported else set()
    return [f for f in reported if any(each[:5] in new for each in f.members)]


def compare_findings(docs: Docs, commit: str) -> FindingChanges:
    """Findings are paired as in a baseline, so moved lines and files do not make one new."""
    project = docs.project
    if not project.disk.differing_files(commit):
        return FindingChanges([], [])
    findings = [f for own in all_results(docs).findings.values() for f in own]
    before = _findings_at(project, commit)
    moved = [finding._replace(path=project.history.path_now(finding.path)) for finding in before]
    return FindingChanges(_without(findings, moved), _without(moved, findings))


def _without(findings: list[Finding], others: Iterable[Finding]) -> list[Finding]:
    return baseline.subtract(findings, baseline.entries_for(others))[0]


@stored
def _findings_at(project: Project, commit: str) -> list[Finding]:
    with git_objects(project.disk):
        docs = _docs_at(project, commit)
        found = [f for own in all_results(docs).findings.values() for f in own]
        _require_whole(docs, commit)
    return [f._replace(edits=(), unsafe_edits=()) for f in found if f.level != FIX_ONLY]


def data_at(project: Project, commit: str) -> Summary:
    return summarize_data(_docs_at(project, commit))


@query
def _docs_at(project: Project, commit: str) -> Docs:
    """With today's levels and ignores, since a change to those neither makes nor mends a fault."""
    with git_objects(project.disk) as git:
        tree = _Checkout(git, commit, project.disk)
    today = project.settings
    settings = read_settings(tree)[0]._replace(levels=today.levels, ignore=today.ignore)
    found = find_sites(project.at(tree, settings), recipe_pages)
    return Docs(found.project, found.adapters)


def _require_whole(docs: Docs, commit: str) -> None:
    tree = docs.project.tree
    if isinstance(tree, CommitTree) and (tree.lacking or not tree.is_listable):
        raise UsageError(
            f"this partial clone lacks files of {commit[:7]}; "
            f"fetch them with: git diff --shortstat {commit[:7]}"
        )
