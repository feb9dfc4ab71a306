"""Silences findings by comments and by the `ignore` setting, and finds those that do nothing."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from sphinx_dynamo.links.sources import ignore_comments
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Ignore as Comment
from sphinx_dynamo.model.finding import Finding, Place, Unchecked
from sphinx_dynamo.model.settings import Ignore
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.rules.registry import all_rules
from sphinx_dynamo.sites.docs import Docs

UNUSED = "ignore-unused"


def without_commented(docs: Docs, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that no `ignore` comment covers."""
    comments, kept = ignore_comments(docs), []
    for finding in findings:
        own: Sequence[Comment] = comments.get(finding.path, ())
        if not own and docs.build_cache and (dialect := dialect_of(finding.path)):
            own = docs.project.document(finding.path, dialect).ignores  # it may be no page
        if not any(comment.covers(finding.rule, finding.line) for comment in own):
            kept.append(finding)
    return kept


def entry_covers(entry: Ignore, rule: str | None, path: str, target: str) -> bool:
    """Whether an entry of the `ignore` setting applies. With no rule, whether it could."""
    return (
        (entry.rule is None or rule is None or fnmatchcase(rule, entry.rule))
        and (not entry.path or paths.matches(path, (entry.path,)))
        and (entry.target is None or entry.target == target or fnmatchcase(target, entry.target))
    )


def unused_ignores(
    docs: Docs, findings: Sequence[Finding], unchecked: Sequence[Unchecked]
) -> Iterator[Finding]:
    """One that covers something unchecked may be there for a build, which sees more."""
    by_file: dict[str, list[tuple[str | None, int]]] = {}
    for finding in findings:
        by_file.setdefault(finding.path, []).append((finding.rule, finding.line))
    for each in unchecked:
        by_file.setdefault(each.place.path, []).append((None, each.place.line))
    for file, comments in ignore_comments(docs).items():
        for comment in comments:
            place, own = Place(file, comment.line, comment.column), by_file.get(file, ())
            if unknown := next((rule for rule in comment.rules if rule not in all_rules()), None):
                message = f"{unknown} is not a rule{did_you_mean(unknown, all_rules())}"
                yield place.finding(UNUSED, message, unknown)._replace(end=None)
            elif not _is_for_other_runs(*comment.rules) and not any(
                comment.covers(rule or next(iter(comment.rules), ""), line) for rule, line in own
            ):
                yield place.finding(UNUSED, "this comment silences nothing; remove it")
    stated = {entry: site.config_file for site in docs.sites for entry in site.settings.ignore}
    for entry, config_file in (dict.fromkeys(docs.project.settings.ignore, "") | stated).items():
        if not (
            _is_for_other_runs(entry.rule or "")
            or any(entry_covers(entry, f.rule, f.path, f.target) for f in findings)
            or any(entry_covers(entry, None, u.place.path, u.target) for u in unchecked)
        ):
            written = ", ".join(
                f"{key} = {value}" for key, value in entry._asdict().items() if value
            )
            place = setting_place(
                "ignore", docs.project.tree, config_file if config_file.endswith(".py") else ""
            )
            yield place.finding(
                UNUSED, f"the entry {{{written}}} silences nothing; remove it", written
            )


def _is_for_other_runs(*patterns: str) -> bool:
    """Whether a pattern names a rule that only some runs can find."""
    return any(
        rule.is_occasional and fnmatchcase(rule.name, pattern)
        for pattern in patterns
        if pattern != "*"
        for rule in all_rules().values()
    )
