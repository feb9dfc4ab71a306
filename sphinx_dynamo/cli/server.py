"""`sphinx-dynamo server`."""

import os
import sys
from argparse import SUPPRESS, Namespace
from contextlib import redirect_stdout

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.long_running import prepare_to_stay
lazy from sphinx_dynamo.server.handlers import server


def declare(commands: Commands) -> None:
    purpose = "run a language server on standard input and output"
    parser = add_command(commands, "server", run, purpose, "server")
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)  # some clients add it


def run(options: Namespace) -> int:
    prepare_to_stay("server", "pygls", "watchfiles")
    if options.git:
        options.git.close()  # the editor names the folder
    # pygls closes the stream that it is given, and nothing else may write to it.
    with open(os.dup(sys.stdout.fileno()), "wb") as channel, redirect_stdout(sys.stderr):
        server.start_io(stdout=channel)
    return 0
