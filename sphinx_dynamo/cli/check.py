"""`sphinx-dynamo check`."""

import sys
from argparse import Namespace
from collections.abc import Callable

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import Progress, open_checker, print_findings, status_of
from sphinx_dynamo.engine.checker import Checker, Report
from sphinx_dynamo.engine.coverage import coverage, unchecked_as_text
from sphinx_dynamo.engine.formats import FORMATS, merged_as_text, summary
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.model.spelling import count_of
from sphinx_dynamo.workspace.working_tree import WorkingTree
lazy from sphinx_dynamo.cli.fixing import (
    fix,
    report_unrefreshed_regions,
    show_fixes,
    update_baselines,
)
lazy from sphinx_dynamo.cli.watch import watch


def declare(commands: Commands) -> None:
    parser = add_command(
        commands,
        "check",
        run,
        "run every rule over the repository, with no build",
        "check",
        "check --fix",
        "check --new-only",
        "check --since v1.0 --format github",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--fix", action="store_true", help="write the fixes that are certain")
    action.add_argument("--update-baseline", action="store_true", help="accept today's findings")
    action.add_argument("--prune-baseline", action="store_true", help="forget the mended ones")
    action.add_argument("--watch", action="store_true", help="check again after each change")
    parser.add_argument("--unsafe-fixes", action="store_true", help="count guesses as fixes too")
    parser.add_argument("--diff", action="store_true", help="show the changes, and write nothing")
    parser.add_argument("--since", metavar="REF", help="its published pages must still answer")
    parser.add_argument("--new-only", action="store_true", help="leave out the faults that REF had")
    parser.add_argument("--staged", action="store_true", help="treat untracked files as absent")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--verbose", "-v", action="store_true", help="list what was merged or not checked"
    )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def run(options: Namespace) -> int:
    if options.diff and options.format != "text":
        raise UsageError("--diff prints a patch, so it takes no --format")
    if options.unsafe_fixes and not (options.fix or options.diff):
        raise UsageError("--unsafe-fixes goes with --fix or --diff")
    if options.watch and (options.diff or options.format != "text"):
        raise UsageError("--watch prints text, so it takes no --diff and no --format")
    edits_baseline = options.update_baseline or options.prune_baseline
    if options.new_only and edits_baseline:
        raise UsageError("--new-only does without a baseline, so it cannot change one")
    writes = (options.fix or edits_baseline) and not options.diff
    with open_checker(options, writes) as checker:
        is_wanted = _selection(checker.tree, options.paths)
        checker.warm_up(Progress().step)
        if options.watch:
            return watch(
                checker,
                lambda: checker.check().only(is_wanted),
                lambda report: _print(report, options, 0, _limits(checker)),
            )
        if edits_baseline:
            return update_baselines(checker, is_wanted, options.prune_baseline, options.diff)
        if options.diff:
            return show_fixes(checker, is_wanted)
        fixed = fix(checker, is_wanted) if options.fix else 0
        report = checker.check().only(is_wanted)
        _print(report, options, fixed, _limits(checker))
        if options.fix and report_unrefreshed_regions(report):
            return 1
        return status_of(report.findings)


def _selection(tree: WorkingTree, locations: list[str]) -> Callable[[str], bool]:
    """A test of whether a path lies in one of the given places; of all, if there are none."""
    wanted = set()
    for location in locations:
        path = tree.path_of(location)
        if paths.is_outside(path) or (tree.kind(path) is None and path not in tree.symlinks):
            raise UsageError(f"{location} is not a file or folder of this repository")
        wanted |= {path, tree.real(path)}
    return lambda path: not wanted or not wanted.isdisjoint((path, *paths.ancestors(path)))


def _limits(checker: Checker) -> list[str]:
    """A sentence for each site that has no pages, or a part that only a build can judge."""
    sentences = set()
    for site in checker.docs.sites:
        if site.config_file in checker.results().empty_sites:
            sentences.add(f"No pages were found for {site.config_file}.")
        parts = {"navigation": site.unknown.navigation, "redirects": site.unknown.redirects}
        if what := "pages" if site.unknown.policy else " and ".join(filter(parts.get, parts)):
            sentences.add(
                f"{site.config_file} computes some settings, so only a build checks its {what}."
            )
    return sorted(sentences)


def _print(report: Report, options: Namespace, fixed: int, limits: list[str]) -> None:
    listed = ""
    if options.verbose:
        listed = merged_as_text(report.findings) + unchecked_as_text(report.unchecked)
    if options.format != "text":
        sys.stderr.writelines([listed, *(f"{sentence}\n" for sentence in limits)])
        sys.stdout.write(FORMATS[options.format](report.findings))
        return
    if report.findings:
        print_findings(report.findings)
        print()
    if listed:
        print(listed)
    sentences = [f"Fixed {count_of(fixed, 'fault')}."] if fixed else []
    sentences.append(summary(report.findings))
    if report.known:
        sentences.append(f"{report.known} known from the baseline.")
    if report.older:
        sentences.append(f"{count_of(report.older, 'older fault')} left out.")
    print(*sentences, *coverage(report.verified, report.unchecked, options.verbose), *limits)
