"""`sphinx-dynamo new matrix`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.model.finding import UsageError
lazy from sphinx_dynamo.matrix.new_matrix import plan_matrix
lazy from sphinx_dynamo.workspace.writing import carry_out


def declare(kinds: Commands) -> None:
    example = "new matrix docs/features.yaml --from README.md:42"
    parser = add_command(kinds, "matrix", run, "turn an existing table into a matrix file", example)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--from", dest="table", required=True, metavar="PAGE:LINE")


def run(options: Namespace) -> int:
    page, _, line = options.table.rpartition(":")
    if not page or not line.isdecimal():
        raise UsageError("--from takes a page and a line of its table, as in README.md:42")
    with open_checker(options, writes=True) as checker:
        tree = checker.tree
        file = tree.path_of(options.file)
        carry_out(tree, plan_matrix(checker.docs.project, file, tree.path_of(page), int(line)))
        print(f"Wrote {file}")
    return 0
