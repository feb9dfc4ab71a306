"""Findings as text, JSON, GitHub annotations and SARIF."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
lazy import json
lazy from urllib.parse import quote

from sphinx_dynamo import __version__
from sphinx_dynamo.model.finding import ERROR, Finding
from sphinx_dynamo.model.spelling import count_of
lazy from sphinx_dynamo.rules.registry import all_rules

_JSON_FIELDS = ("rule", "level", "path", "line", "column", "target", "message", "fix")
_MOST_ANNOTATIONS = 10
"""Of each level, in one step of GitHub Actions."""
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]+@")


def one_line(text: str) -> str:
    """Text from a page, made unable to move a terminal's cursor or start a CI command."""
    if not text.isprintable():
        text = re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)
    return _CREDENTIALS.sub("", text).replace("##[", "## [")


def advice(finding: Finding) -> str:
    """The fix and how to apply it, or nothing."""
    if finding.fix is None and not finding.edits:
        return ""
    how = "a guess: not applied"
    if finding.edits:
        how = "apply with: sphinx-dynamo check --fix"
    elif finding.unsafe_edits:
        how = "a guess: apply with --fix --unsafe-fixes"
    what = "remove it" if finding.fix == "" else finding.fix or "generate it again"
    return f"fix: {what}   ({how})"


def as_text(findings: Sequence[Finding], colour: bool = False) -> str:
    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    lines = []
    for number, finding in enumerate(findings):
        if number and finding.path != findings[number - 1].path:
            lines.append("")
        place = paint(f"{one_line(finding.path)}:{finding.line}:{finding.column}:", "1")
        label = paint(f"{finding.level}[{finding.rule}]", "31" if finding.level == ERROR else "33")
        lines.append(f"{place} {label} {one_line(finding.message)}")
        if fix := advice(finding):
            lines.append("  " + paint(one_line(fix), "32"))
    return "".join(line + "\n" for line in lines)


def merged_as_text(findings: Sequence[Finding]) -> str:
    """The places that each merged warning stands for, besides its own."""
    lines = []
    for finding in findings:
        for other in finding.others:
            place, what = f"{other.path}:{other.line}:{other.column}", other.target or "this page"
            lines.append(f"{place}: {what} is part of the warning at {finding.path}:{finding.line}")
    return "".join(one_line(line) + "\n" for line in lines)


def summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No faults found."
    levels = Counter(finding.level for finding in findings)
    counts = ", ".join(count_of(levels[level], level) for level in sorted(levels))
    text = f"{counts} in {count_of(len({finding.path for finding in findings}), 'file')}."
    fixable = sum(bool(finding.edits) for finding in findings)
    return f"{text} {fixable} can be fixed with --fix." if fixable else text


def as_json(findings: Sequence[Finding]) -> str:
    rows = [{field: getattr(finding, field) for field in _JSON_FIELDS} for finding in findings]
    return json.dumps(rows, indent=2) + "\n"


def as_github(findings: Sequence[Finding]) -> str:
    def escape(text: str, characters: str) -> str:
        return re.sub(f"[{characters}]", lambda match: f"%{ord(match[0]):02X}", text)

    lines = []
    for finding in findings:
        file = escape(finding.path, "%\r\n:,")
        place = f"file={file},line={finding.line},col={finding.column}"
        if finding.end and finding.end[0] == finding.line:
            place += f",endColumn={finding.end[1]}"
        # The log shows only the message, and it alone has what is past the limit.
        text = f"{finding.path}:{finding.line}:{finding.column}: {finding.message}"
        message = "\n".join(one_line(part) for part in (text, advice(finding)) if part)
        lines.append(f"::{finding.level} {place},title={finding.rule}::" + escape(message, "%\n"))
    for level, number in sorted(Counter(finding.level for finding in findings).items()):
        if number > _MOST_ANNOTATIONS:
            shown = f"{_MOST_ANNOTATIONS} of {count_of(number, level)}"
            lines.append(f"::notice::GitHub annotates only {shown}; this step's log has them all")
    return "".join(line + "\n" for line in lines)


def _region(finding: Finding) -> dict[str, int]:
    """SARIF's form of a range. With no end column, it runs to the end of the line."""
    region = {"startLine": finding.line, "startColumn": finding.column, "endLine": finding.line}
    return (
        region | {"endLine": finding.end[0], "endColumn": finding.end[1]} if finding.end else region
    )


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} For example: {rule.example}"},
            "help": {"text": rule.fix, "markdown": f"**Example:** {rule.example}\n\n{rule.fix}"},
            "defaultConfiguration": {"level": rule.level},
        }
        for name, rule in all_rules().items()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.level,
            "message": {"text": f"{finding.message}\n{advice(finding)}".strip()},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape")},
                        "region": _region(finding),
                    }
                }
            ],
        }
        for finding in findings
    ]
    driver = {"name": "sphinx-dynamo", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "sarif": as_sarif,
}
