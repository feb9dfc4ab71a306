"""`sphinx-dynamo new matrix`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.model.finding import UsageError
lazy from sphinx_dynamo.matrix.new_matrix import import_table
lazy from sphinx_dynamo.regions.replacing import can_replace, replace_table
lazy from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.workspace.writing import carry_out


def declare(kinds: Commands) -> None:
    example = "new matrix docs/features.yaml --from README.md:42"
    parser = add_command(kinds, "matrix", run, "turn an existing table into a matrix file", example)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--from", dest="table", required=True, metavar="PAGE:LINE")
    parser.add_argument(
        "--replace", action="store_true", help="put the matrix in place of the table"
    )


def run(options: Namespace) -> int:
    page, _, line = options.table.rpartition(":")
    if not page or not line.isdecimal():
        raise UsageError("--from takes a page and a line of its table, as in README.md:42")
    with open_checker(options, writes=True) as checker:
        tree, docs = checker.tree, checker.docs
        file = tree.path_of(options.file)
        imported = import_table(tree, file, tree.path_of(page), int(line))
        # The file of an earlier run may stand, so that `--replace` can follow it.
        is_there = tree.kind(file) == "file" and options.replace
        if not is_there and (tree.kind(file) or file in tree.symlinks):
            raise UsageError(f"{file} exists already")
        if is_there and tree.read_text(file).splitlines() != imported.text.splitlines():
            raise UsageError(f"{file} exists already, and differs from what this table gives")
        plan = PlannedTree(tree)
        plan.write(file, imported.text)
        if options.replace:
            replace_table(docs, plan, file, imported)
        lines = [*imported.losses, *imported.remarks, *(f"Wrote {x}" for x in plan.changed())]
        if not options.replace and not imported.losses and can_replace(docs, imported):
            lines.append("To put it in place of the table, run this command again with --replace.")
        carry_out(tree, plan)
    print("\n".join(lines))
    return 0
