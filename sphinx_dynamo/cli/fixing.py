"""The options of `check` that write, or show what would be written."""

import sys
from collections.abc import Callable

from sphinx_dynamo.cli.console import status_of
from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.checker import Checker
from sphinx_dynamo.engine.edits.apply import apply_fixes
from sphinx_dynamo.engine.formats import summary
from sphinx_dynamo.model.finding import FIX_ONLY, Finding
from sphinx_dynamo.model.spelling import count_of
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.writing import carry_out

_MAX_ROUNDS = 5
"""One fix can uncover another, as a mended path does a wrong anchor or a stale region."""


def fix(checker: Checker, is_wanted: Callable[[str], bool]) -> int:
    """Write the certain fixes, and return their number."""
    fixed = 0
    for _ in range(_MAX_ROUNDS):
        plan, planned = _plan(checker, checker.check(with_fix_only=True).only(is_wanted).findings)
        if not plan.changed():
            break
        carry_out(checker.tree, plan)
        checker.refresh()
        fixed += planned
    return fixed


def show_fixes(checker: Checker, is_wanted: Callable[[str], bool]) -> int:
    """Print the certain fixes as a patch, and return the exit status."""
    findings = checker.check(with_fix_only=True).only(is_wanted).findings
    sys.stdout.writelines(_plan(checker, findings)[0].diff())
    findings = [finding for finding in findings if finding.level != FIX_ONLY]
    print(summary(findings), file=sys.stderr)
    return status_of(findings)


def _plan(checker: Checker, findings: list[Finding]) -> tuple[PlannedTree, int]:
    plan, fixes = PlannedTree(checker.tree), [f.edits for f in findings if f.edits]
    left_out = apply_fixes(plan, fixes)
    for each in left_out:
        if not each.is_deferred:
            print(f"{each.reason}, so that fix is left out", file=sys.stderr)
    return plan, len(fixes) - len(left_out)


def update_baselines(checker: Checker, is_wanted: Callable[[str], bool]) -> int:
    for path, findings in checker.results().findings.items():
        entries = baseline.current_entries(checker.docs.project, path)
        kept = [e for e in entries if not (checker.can_find(e) and is_wanted(e.path))]
        wanted = [f for f in findings if is_wanted(f.path) and f.level != FIX_ONLY]
        new, _ = baseline.subtract(wanted, kept)
        baseline.write_baseline(checker.tree, path, kept + baseline.entries_for(new))
        print(f"Recorded {count_of(len(new), 'finding')} in {path}.")
    return 0
