"""Applies the settings to findings: levels, ignored findings and excluded files."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import FIX_ONLY, OFF, Finding
from sphinx_dynamo.model.settings import CONF_PREFIX, Ignore, Settings
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.rules.registry import all_rules


def apply_settings(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that count, each with its level, each once, in the order of their places."""
    kept: dict[tuple[str, int, int, str, str], Finding] = {}
    for finding in findings:
        level = _level(finding, settings)
        if (
            level != OFF
            and not paths.matches(finding.path, settings.exclude)
            and not any(_covers(ignore, finding) for ignore in settings.ignore)
        ):
            # A link in a file that two pages show is one fault, whatever each says of it.
            about = finding.target if finding.rule.startswith("link-") else finding.message
            key = (finding.path, finding.line, finding.column, finding.rule, about)
            kept.setdefault(key, finding._replace(level=level))
    return [kept[key] for key in sorted(kept)]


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


def _covers(ignore: Ignore, finding: Finding) -> bool:
    return (
        (ignore.rule is None or fnmatchcase(finding.rule, ignore.rule))
        and (not ignore.path or paths.matches(finding.path, (ignore.path,)))
        and (
            ignore.target in (None, finding.target)
            or fnmatchcase(finding.target, ignore.target or "")
        )
    )
