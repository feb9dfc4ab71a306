"""`sphinx-dynamo mv`."""

import os
import sys
from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import Progress, open_checker, print_findings, status_of
from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.checker import Checker
from sphinx_dynamo.engine.moves.plan import Plan
from sphinx_dynamo.engine.moves.requests import (
    Moves,
    moves_with_companions,
    read_move_list,
    requests_for,
)
from sphinx_dynamo.engine.policy import apply_settings
from sphinx_dynamo.engine.results import project_results, site_results
from sphinx_dynamo.links.sources import all_sources, resolve_source
from sphinx_dynamo.model.finding import FIX_ONLY, Finding, UsageError
from sphinx_dynamo.model.spelling import count_of
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.writing import carry_out


def declare(commands: Commands) -> None:
    parser = add_command(
        commands,
        "mv",
        run,
        "move files or folders, mend all that names them, and add redirects",
        "mv docs/guides/metrics.md docs/observability/",
        "mv --from moves.tsv --dry-run",
    )
    parser.add_argument("paths", nargs="*", metavar="SRC… DST", help="as for git mv")
    parser.add_argument("--from", dest="list", metavar="MOVES.tsv", help="old path, tab, new path")
    parser.add_argument(
        "--dry-run", "-n", action="store_true", help="show the diff; change nothing"
    )


def run(options: Namespace) -> int:
    with open_checker(options, writes=not options.dry_run) as checker:
        docs = checker.docs
        moves = _moves(docs, options)
        checker.warm_up(Progress().step)
        plan = Plan(docs, moves)
        for source in all_sources(docs):
            for problem in resolve_source(docs, source).content.problems:
                if problem.rule == "file-unreadable":
                    print(f"{problem.message}. Its links are not mended.", file=sys.stderr)
        moved = count_of(max(len(moves.files), len(moves.pairs)), "file")
        mended = f"{count_of(plan.links, 'link')} and {count_of(plan.redirects, 'redirect')}"
        if options.dry_run:
            sys.stdout.writelines(plan.tree.diff())
            sys.stderr.writelines(f"{message}\n" for message in plan.left_out)
            print(f"Would move {moved}, and write {mended}.", file=sys.stderr)
            return 0
        known = baseline.renamed(baseline.entries_for(_findings(checker, plan)), moves.after)
        carry_out(checker.tree, plan.tree, list(moves.pairs.items()))
        print(f"Moved {moved}, and wrote {mended}.")
        checker.refresh()
        left = plan.lost + baseline.subtract(_findings(checker, plan), known)[0]
    if left or plan.left_out:
        print("\nWhat the move leaves for you to decide:\n")
        sys.stdout.writelines(f"{message}\n" for message in plan.left_out)
        print_findings(left)
    return 1 if plan.left_out else status_of(left)


def _findings(checker: Checker, plan: Plan) -> list[Finding]:
    """What a move can leave unmended: a page's listing, and what is made from YAML."""
    docs, found = checker.docs, []
    groups = [(site_results(docs, site.adapter), site.settings) for site in docs.sites]
    if plan.touches_data:
        groups.append((project_results(docs), docs.project.settings))
    for results, settings in groups:
        found += apply_settings((r for r in results if isinstance(r, Finding)), settings)
    # The plan has its own list of lost pages.
    return [f for f in found if f.rule != "redirect-missing" and f.level != FIX_ONLY]


def _moves(docs: Docs, options: Namespace) -> Moves:
    tree = docs.project.disk
    if bool(options.list) == bool(options.paths) or len(options.paths) == 1:
        raise UsageError("give SRC… DST, or --from MOVES.tsv")
    if options.list:
        requests = read_move_list(tree, options.list)
    else:
        *sources, destination = options.paths
        ends_in_slash = destination.endswith(("/", os.sep))
        olds = [tree.path_of(source) for source in sources]
        requests = requests_for(tree, olds, tree.path_of(destination), ends_in_slash)
    return moves_with_companions(docs, requests)
