"""`sphinx-dynamo mv`."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace

from sphinx_dynamo.checking import baseline
from sphinx_dynamo.checking.policy import levelled
from sphinx_dynamo.checking.rules import check_site
from sphinx_dynamo.checking.survey import Survey
from sphinx_dynamo.cli.console import open_survey, print_findings, status_of
from sphinx_dynamo.findings.finding import Finding, UsageError
from sphinx_dynamo.findings.formats import count_of
from sphinx_dynamo.moves.plan import Plan
from sphinx_dynamo.moves.requests import Moves, Request, read_move_list
from sphinx_dynamo.repository.writing import carry_out


def run(options: Namespace) -> int:
    root, known = _move(options)
    if known is None:
        return 0
    gc.collect()  # the first reading of the repository is no longer needed
    with open_survey(folder=root) as survey:
        left, _ = baseline.subtract(_site_findings(survey), known)
    if left:
        print("\nWhat the move leaves for you to decide:\n")
        print_findings(left)
    return status_of(left)


def _move(options: Namespace) -> tuple[str, list[baseline.Known] | None]:
    """The repository's root, and the faults from before the move; None after a dry run."""
    with open_survey() as survey:
        project, moves = survey.project, _moves(survey, options)
        plan = Plan(survey, moves)
        moved = count_of(len(moves.files), "file")
        mended = f"{count_of(plan.links, 'link')} and {count_of(plan.redirects, 'redirect')}"
        if options.dry_run:
            sys.stdout.writelines(plan.tree.diff())
            print(f"Would move {moved}, and write {mended}.", file=sys.stderr)
            return project.root, None
        known = baseline.renamed(baseline.entries_for(_site_findings(survey)), moves.after)
        carry_out(project.tree, plan.tree, list(moves.pairs.items()))
    print(f"Moved {moved}, and wrote {mended}.")
    return project.root, known


def _site_findings(survey: Survey) -> list[Finding]:
    """Outside the sites every link can be mended. Inside, a page may lose its listing."""
    found = (levelled(check_site(survey, site, None), site.settings) for site in survey.sites)
    return [finding for findings in found for finding in findings]


def _moves(survey: Survey, options: Namespace) -> Moves:
    tree = survey.project.tree
    if bool(options.list) == bool(options.paths) or len(options.paths) == 1:
        raise UsageError("give SRC… DST, or --from MOVES.tsv")
    if options.list:
        requests = read_move_list(options.list)
    else:
        *sources, destination = options.paths
        names_folder = destination.endswith(("/", os.sep)) and not os.path.isdir(sources[0])
        into = len(sources) > 1 or names_folder
        requests = [Request(tree.path_of(s), tree.path_of(destination), into) for s in sources]
    moves = Moves(tree, requests)
    companions = [
        Request(*pair, into=False)
        for site in survey.sites
        for old, new in moves.pairs.items()
        for pair in site.companions(old, new)
        if moves.after(pair[0]) == pair[0]
    ]
    return Moves(tree, requests + companions) if companions else moves
