"""`sphinx-dynamo tree`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.engine.formats import one_line
lazy from sphinx_dynamo.engine.navigation_tree import navigation_tree


def declare(commands: Commands) -> None:
    purpose = "print the navigation, and the pages that stand outside it"
    add_command(commands, "tree", run, purpose, "tree")


def run(options: Namespace) -> int:
    with open_checker(options) as checker:
        docs = checker.docs
        trees = ["\n".join(map(one_line, navigation_tree(docs, site))) for site in docs.sites]
    print("\n\n".join(trees) or "No site was found.")
    return 0
