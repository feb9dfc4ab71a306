"""`sphinx-dynamo mv`."""

import gc
import os
import sys
from argparse import Namespace
from typing import NamedTuple

from sphinx_dynamo.cli.console import open_survey, print_findings, status_of
from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.data import check_data
from sphinx_dynamo.engine.formats import count_of
from sphinx_dynamo.engine.moves.plan import Plan
from sphinx_dynamo.engine.moves.requests import Moves, Request, read_move_list, requests_for
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.prefetch import head_start
from sphinx_dynamo.engine.rules import check_site
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.model.finding import Finding, UsageError
from sphinx_dynamo.workspace.writing import carry_out


class _Done(NamedTuple):
    root: str
    known: list[baseline.Known]
    """The faults from before the move."""
    lost: list[Finding]
    has_data: bool


def run(options: Namespace) -> int:
    done = _move(options)
    if done is None:
        return 0
    gc.collect()  # the first reading of the repository is no longer needed
    with open_survey(options, done.root) as survey:
        survey.project.history.are_moves_mended = True
        new, _ = baseline.subtract(_findings(survey, done.has_data), done.known)
    left = done.lost + new
    if left:
        print("\nWhat the move leaves for you to decide:\n")
        print_findings(left)
    return status_of(left)


def _move(options: Namespace) -> _Done | None:
    with open_survey(options) as survey:
        project, moves = survey.project, _moves(survey, options)
        head_start(survey, {})
        plan = Plan(survey, moves)
        reports = map(survey.report, survey.readings())
        for unread in (f for r in reports for f in r.findings if f.rule == "file-unreadable"):
            print(f"{unread.message}. Its links are not mended.", file=sys.stderr)
        moved = count_of(max(len(moves.files), len(moves.pairs)), "file")
        mended = f"{count_of(plan.links, 'link')} and {count_of(plan.redirects, 'redirect')}"
        if options.dry_run:
            sys.stdout.writelines(plan.tree.diff())
            print(f"Would move {moved}, and write {mended}.", file=sys.stderr)
            return None
        known = baseline.entries_for(_findings(survey, plan.touches_data))
        carry_out(project.tree, plan.tree, list(moves.pairs.items()))
    print(f"Moved {moved}, and wrote {mended}.")
    return _Done(project.root, baseline.renamed(known, moves.after), plan.lost, plan.touches_data)


def _findings(survey: Survey, with_data: bool) -> list[Finding]:
    """What a move can leave unmended: a page's listing, and what is made from YAML."""
    found = levelled(
        check_data(survey, survey.uses()) if with_data else (), survey.project.settings
    )
    for site in survey.sites:
        found += levelled(check_site(survey, site, None), site.settings)
    return found


def _moves(survey: Survey, options: Namespace) -> Moves:
    tree = survey.project.tree
    if bool(options.list) == bool(options.paths) or len(options.paths) == 1:
        raise UsageError("give SRC… DST, or --from MOVES.tsv")
    if options.list:
        requests = read_move_list(tree, options.list)
    else:
        *sources, destination = options.paths
        ends_in_slash = destination.endswith(("/", os.sep))
        olds = [tree.path_of(source) for source in sources]
        requests = requests_for(tree, olds, tree.path_of(destination), ends_in_slash)
    moves = Moves(tree, requests)
    companions = [
        Request(*pair, into=False)
        for site in survey.sites
        for old, new in moves.pairs.items()
        for pair in site.companions(old, new)
        if moves.after(pair[0]) == pair[0]
    ]
    return Moves(tree, requests + companions) if companions else moves
