"""`sphinx-dynamo schema`."""

import json
from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
lazy from sphinx_dynamo.catalog.format.schema import json_schema as catalog_schema
lazy from sphinx_dynamo.matrix.schema import json_schema as matrix_schema


def declare(commands: Commands) -> None:
    example = "schema recipe > recipe.schema.json"
    parser = add_command(commands, "schema", run, "print a JSON Schema for editors", example)
    parser.add_argument("name", choices=("recipe", "benchmark", "matrix"))


def run(options: Namespace) -> int:
    document = matrix_schema() if options.name == "matrix" else catalog_schema(options.name)
    print(json.dumps(document, indent=2))
    return 0
