"""The one checker behind `check`, `mv`, `generate` and the editor."""

from collections.abc import Callable
from typing import NamedTuple, Self

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.generated_pages import recipe_pages, sites_of
from sphinx_dynamo.engine.policy import apply_settings, unknown_rules
from sphinx_dynamo.engine.results import Results, all_results
from sphinx_dynamo.model.finding import FIX_ONLY, WARNING, Finding, InputError, Unchecked, Verified
from sphinx_dynamo.parsing.settings import read_settings
from sphinx_dynamo.project import Project, open_tree, project_in
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.cache_file import CacheFile
from sphinx_dynamo.workspace.git import Git, git_problems
lazy from sphinx_dynamo.engine.base_state import only_new
lazy from sphinx_dynamo.engine.prefetch import prefetch
lazy from sphinx_dynamo.sites.discovery import find_sites

_NEED_HISTORY = ("path-moved", "path-missing", "source-lines")


class Report(NamedTuple):
    """What a check found."""

    findings: list[Finding]
    """Those that no baseline excuses, in the order of their places."""
    known: int
    """How many a baseline excuses."""
    unchecked: list[Unchecked]
    verified: list[Verified]
    older: int = 0
    """How many were left out because the base commit had them too."""

    def only(self, is_wanted: Callable[[str], bool]) -> Report:
        """The part that is about the wanted paths."""
        return self._replace(
            findings=[finding for finding in self.findings if is_wanted(finding.path)],
            unchecked=[each for each in self.unchecked if is_wanted(each.place.path)],
        )


class Checker:
    """Checks one repository, again and again. Each check redoes only what a change affects.

    Use it in a `with` statement: on leaving, it saves its cache and stops git.
    """

    def __init__(
        self,
        folder: str,
        *,
        since: str | None = None,
        use_cache: bool = True,
        tracked_only: bool = False,
        new_only: bool = False,
        trusts_guesses: bool = False,
        git: Git | None = None,
    ) -> None:
        """`git` is the repository of `folder`, if the caller has found it already.

        With `trusts_guesses`, a report gives each guess as a fix to write. With `new_only`, it
        leaves out the findings that the base commit had.
        """
        self._trusts_guesses, self._new_only = trusts_guesses, new_only
        self.tree, self._since = open_tree(folder, git, tracked_only), since
        self._cache_file = CacheFile(self.tree, "check" if use_cache else None)
        self.warnings = [] if self.tree.git else git_problems(self.tree.root)
        """Why git cannot be used, where that is so."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cache_file.save()
        if self.tree.git:
            self.tree.git.close()

    @property
    def docs(self) -> Docs:
        """The project and its sites as they are now. Raises InputError for bad settings."""
        docs, problems = load_docs(project_in(self.tree), self._since)
        problems = problems + [finding for finding in self.warnings if finding.level != WARNING]
        if problems:
            raise InputError(*problems)
        return docs

    def refresh(self) -> None:
        """Notice what has changed on disk and in git."""
        self.tree.refresh()

    def set_unsaved(self, path: str, text: str | None) -> None:
        """Check `text` in place of a file's content; with None, the file on disk again."""
        self.tree.set_unsaved(path, text)

    def forget_unused(self) -> None:
        """Free the results that no recent check needed. Call it before each of many checks."""
        self.tree.cache.forget_unused()

    def warm_up(self, on_file: Callable[[], None]) -> None:
        """With no cache to start from, read every file now, on two cores where there are two."""
        if self._cache_file.is_cold:
            prefetch(self.docs, self._cache_file, on_file)

    def results(self) -> Results:
        return all_results(self.docs)

    def check(self, with_fix_only: bool = False) -> Report:
        """`with_fix_only` adds the findings that are never reported, but have a fix to write."""
        docs, results = self.docs, self.results()
        reported, known = [], 0
        for path, findings in results.findings.items():
            counted = [f for f in findings if with_fix_only or f.level != FIX_ONLY]
            entries = baseline.current_entries(docs.project, path)
            new, stale = baseline.subtract(counted, entries, docs)
            known += len(counted) - len(new)
            mended = baseline.stale_findings(self.tree, path, list(filter(self.can_find, stale)))
            reported += new + apply_settings(mended, docs.project.settings)
        reported.sort(key=lambda finding: (*finding[1:4], finding.rule))
        every = reported
        reported = only_new(docs, reported) if self._new_only else reported
        older = len(every) - len(reported)
        if self._trusts_guesses:
            reported = [f._replace(edits=f.edits or f.unsafe_edits) for f in reported]
        return Report(reported, known, results.unchecked, results.verified, older)

    def can_find(self, entry: baseline.Known) -> bool:
        """Whether this checker could find a baseline entry's fault again. Other entries stay."""
        if entry.rule in _NEED_HISTORY and self.tree.git and self.tree.git.shallow_ends:
            return False
        has_since = self._since or any(site.settings.since for site in self.docs.sites)
        is_there = entry.path not in self.tree.absent
        needs_base = entry.rule in ("redirect-missing", "anchor-moved")
        return not entry.build and is_there and bool(has_since or not needs_base)


@stored
def load_docs(project: Project, since: str | None = None) -> tuple[Docs, list[Finding]]:
    """The sites of a project, and the faults of its settings."""
    tree, found = project.tree, find_sites(project, recipe_pages)
    docs = Docs(found.project, found.adapters, since, None, sites_of)
    problems = [*read_settings(tree)[1], *unknown_rules(project.settings, tree), *found.problems]
    for site in docs.sites:
        problems += unknown_rules(site.settings, tree, site.config_file)
    return docs, list(dict.fromkeys(problems))
