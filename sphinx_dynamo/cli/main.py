"""The command line's arguments and exit status. Each command loads only its own code."""

import argparse
import io
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from sphinx_dynamo import __version__
from sphinx_dynamo.engine.formats import FORMATS, as_text, one_line
from sphinx_dynamo.model.finding import ERROR, InputError, UsageError
from sphinx_dynamo.workspace.git import Git

COULD_NOT_RUN, INTERRUPTED = 2, 130
_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=88)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sphinx-dynamo",
        description="Keeps the links, navigation, redirects, catalogs and matrices of docs true.",
        formatter_class=_FORMATTER,
        epilog="Exit status: 0 clean or warnings only, 1 errors found, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        group: argparse._SubParsersAction[argparse.ArgumentParser],
        name: str,
        handler: str,
        purpose: str,
        *examples: str,
    ) -> argparse.ArgumentParser:
        added = group.add_parser(
            name,
            help=purpose,
            description=purpose,
            epilog="examples:\n" + "\n".join(f"  sphinx-dynamo {line}" for line in examples),
            formatter_class=_FORMATTER,
        )
        added.set_defaults(handler=handler, no_cache=False)
        return added

    check = command(
        commands,
        "check",
        "check.run",
        "run every rule over the repository, with no build",
        "check",
        "check --fix",
        "check --since v1.0 --format github",
    )
    check.add_argument("paths", nargs="*", metavar="PATH", help="report only on these")
    action = check.add_mutually_exclusive_group()
    action.add_argument("--fix", action="store_true", help="write the fixes that are certain")
    action.add_argument("--update-baseline", action="store_true", help="accept today's findings")
    check.add_argument("--diff", action="store_true", help="show those fixes, and write nothing")
    check.add_argument("--since", metavar="REF", help="its published pages must still answer")
    check.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    check.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")

    move = command(
        commands,
        "mv",
        "move.run",
        "move files or folders, mend all that names them, and add redirects",
        "mv docs/guides/metrics.md docs/observability/",
        "mv --from moves.tsv --dry-run",
    )
    move.add_argument("paths", nargs="*", metavar="SRC… DST", help="as for git mv")
    move.add_argument("--from", dest="list", metavar="MOVES.tsv", help="old path, tab, new path")
    move.add_argument("--dry-run", "-n", action="store_true", help="show the diff; change nothing")

    command(commands, "urls", "urls.run", "list each page, its URL and where it stands", "urls")

    generate = command(
        commands,
        "generate",
        "generate.run",
        "refresh generated regions, and Fern's recipe pages",
        "generate",
        "generate --check",
    )
    generate.add_argument("--check", action="store_true", help="fail if any is stale")

    new = commands.add_parser("new", help="start a recipe or a matrix", formatter_class=_FORMATTER)
    kinds = new.add_subparsers(metavar="KIND", required=True)
    recipe = command(
        kinds,
        "recipe",
        "authoring.run_new_recipe",
        "write a catalog entry from manifests",
        "new recipe tiny-7b --from recipes/tiny-7b/*/deploy.yaml",
    )
    recipe.add_argument("id", metavar="ID")
    recipe.add_argument("--from", dest="manifests", nargs="+", required=True, metavar="MANIFEST")
    matrix = command(
        kinds,
        "matrix",
        "authoring.run_new_matrix",
        "turn an existing table into a matrix file",
        "new matrix docs/features.yaml --from README.md:42",
    )
    matrix.add_argument("file", metavar="FILE")
    matrix.add_argument("--from", dest="table", required=True, metavar="PAGE:LINE")

    schema = command(
        commands,
        "schema",
        "authoring.schema",
        "print a JSON Schema for editors",
        "schema recipe > recipe.schema.json",
    )
    schema.add_argument("name", choices=("recipe", "benchmark", "matrix"))
    return parser


def main(arguments: Sequence[str], git: Git | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = build_parser().parse_args(arguments, argparse.Namespace(git=git))
    module, _, function = options.handler.partition(".")
    try:
        status: int = getattr(import_module(f"sphinx_dynamo.cli.{module}"), function)(options)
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
