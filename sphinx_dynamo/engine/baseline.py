"""Known findings that do not fail. An entry names no line, so it survives edits around it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree
lazy from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.workspace.writing import carry_out

FORMAT_VERSION = 1
_TARGET_EXISTS = ("link-syntax", "link-unpublished", "source-name", "nav-duplicate", "nav-cycle")


class Known(NamedTuple):
    rule: str
    path: str
    target: str
    count: int = 1  # type: ignore[assignment]
    build: str = ""
    """The `conf.py` of the build that recorded it. A build sees more than `check` does."""


def read_baseline(tree: Tree, path: str) -> list[Known]:
    if tree.kind(path) is None:
        return []
    try:
        data = json.loads(tree.read_text(path))
        if data["version"] != FORMAT_VERSION:
            raise ValueError(f"its version is {data['version']}; upgrade sphinx-dynamo")
        entries = [Known(**entry) for entry in data["findings"]]
        if any(list(map(type, entry)) != [str, str, str, int, str] for entry in entries):
            raise ValueError("an entry has a value of the wrong kind")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        message = f"the baseline cannot be read ({error}); mend it, or delete it and record it anew"
        place = Place(path, getattr(error, "lineno", 1))
        raise InputError(place.finding("setting-invalid", message)) from error
    return entries


def baseline_text(entries: Iterable[Known]) -> str:
    """One entry on each line, sorted, so that changes merge well."""
    rows = []
    for entry in sorted(entries, key=lambda entry: (entry.path, entry)):
        fields = {k: v for k, v in entry._asdict().items() if v != Known._field_defaults.get(k)}
        rows.append("\n    " + json.dumps(fields, ensure_ascii=False))
    return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{",".join(rows)}\n  ]\n}}\n'


def entries_for(findings: Iterable[Finding], build: str = "") -> list[Known]:
    counts = Counter((finding.rule, finding.path, finding.target) for finding in findings)
    return [Known(*key, count, build) for key, count in counts.items()]


def renamed(entries: Iterable[Known], new_path: Callable[[str], str]) -> list[Known]:
    """A lost page is known by the path that it had."""
    return [
        e if e.rule == "redirect-missing" else e._replace(path=new_path(e.path)) for e in entries
    ]


def identity(item: Known | Finding) -> tuple[str, str, str]:
    """What stays the same when the target's page moves, or a shallow clone cannot see a move."""
    rule = "link-missing" if item.rule == "link-moved" else item.rule
    if rule in ("link-anchor", "source-lines", "source-symbol"):
        return rule, item.path, item.target.partition("#")[2]
    return rule, item.path, "" if rule in _TARGET_EXISTS else item.target


def subtract(findings: list[Finding], entries: list[Known]) -> tuple[list[Finding], list[Known]]:
    """The findings that are new, and the entries that nothing needs any more."""
    allowance: Counter[tuple[str, str, str]] = Counter()
    for entry in entries:
        allowance[identity(entry)] += entry.count
    new = []
    for finding in findings:
        allowance[identity(finding)] -= 1
        if allowance[identity(finding)] < 0:
            new.append(finding)
    return new, [entry for entry in entries if allowance[identity(entry)] > 0]


def current_entries(project: Project, path: str) -> list[Known]:
    """The baseline, with the files that moved since it was recorded under their new paths."""

    def follow(file: str) -> str:
        move = None if project.tree.is_listed(file) else project.history.trace(file)
        return move.path if move else file

    return renamed(read_baseline(project.tree, path), follow)


def stale_findings(tree: Tree, path: str, entries: list[Known]) -> list[Finding]:
    lines = {}
    for number, line in enumerate(tree.read_text(path).split("\n") if entries else (), 1):
        lines[line.partition(', "count"')[0].strip().rstrip("},")] = number
    findings = []
    for entry in entries:
        start = json.dumps(dict(zip(Known._fields, entry[:3], strict=False)), ensure_ascii=False)
        message = (
            f"{entry.rule} in {entry.path} {entry.target}".rstrip()
            + " is mended; drop it with: sphinx-dynamo check --update-baseline"
        )
        place = Place(path, lines.get(start.rstrip("}"), 1))
        findings.append(place.finding("baseline-stale", message, entry.target))
    return findings


def write_baseline(tree: WorkingTree, path: str, entries: Iterable[Known]) -> None:
    plan = PlannedTree(tree)
    plan.write(path, baseline_text(entries))
    carry_out(tree, plan)
