"""Applies the settings to findings: levels, ignored findings and excluded files."""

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
    merged = _with_doubts_merged([kept[key] for key in sorted(kept)])
    return [finding._replace(level=_level(finding, settings)) for finding in merged]


def _with_doubts_merged(findings: list[Finding]) -> Iterator[Finding]:
    """The links into one place that a publishing step may fill become one warning."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.doubt:
            groups.setdefault(finding.doubt.place, []).append(finding)
    targets = {
        place: len({paths.name(f.target.partition("#")[0]) for f in own})
        for place, own in groups.items()
    }
    for finding in findings:
        doubt = finding.doubt
        if doubt is None or targets[doubt.place] < doubt.fewest_targets:
            yield finding._replace(doubt=None)
        elif finding is groups[doubt.place][0]:
            others = len(groups[doubt.place]) - 1
            message = finding.message.partition("; ")[0]
            if others:
                message += f", like {count_of(others, 'more link')} into {doubt.place}"
            yield Finding(
                *finding[:4],
                f"{message}; {doubt.reason}",
                finding.target,
                level=WARNING,
                end=finding.end,
            )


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
