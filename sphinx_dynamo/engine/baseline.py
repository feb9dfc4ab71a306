"""Known findings that do not fail. An entry names no line, so it survives edits around it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
lazy import json

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.history import head
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree
lazy from sphinx_dynamo.links.resolver import Resolver
lazy from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.workspace.writing import carry_out

FORMAT_VERSION = 1
_PRUNE = "drop it with: sphinx-dynamo check --prune-baseline"
_FRAGMENT_RULES = ("link-anchor", "source-lines", "source-symbol")
_TARGET_EXISTS = ("link-syntax", "link-unpublished", "source-name", "nav-duplicate", "nav-cycle")


class Known(NamedTuple):
    """An entry of a baseline."""

    rule: str
    path: str
    target: str
    count: int = 1  # type: ignore[assignment]
    build: str = ""
    """The `conf.py` of the build that recorded it. A build sees more than `check` does."""


def read_baseline(tree: Tree, path: str) -> list[Known]:
    """No entries if there is no such file. Raises InputError for a damaged one."""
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
    counts = Counter((finding.rule, finding.path, finding.target) for finding in _single(findings))
    return [Known(*key, count, build) for key, count in counts.items()]


def _single(findings: Iterable[Finding]) -> list[Finding]:
    """Each place of a merged warning has an entry, as a build may report them one by one."""
    return [each for finding in findings for each in finding.members]


def renamed(entries: Iterable[Known], new_path: Callable[[str], str]) -> list[Known]:
    """The entries after a move. That of a lost page keeps the path which the page had."""
    return [
        e if e.rule == "redirect-missing" else e._replace(path=new_path(e.path)) for e in entries
    ]


def subtract(
    findings: list[Finding], entries: list[Known], docs: Docs | None = None
) -> tuple[list[Finding], list[Known]]:
    """The findings that no entry excuses, and each entry's unused part.

    An entry excuses the same fault with the same target. Failing that, it excuses a link that was
    respelt after a move. Given `docs`, a dead fragment must still be on the same page.
    """
    unused: Counter[Known] = Counter()
    exact: dict[tuple[str, str, str], list[Known]] = {}
    similar: dict[tuple[str, str, str], list[Known]] = {}
    for entry in entries:
        unused[entry._replace(count=1)] += entry.count
    for entry in unused:
        exact.setdefault(entry[:3], []).append(entry)
        similar.setdefault(_identity(entry), []).append(entry)

    def is_excused(candidates: Iterable[Known]) -> bool:
        entry = next((entry for entry in candidates if unused[entry] > 0), None)
        unused.subtract([entry] if entry else [])
        return entry is not None

    def respellings(finding: Finding) -> Iterator[Known]:
        for entry in similar.get(_identity(finding), ()):
            if unused[entry] > 0 and (docs is None or _is_same_page(docs, entry, finding)):
                yield entry

    rest = [
        f for f in _single(findings) if not is_excused(exact.get((f.rule, f.path, f.target), ()))
    ]
    unexcused = {id(finding) for finding in rest if not is_excused(respellings(finding))}
    new: list[Finding] = []
    for finding in findings:
        others = tuple(other for other in finding.others if id(other) in unexcused)
        new += [finding._replace(others=others)] if id(finding) in unexcused else others
    return new, [entry._replace(count=count) for entry, count in unused.items() if count > 0]


def _identity(item: Known | Finding) -> tuple[str, str, str]:
    """What stays the same when the target's page moves, or a shallow clone cannot see a move."""
    rule = "link-missing" if item.rule == "link-moved" else item.rule
    if rule in _FRAGMENT_RULES:
        return rule, item.path, item.target.partition("#")[2]
    return rule, item.path, "" if rule in _TARGET_EXISTS else item.target


def _is_same_page(docs: Docs, entry: Known, finding: Finding) -> bool:
    if entry.rule not in _FRAGMENT_RULES:
        return True
    old, new = (item.target.partition("#")[0] for item in (entry, finding))
    if page := _page_of(docs, entry.path, old):
        return page == _page_of(docs, finding.path, new)
    # The old target is gone without a trace, which means little unless git has all the history.
    commit, shallow_ends = head(docs.project.disk)
    return bool(shallow_ends or not commit) or paths.name(old) == paths.name(new)


def _page_of(docs: Docs, file: str, target: str) -> str:
    """The file that a link leads to, or surely led to before a move; empty if there is none."""
    site = next((site for site in docs.sites if site.page_at(file)), None)
    origin = Origin(file, (site and site.page_at(file)) or "", site)
    links = (Link(kind, target, 1, 1) for kind in (LinkKind.LINK, LinkKind.URL))
    found = (Resolver(docs).resolve(link, origin).path for link in links)
    return next(filter(None, found), "") if target else file


def without(entries: Iterable[Known], unused: Iterable[Known]) -> list[Known]:
    """The entries, less the parts that `subtract` found unused."""
    counts: Counter[Known] = Counter()
    for sign, group in ((1, entries), (-1, unused)):
        for entry in group:
            counts[entry._replace(count=1)] += sign * entry.count
    return [entry._replace(count=count) for entry, count in counts.items() if count > 0]


def current_entries(project: Project, path: str) -> list[Known]:
    """The baseline, with the files that moved since it was recorded under their new paths."""
    return renamed(read_baseline(project.tree, path), project.history.path_now)


def stale_findings(tree: Tree, path: str, entries: list[Known]) -> list[Finding]:
    """A `baseline-stale` finding for each entry, on its line of the baseline."""
    lines = {}
    for number, line in enumerate(tree.read_text(path).split("\n") if entries else (), 1):
        lines[line.partition(', "count"')[0].partition(', "build"')[0].strip().rstrip("},")] = (
            number
        )
    findings = []
    for entry in entries:
        start = json.dumps(dict(zip(Known._fields, entry[:3], strict=False)), ensure_ascii=False)
        fault = f"{entry.rule} in {entry.path} {entry.target}".rstrip()
        advice = "delete this line" if entry.build else _PRUNE  # `check` cannot judge a build's
        message = f"{fault} is mended; {advice}"
        place = Place(path, lines.get(start.rstrip("}"), 1))
        findings.append(place.finding("baseline-stale", message, entry.target))
    return findings


def write_baseline(tree: WorkingTree, path: str, entries: Iterable[Known]) -> None:
    plan = PlannedTree(tree)
    plan.write(path, baseline_text(entries))
    carry_out(tree, plan)
