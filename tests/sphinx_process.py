"""Runs `sphinx-build` in a process of its own that has Sphinx imported already, to save time."""

import logging
import multiprocessing
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path

from sphinx.application import builtin_extensions
from sphinx.cmd.build import main

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, *builtin_extensions, "myst_parser.parsers.sphinx_", "sphinx_design.extension"]
)


def sphinx_build(arguments, folder):
    """The exit status, standard output and standard error of a build started in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        logs = [Path(scratch, name) for name in ("out", "err")]
        process = _PROCESSES.Process(target=_run, args=(arguments, folder, dict(os.environ), logs))
        process.start()
        process.join()
        return process.exitcode, *(log.read_text(encoding="utf-8") for log in logs)


def _run(arguments, folder, environment, logs):
    os.chdir(folder)
    sys.path.insert(0, str(folder))  # as `python -m sphinx` does
    os.environ.clear()
    os.environ.update(environment)
    for stream, log in enumerate(logs, 1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), stream)
    logging._startTime = time.time_ns()  # as in a process that starts now
    for category in (DeprecationWarning, PendingDeprecationWarning):
        warnings.filterwarnings("error", category=category, module=r"sphinx_dynamo\b")
    sys.exit(main(arguments))
