"""`sphinx-dynamo resume`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.project import open_tree
from sphinx_dynamo.workspace.writing import resume


def declare(commands: Commands) -> None:
    purpose = "finish the writing of a command that was killed"
    parser = add_command(commands, "resume", run, purpose, "resume", "resume --discard")
    parser.add_argument("--discard", action="store_true", help="forget it, and change no file")


def run(options: Namespace) -> int:
    tree = open_tree(".", options.git)
    try:
        conflicts = resume(tree, options.discard)
    finally:
        if tree.git:
            tree.git.close()
    for conflict in conflicts:
        print(f"{conflict}, so it is left alone; sphinx-dynamo check shows what it needs.")
    print("Nothing is left half done.")
    return int(bool(conflicts))
