"""`sphinx-dynamo new`, whose kinds each have a module."""

from sphinx_dynamo.cli import new_matrix, new_pin, new_recipe
from sphinx_dynamo.cli.arguments import FORMATTER, Commands


def declare(commands: Commands) -> None:
    parser = commands.add_parser(
        "new", help="start a recipe, a matrix or a pin", formatter_class=FORMATTER
    )
    kinds = parser.add_subparsers(metavar="KIND", required=True)
    for module in (new_recipe, new_matrix, new_pin):
        module.declare(kinds)
