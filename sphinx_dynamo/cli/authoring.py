"""`sphinx-dynamo new` and `sphinx-dynamo schema`."""

import json
from argparse import Namespace

from sphinx_dynamo.cli.console import open_survey
from sphinx_dynamo.model.finding import UsageError
lazy from sphinx_dynamo.catalog.format.schema import json_schema as catalog_schema
lazy from sphinx_dynamo.catalog.new_recipe import new_recipe
lazy from sphinx_dynamo.matrix.new_matrix import plan_matrix
lazy from sphinx_dynamo.matrix.schema import json_schema as matrix_schema
lazy from sphinx_dynamo.workspace.writing import carry_out


def run_new_recipe(options: Namespace) -> int:
    with open_survey(options) as survey:
        project = survey.project
        manifests = [project.tree.path_of(manifest) for manifest in options.manifests]
        for path in new_recipe(project, options.id, manifests):
            print(f"Wrote {path}")
    return 0


def run_new_matrix(options: Namespace) -> int:
    page, _, line = options.table.rpartition(":")
    if not page or not line.isdecimal():
        raise UsageError("--from takes a page and a line of its table, as in README.md:42")
    with open_survey(options) as survey:
        tree = survey.project.tree
        file = tree.path_of(options.file)
        carry_out(tree, plan_matrix(survey.project, file, tree.path_of(page), int(line)))
        print(f"Wrote {file}")
    return 0


def schema(options: Namespace) -> int:
    document = matrix_schema() if options.name == "matrix" else catalog_schema(options.name)
    print(json.dumps(document, indent=2))
    return 0
