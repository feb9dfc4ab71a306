"""The options of `check` that write, or show what would be written."""

import sys
from collections.abc import Callable

from sphinx_dynamo.cli.console import status_of
from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.checker import Checker, Report
from sphinx_dynamo.engine.edits.apply import apply_fixes
from sphinx_dynamo.engine.formats import summary
from sphinx_dynamo.model.finding import FIX_ONLY, Finding
from sphinx_dynamo.model.spelling import count_of
from sphinx_dynamo.regions.marks import NOUN
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.writing import carry_out

_MAX_ROUNDS = 5
"""One fix can uncover another, as a mended path does a wrong anchor or a stale region."""


def fix(checker: Checker, is_wanted: Callable[[str], bool]) -> int:
    """Write the certain fixes, and return their number."""
    fixed, refusals = 0, list[str]()
    for _ in range(_MAX_ROUNDS):
        plan, planned, refusals = _plan(
            checker, checker.check(with_fix_only=True).only(is_wanted).findings
        )
        if not plan.changed():
            break
        carry_out(checker.tree, plan)
        checker.refresh()
        fixed += planned
    sys.stderr.writelines(refusals)  # an earlier round's may have been made since
    return fixed


def show_fixes(checker: Checker, is_wanted: Callable[[str], bool]) -> int:
    """Print the certain fixes as a patch, and return the exit status."""
    findings = checker.check(with_fix_only=True).only(is_wanted).findings
    plan, _, refusals = _plan(checker, findings)
    sys.stdout.writelines(plan.diff())
    sys.stderr.writelines(refusals)
    findings = [finding for finding in findings if finding.level != FIX_ONLY]
    print(summary(findings), file=sys.stderr)
    return status_of(findings)


def _plan(checker: Checker, findings: list[Finding]) -> tuple[PlannedTree, int, list[str]]:
    """The plan, the number of fixes in it, and a line about each one that is refused."""
    plan, fixes = PlannedTree(checker.tree), [f.edits for f in findings if f.edits]
    left_out = apply_fixes(plan, fixes)
    refusals = [f"{x.reason}, so that fix is left out\n" for x in left_out if not x.is_deferred]
    return plan, len(fixes) - len(left_out), refusals


def update_baselines(
    checker: Checker, is_wanted: Callable[[str], bool], prune: bool, only_show: bool
) -> int:
    """Record today's findings; with `prune`, only drop the entries of mended ones."""
    docs, plan, messages = checker.docs, PlannedTree(checker.tree), []

    def is_judged(entry: baseline.Known) -> bool:
        return checker.can_find(entry) and is_wanted(entry.path)

    for path, found in checker.results().findings.items():
        entries = baseline.current_entries(docs.project, path)
        findings = [f for f in found if is_wanted(f.path) and f.level != FIX_ONLY]
        if prune:
            unused = list(filter(is_judged, baseline.subtract(findings, entries, docs)[1]))
            if unused:
                plan.write(path, baseline.baseline_text(baseline.without(entries, unused)))
            dropped = count_of(sum(entry.count for entry in unused), "mended finding")
            messages.append(f"Dropped {dropped} from {path}.")
        else:
            kept = [entry for entry in entries if not is_judged(entry)]
            new, _ = baseline.subtract(findings, kept, docs)
            plan.write(path, baseline.baseline_text(kept + baseline.entries_for(new)))
            messages.append(f"Recorded {count_of(len(new), 'finding')} in {path}.")
    if only_show:
        sys.stdout.writelines(plan.diff())
    else:
        carry_out(checker.tree, plan)
        print(*messages, sep="\n")
    return 0


def report_unrefreshed_regions(report: Report) -> bool:
    """Say why `--fix` left regions alone, and return whether it did."""
    skipped = [each for each in report.unchecked if each.noun == NOUN]
    for (path, line, _), reason in ((each.place, each.reason) for each in skipped):
        print(f"{path}:{line}: {reason}; a region is not refreshed", file=sys.stderr)
    return bool(skipped)
