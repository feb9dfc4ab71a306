"""Parses the command line, runs a command, and turns its failures into messages."""

import argparse
import io
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module

from sphinx_dynamo import __version__
from sphinx_dynamo.cli.arguments import FORMATTER
from sphinx_dynamo.engine.formats import as_text, one_line
from sphinx_dynamo.model.finding import ERROR, InputError, UsageError
from sphinx_dynamo.workspace.git import Git

COULD_NOT_RUN, INTERRUPTED = 2, 130
COMMANDS = (
    "check",
    "mv",
    "diff",
    "urls",
    "tree",
    "redirects",
    "generate",
    "resume",
    "new",
    "schema",
    "rules",
    "server",
)
"""Each is a module of this package, whose `declare` adds the command."""


def build_parser(names: Iterable[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sphinx-dynamo",
        description="Keeps the links, navigation, redirects, catalogs and matrices of docs true.",
        formatter_class=FORMATTER,
        epilog="Exit status: 0 clean or warnings only, 1 errors found, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        import_module(f"{__package__}.{name}").declare(commands)
    return parser


def main(arguments: Sequence[str], git: Git | None = None) -> int:
    """Returns the exit status. `git` is the current folder's repository, if it is found already."""
    # Python gives None for a stream that was closed before the start.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", encoding="utf-8")
    parser = build_parser([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    options = parser.parse_args(arguments, argparse.Namespace(git=git))
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        return COULD_NOT_RUN
    except (UsageError, OSError, UnicodeError) as error:
        print(f"sphinx-dynamo: {one_line(str(error))}", file=sys.stderr)
        return COULD_NOT_RUN
    except InputError as error:
        sys.stderr.write(as_text([finding._replace(level=ERROR) for finding in error.findings]))
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        print("sphinx-dynamo: interrupted; no file was left half changed", file=sys.stderr)
        return INTERRUPTED
    return status
