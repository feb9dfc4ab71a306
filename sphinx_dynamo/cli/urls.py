"""`sphinx-dynamo urls`."""

from argparse import Namespace

from sphinx_dynamo.cli.console import open_survey


def run(options: Namespace) -> int:
    with open_survey(options) as survey:
        for site in survey.sites:
            standing = survey.standing(site)
            for page, url in site.listings():
                print(page, site.public_url(url), standing.of(page), sep="\t")
    return 0
