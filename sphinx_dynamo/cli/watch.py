"""`sphinx-dynamo check --watch`."""

import contextlib
import sys
from collections.abc import Callable

from sphinx_dynamo.cli.console import print_findings
from sphinx_dynamo.cli.long_running import prepare_to_stay
from sphinx_dynamo.engine.checker import Checker, Report
from sphinx_dynamo.engine.formats import one_line
from sphinx_dynamo.model.finding import ERROR, Finding, InputError, UsageError
lazy from sphinx_dynamo.engine.watching import changes

_CLEAR_SCREEN = "\x1b[2J\x1b[H"


def watch(checker: Checker, check: Callable[[], Report], show: Callable[[Report], None]) -> int:
    """Check after each change until interrupted, and print each result that is new."""
    prepare_to_stay("--watch", "watchfiles")
    shown = None
    with contextlib.suppress(KeyboardInterrupt):
        for _ in changes(checker.tree):
            result = _attempt(checker, check)
            if result == shown:
                continue
            print(_CLEAR_SCREEN if sys.stdout.isatty() else "\n" if shown else "", end="")
            match shown := result:
                case Report():
                    show(shown)
                case str():
                    print(f"sphinx-dynamo: {one_line(shown)}")
                case _:
                    print_findings(shown)
            sys.stdout.flush()
    return 0


def _attempt(checker: Checker, check: Callable[[], Report]) -> Report | list[Finding] | str:
    """The report; or the faults of the settings; or why else there is no report."""
    try:
        checker.refresh()
        checker.forget_unused()
        return check()
    except InputError as error:
        return [finding._replace(level=ERROR) for finding in error.findings]
    except UsageError as error:
        return str(error)
