"""`sphinx-dynamo diff`."""

import sys
from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import Progress, open_checker
from sphinx_dynamo.engine.change_formats import CHANGE_FORMATS
from sphinx_dynamo.engine.changes import find_changes


def declare(commands: Commands) -> None:
    parser = add_command(
        commands,
        "diff",
        run,
        "tell what a change does to readers: pages, URLs, headings, findings and data",
        "diff",
        "diff v1.0 --format markdown",
    )
    parser.add_argument("since", nargs="?", metavar="REF", help="default: the setting since")
    parser.add_argument("--format", choices=CHANGE_FORMATS, default="text", help="default: text")
    parser.add_argument("--all", action="store_true", help="list every change, however many")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def run(options: Namespace) -> int:
    with open_checker(options) as checker:
        checker.warm_up(Progress().step)
        sys.stdout.write(CHANGE_FORMATS[options.format](find_changes(checker.docs), options.all))
    return 0
