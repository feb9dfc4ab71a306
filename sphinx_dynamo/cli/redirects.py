"""`sphinx-dynamo redirects`."""

import sys
from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.engine.formats import one_line
from sphinx_dynamo.engine.host_formats import HOST_FORMATS
from sphinx_dynamo.engine.host_rules import host_rules, old_address_rule
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, UsageError
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.rules.redirects import unreadable_configuration
from sphinx_dynamo.sites.docs import Docs


def declare(commands: Commands) -> None:
    parser = add_command(
        commands,
        "redirects",
        run,
        "print a site's redirects as rules for its host",
        "redirects --format netlify > build/html/_redirects",
        "redirects --format nginx --builder dirhtml docs",
    )
    parser.add_argument("site", nargs="?", metavar="SITE", help="its folder, if there are several")
    parser.add_argument("--format", choices=HOST_FORMATS, required=True)
    parser.add_argument(
        "--builder", choices=("html", "dirhtml"), help="default: html, or as Read the Docs is told"
    )
    parser.add_argument("--old-address", metavar="URL", help="print only a rule that leads from it")


def run(options: Namespace) -> int:
    with open_checker(options) as checker:
        site = _site(checker.docs, options.site)
        if problems := unreadable_configuration(site):
            raise InputError(*problems)
        if options.old_address:
            rules, notes = [old_address_rule(site, options.old_address)], list[str]()
        else:
            rules, notes = host_rules(site, options.builder)
        if unknown := site.unknown.redirects:
            notes.append(f"{unknown.reason}, so some redirects may be missing")
        text, left_out = HOST_FORMATS[options.format](rules, site.urls.address().base)
    sys.stdout.write(text)
    sys.stderr.writelines(f"sphinx-dynamo: {one_line(note)}\n" for note in notes + left_out)
    return 0


def _site(docs: Docs, location: str | None) -> SiteIndex:
    sites = list(docs.sites)
    if location is not None:
        path = docs.project.disk.path_of(location)
        sites = [s for s in sites if path == s.root] or [
            s for s in sites if path in (s.config_file, paths.parent(s.config_file))
        ]
    if len(sites) == 1:
        return sites[0]
    folders = ", ".join(site.root or "." for site in docs.sites)
    raise UsageError(f"name one of these sites: {folders}" if folders else "no site was found")
