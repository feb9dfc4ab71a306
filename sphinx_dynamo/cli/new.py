"""`sphinx-dynamo new`, whose kinds each have a module."""

from sphinx_dynamo.cli import new_matrix, new_recipe
from sphinx_dynamo.cli.arguments import FORMATTER, Commands


def declare(commands: Commands) -> None:
    parser = commands.add_parser(
        "new", help="start a recipe or a matrix", formatter_class=FORMATTER
    )
    kinds = parser.add_subparsers(metavar="KIND", required=True)
    for module in (new_recipe, new_matrix):
        module.declare(kinds)
