"""Applies the settings to findings: levels, ignored findings and excluded files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
lazy from fnmatch import fnmatchcase

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import FIX_ONLY, OFF, WARNING, Finding
from sphinx_dynamo.model.settings import CONF_PREFIX, Settings
from sphinx_dynamo.model.spelling import count_of, did_you_mean
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.engine.ignores import entry_covers
lazy from sphinx_dynamo.rules.registry import all_rules


def apply_settings(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that count, each with its level, each once, in the order of their places."""
    kept: dict[tuple[str, int, int, str, str], Finding] = {}
    for finding in findings:
        rule, path, line, column = finding[:4]
        if (
            _level(finding, settings) != OFF
            and not paths.matches(path, settings.exclude)
            and not any(
                entry_covers(entry, rule, path, finding.target) for entry in settings.ignore
            )
        ):
            # A link in a file that two pages show is one fault, whatever each says of it.
            about = finding.target if rule.startswith("link-") else finding.message
            kept.setdefault((path, line, column, rule, about), finding)
    merged = sorted(_with_doubts_merged([kept[key] for key in sorted(kept)]), key=_order)
    return [finding._replace(level=_level(finding, settings)) for finding in merged]


def _order(finding: Finding) -> tuple[str, int, int, str]:
    return finding.path, finding.line, finding.column, finding.rule


def _with_doubts_merged(findings: list[Finding]) -> Iterator[Finding]:
    """The findings about one place that a publishing step may fill become one warning."""
    doubts = [finding.doubt for finding in findings if finding.doubt]
    targets = defaultdict[tuple[str, ...], set[str]](set)
    for finding in findings:
        if finding.doubt:
            name = paths.name(finding.target.partition("#")[0].rstrip("/"))
            is_link = finding.doubt.noun in ("link", "label")
            targets[finding.doubt.group].add(name if is_link else f"{finding.path}:{finding.line}")
    holding = dict.fromkeys(d for d in doubts if len(targets[d.group]) >= d.fewest_targets)
    by_target = {doubt.target: doubt for doubt in holding if doubt.target}
    groups = defaultdict[tuple[str, ...], list[Finding]](list)
    for finding in findings:
        doubt = finding.doubt
        if doubt := doubt and (doubt if doubt in holding else by_target.get(doubt.target)):
            groups[doubt.group].append(finding._replace(doubt=doubt))
        else:
            yield finding._replace(doubt=None)
    yield from (_one_warning(first, others) for first, *others in groups.values())


def _one_warning(first: Finding, others: list[Finding]) -> Finding:
    assert first.doubt
    message = first.message.removesuffix(f" ({first.doubt.reason})").partition("; ")[0]
    noun, where = first.doubt.noun, first.doubt.where
    if others:
        message += f", like {count_of(len(others), f'more {noun}')} {where} {first.doubt.place}"
    message += f"; {first.doubt.reason}"
    rest = tuple(Finding(*other[:6], level=WARNING, end=other.end) for other in others)
    return Finding(*first[:4], message, first.target, level=WARNING, end=first.end, others=rest)


def _level(finding: Finding, settings: Settings) -> str:
    stated = settings.levels.get(finding.rule)
    if stated == OFF or "*" in settings.suppressed or finding.rule in settings.suppressed:
        return OFF
    if finding.level == FIX_ONLY:
        return FIX_ONLY
    return stated or finding.level or all_rules()[finding.rule].level


def unknown_rules(settings: Settings, tree: Tree, conf_path: str = "") -> Iterator[Finding]:
    """A finding for each name in `levels` or `ignore` that is no rule's."""
    named = [("levels", rule) for rule in settings.levels]
    named += [("ignore", ignore.rule) for ignore in settings.ignore if ignore.rule]
    for setting, rule in named:
        matches = fnmatchcase if setting == "ignore" else str.__eq__
        if not any(matches(name, rule) for name in all_rules()):
            place = setting_place(setting, tree, conf_path)
            written = CONF_PREFIX + setting if place.path == conf_path else setting
            hint = did_you_mean(str(rule), all_rules())
            message = f"{written} names the unknown rule {rule}{hint}"
            yield place.finding("setting-invalid", message, written)
