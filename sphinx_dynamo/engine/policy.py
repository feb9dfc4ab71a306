"""Applies the settings to findings: levels, ignored findings and excluded files."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import OFF, Finding
from sphinx_dynamo.model.rules import RULES
from sphinx_dynamo.model.settings import Ignore, Settings


def levelled(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that count, each with its level, each once, in the order of their places."""
    kept: dict[tuple[str, int, int, str, str], Finding] = {}
    for finding in findings:
        level = settings.levels.get(finding.rule) or finding.level or RULES[finding.rule].level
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


def _covers(ignore: Ignore, finding: Finding) -> bool:
    return (
        (ignore.rule is None or fnmatchcase(finding.rule, ignore.rule))
        and (not ignore.path or paths.matches(finding.path, (ignore.path,)))
        and (
            ignore.target in (None, finding.target)
            or fnmatchcase(finding.target, ignore.target or "")
        )
    )
