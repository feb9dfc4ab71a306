"""`sphinx-dynamo new recipe`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
lazy from sphinx_dynamo.catalog.format.discovery import has_catalog
lazy from sphinx_dynamo.catalog.new_recipe import new_recipe


def declare(kinds: Commands) -> None:
    example = "new recipe tiny-7b --from recipes/tiny-7b/*/deploy.yaml"
    parser = add_command(
        kinds, "recipe", run, "write a catalog entry from the files that deploy it", example
    )
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--from", dest="assets", nargs="+", required=True, metavar="ASSET")


def run(options: Namespace) -> int:
    with open_checker(options, writes=True) as checker:
        assets = [checker.tree.path_of(asset) for asset in options.assets]
        is_first = not has_catalog(checker.docs.project)
        for path in new_recipe(checker.docs.project, options.id, assets):
            print(f"Wrote {path}")
    if is_first:
        print("To show the catalog, put the recipe-catalog directive or region on a page.")
    return 0
