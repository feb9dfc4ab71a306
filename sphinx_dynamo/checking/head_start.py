"""On a cold run, a second process does the rest of the work while this one reads the sites' pages.

It only fills the cache: whatever it fails to deliver is computed here as usual.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Mapping

from sphinx_dynamo.checking.data import check_data
from sphinx_dynamo.checking.loose_files import loose_files
from sphinx_dynamo.checking.survey import Reading, Survey
from sphinx_dynamo.redirects.published import published_at
from sphinx_dynamo.repository import paths
from sphinx_dynamo.sites.site import Origin, Site

_FEWEST_FILES = 100


def head_start(survey: Survey, bases: Mapping[Site, str | None]) -> None:
    project = survey.project
    can_help = hasattr(os, "fork") and (os.cpu_count() or 1) > 1 and project.cache.is_cold
    files = loose_files(project) if can_help and survey.sites else []
    if len(files) < _FEWEST_FILES:
        return
    reader, writer = os.pipe()
    worker = os.fork()
    if worker == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as stream:
                stream.write(project.cache.export(lambda: _work(survey, files, bases)))
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as stream:
            for site in survey.sites:
                for reading in survey.site_readings(site):
                    survey.report(reading)
            project.cache.adopt(stream.read())
    finally:
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)


def _work(survey: Survey, files: list[str], bases: Mapping[Site, str | None]) -> None:
    survey.on_file = None
    roots = [site.root for site in survey.sites]
    for file in files:
        if not any(paths.is_under(file, root) for root in roots):
            survey.report(Reading(Origin(file)))
    for site, base in bases.items():
        published_at(site, base)
    survey.dangling_symlinks()
    check_data(survey, [])
