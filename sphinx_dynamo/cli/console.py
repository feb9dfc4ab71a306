"""What the commands share: opening the repository, and printing to a terminal."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence

from sphinx_dynamo.engine.formats import as_text
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding, InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.discovery import find_sites

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1


@contextlib.contextmanager
def open_survey(options: Namespace, folder: str = ".") -> Iterator[Survey]:
    cache_name = None if options.no_cache else "check"
    project = Project(folder, cache_name, vars(options).pop("git", None))
    progress = _Progress()
    try:
        sites = find_sites(project)
        if any(problem.level != WARNING for problem in project.setting_problems):
            raise InputError(*project.setting_problems)
        sys.stderr.write(as_text(project.setting_problems))
        yield Survey(project, sites, progress.step if sys.stderr.isatty() else None)
    finally:
        project.close()


class _Progress:
    def __init__(self) -> None:
        self._count, self._next = 0, time.monotonic() + _QUIET_SECONDS

    def step(self) -> None:
        self._count += 1
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + _REDRAW_SECONDS
            # The cursor goes back to the start, so that the next output covers this.
            print(f"{self._count} files", end="\r", file=sys.stderr, flush=True)


def print_findings(findings: Sequence[Finding]) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    sys.stdout.write(as_text(findings, colour))


def status_of(findings: Sequence[Finding]) -> int:
    return int(any(finding.level == ERROR for finding in findings))
