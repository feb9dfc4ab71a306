"""`sphinx-dynamo urls`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.links.reachability import site_graph


def declare(commands: Commands) -> None:
    add_command(commands, "urls", run, "list each page, its URL and how readers reach it", "urls")


def run(options: Namespace) -> int:
    with open_checker(options) as checker:
        for site in checker.docs.sites:
            graph = site_graph(checker.docs, site.adapter)
            for page, url in site.urls.listings():
                print(page, site.urls.public(url), graph.state(page), sep="\t")
    return 0
