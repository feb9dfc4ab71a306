"""`sphinx-dynamo check`."""

import sys
from argparse import Namespace
from collections.abc import Callable

from sphinx_dynamo.cli.console import open_survey, print_findings, status_of
from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.baseline import Known
from sphinx_dynamo.engine.formats import FORMATS, count_of, summary
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.rules import check_repository
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, UsageError
lazy from sphinx_dynamo.engine.edits.apply import apply_fixes
lazy from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.workspace.writing import carry_out

_MAX_FIX_ROUNDS = 5
"""One fix can uncover another, as a mended path does a wrong anchor or a stale region."""


def run(options: Namespace) -> int:
    if options.diff and options.format != "text":
        raise UsageError("--diff prints a patch, so it takes no --format")
    fixed = 0
    for rounds_left in reversed(range(_MAX_FIX_ROUNDS + 1)):
        with open_survey(options) as survey:
            survey.is_fixing = options.fix or options.diff
            is_wanted = _selection(survey, options.paths)
            by_baseline = _findings_by_baseline(survey, options.since)
            is_judged = _judged_entries(survey, options.since)
            if options.update_baseline:
                return _update_baselines(survey, by_baseline, is_wanted, is_judged)
            findings, known = _new_findings(survey, by_baseline, is_judged)
            findings = [finding for finding in findings if is_wanted(finding.path)]
            fixable = [finding for finding in findings if finding.edits]
            if options.diff:
                _fix(survey, fixable, only_show=True)
                print(summary(findings), file=sys.stderr)
                return status_of(findings)
            if not (options.fix and fixable and rounds_left):
                unread = sorted({site.limits_of_check() for site in survey.sites} - {""})
                break
            _fix(survey, fixable, only_show=False)
            fixed += len(fixable)
    if options.format != "text":
        sys.stderr.writelines(f"{note}\n" for note in unread)
        sys.stdout.write(FORMATS[options.format](findings))
        return status_of(findings)
    print_findings(findings)
    notes = [f"Fixed {count_of(fixed, 'fault')}."] * bool(fixed) + [summary(findings)]
    notes += [f"{known} known from the baseline."] * bool(known)
    print("\n" * bool(findings) + " ".join(notes + unread))
    return status_of(findings)


def _selection(survey: Survey, locations: list[str]) -> Callable[[str], bool]:
    tree = survey.project.tree
    wanted = set()
    for location in locations:
        path = tree.path_of(location)
        if paths.is_outside(path) or (tree.kind(path) is None and path not in tree.symlinks):
            raise UsageError(f"{location} is not a file or folder of this repository")
        wanted |= {path, tree.real(path)}
    return lambda path: not wanted or not wanted.isdisjoint((path, *paths.ancestors(path)))


def _findings_by_baseline(survey: Survey, since: str | None) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    seen: set[tuple[object, ...]] = set()
    for settings, findings in check_repository(survey, since):
        # A file that two sites show is reported by the first.
        groups.setdefault(settings.baseline, []).extend(f for f in findings if f[:4] not in seen)
        seen.update(finding[:4] for finding in findings)
    return groups


def _judged_entries(survey: Survey, since: str | None) -> Callable[[Known], bool]:
    """Which baseline entries this run could find again. The others must stay."""
    has_since = since or any(site.settings.since for site in survey.sites)
    return lambda entry: not entry.build and bool(has_since or entry.rule != "redirect-missing")


def _new_findings(
    survey: Survey, groups: dict[str, list[Finding]], is_judged: Callable[[Known], bool]
) -> tuple[list[Finding], int]:
    project, reported, known = survey.project, [], 0
    for path, findings in groups.items():
        new, stale = baseline.subtract(findings, baseline.current_entries(project, path))
        known += len(findings) - len(new)
        stale = list(filter(is_judged, stale))
        reported += new + levelled(
            baseline.stale_findings(project.tree, path, stale), project.settings
        )
    return sorted(reported, key=lambda finding: (*finding[1:4], finding.rule)), known


def _update_baselines(
    survey: Survey,
    groups: dict[str, list[Finding]],
    is_wanted: Callable[[str], bool],
    is_judged: Callable[[Known], bool],
) -> int:
    for path, findings in groups.items():
        entries = baseline.current_entries(survey.project, path)
        kept = [entry for entry in entries if not (is_judged(entry) and is_wanted(entry.path))]
        new, _ = baseline.subtract([f for f in findings if is_wanted(f.path)], kept)
        baseline.write_baseline(survey.project.tree, path, kept + baseline.entries_for(new))
        print(f"Recorded {count_of(len(new), 'finding')} in {path}.")
    return 0


def _fix(survey: Survey, fixable: list[Finding], only_show: bool) -> None:
    plan = PlannedTree(survey.project.tree)
    for left_out in apply_fixes(plan, (finding.edits for finding in fixable)):
        if not left_out.is_deferred:
            print(f"{left_out.reason}, so that fix is left out", file=sys.stderr)
    if only_show:
        sys.stdout.writelines(plan.diff())
    else:
        carry_out(survey.project.tree, plan)
