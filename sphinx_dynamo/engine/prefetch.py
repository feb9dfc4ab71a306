"""On a cold run, a second process shares the work that lies outside the sites' pages.

It only fills the cache: whatever it fails to deliver is computed here as usual.
"""

import os
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial

from sphinx_dynamo.engine.data import check_data
from sphinx_dynamo.engine.loose_files import loose_files
from sphinx_dynamo.engine.survey import Reading, Survey
from sphinx_dynamo.model import paths
from sphinx_dynamo.sites.published import published_at
from sphinx_dynamo.sites.site import Origin, Site

_FEWEST_FILES, _BATCHES = 100, 30


def head_start(survey: Survey, bases: Mapping[Site, str | None]) -> None:
    project = survey.project
    can_help = hasattr(os, "fork") and _usable_cores() > 1 and project.cache.is_cold
    files = loose_files(project) if can_help and survey.sites else []
    if len(files) < _FEWEST_FILES:
        return
    tasks = _tasks(survey, files, bases)
    project.history.unedited_source(files[0])  # both processes would ask git the same
    # Each byte in this pipe is a task, which goes to whichever process reads it first.
    queue, filler = os.pipe()
    os.write(filler, bytes(range(len(tasks))))
    os.close(filler)

    def work() -> None:
        while number := os.read(queue, 1):
            tasks[number[0]]()

    results, sender = os.pipe()
    worker = os.fork()
    if worker == 0:
        try:
            survey.on_file = None
            os.close(results)
            with open(sender, "wb") as outlet:
                outlet.write(project.cache.export(work))
        finally:
            os._exit(0)
    os.close(sender)
    try:
        with open(results, "rb") as stream:
            for site in survey.sites:
                _report_on(survey, survey.site_readings(site))
            work()
            project.cache.adopt(stream.read())
    finally:
        os.close(queue)
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _tasks(
    survey: Survey, files: list[str], bases: Mapping[Site, str | None]
) -> list[Callable[[], object]]:
    """The longest first."""
    roots = [site.root for site in survey.sites]
    loose = [Reading(Origin(f)) for f in files if not any(paths.is_under(f, r) for r in roots)]
    size = len(loose) // _BATCHES + 1
    return [
        partial(check_data, survey, []),
        survey.dangling_symlinks,
        lambda: [published_at(site, base) for site, base in bases.items()],
        *(partial(_report_on, survey, loose[n : n + size]) for n in range(0, len(loose), size)),
    ]


def _report_on(survey: Survey, readings: list[Reading]) -> None:
    for reading in readings:
        survey.report(reading)
