"""What each command's module uses to declare its arguments."""

import argparse
from collections.abc import Callable
from functools import partial

type Commands = argparse._SubParsersAction[argparse.ArgumentParser]

FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=88)


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int],
    purpose: str,
    *examples: str,
) -> argparse.ArgumentParser:
    """Add a command. `run` returns its exit status."""
    parser = commands.add_parser(
        name,
        help=purpose,
        description=purpose,
        epilog="examples:\n" + "\n".join(f"  sphinx-dynamo {line}" for line in examples),
        formatter_class=FORMATTER,
    )
    parser.set_defaults(run=run)
    return parser
