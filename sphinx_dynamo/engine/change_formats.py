"""The report of `diff` as text, as Markdown for a pull request, and as JSON."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

from sphinx_dynamo.engine.changes import Change, Changes
from sphinx_dynamo.engine.formats import one_line
from sphinx_dynamo.views.escaping import backtick_fence

_TITLES = frozendict(
    pages="Pages",
    urls="URLs",
    headings="Headings",
    findings="Findings",
    recipes="Recipes",
    cells="Matrix cells",
)
_SCREEN_ROWS = 30
_SUMMARY_ROWS, _LONGEST_TEXT = 30, 300
"""For each topic and each value. They keep a report within the size of a comment on GitHub."""


def as_text(changes: Changes, is_whole: bool) -> str:
    topics = {name: own for name, own in changes.topics.items() if own}
    if not topics:
        return _no_change(changes)
    lines = [f"Since {changes.base[:7]}:"]
    for name, own in topics.items():
        shown = own if is_whole else _sample(own, _SCREEN_ROWS // len(topics))
        width = max(len(change.kind) for change in shown)
        lines += ["", f"{_TITLES[name]}: {_counts(own)}"]
        lines += [f"  {change.kind:{width}}  {_describe(change, one_line)}" for change in shown]
        if len(shown) < len(own):
            lines.append(f"  and {len(own) - len(shown)} more; --all lists them")
    return "".join(f"{line}\n" for line in lines)


def as_markdown(changes: Changes, is_whole: bool) -> str:
    topics = {name: own for name, own in changes.topics.items() if own}
    if not topics:
        return _no_change(changes)
    lines = [f"### What changes for readers since `{changes.base[:7]}`"]
    for name, own in topics.items():
        shown = own if is_whole else _sample(own, _SUMMARY_ROWS)
        needs_action = own[0].kind in ("lost", "new error") and len(own) <= _SUMMARY_ROWS
        title = f"<summary><b>{_TITLES[name]}</b>: {_counts(own)}</summary>"
        lines += ["", f"<details{' open' if needs_action else ''}>{title}", ""]
        lines += [f"- {change.kind}: {_describe(change, _code)}" for change in shown]
        if len(shown) < len(own):
            lines.append(f"- and {len(own) - len(shown)} more")
        lines += ["", "</details>"]
    return "".join(f"{line}\n" for line in lines)


def as_json(changes: Changes, is_whole: bool) -> str:
    topics = {name: [change._asdict() for change in own] for name, own in changes.topics.items()}
    return json.dumps({"base": changes.base, **topics}, indent=2) + "\n"


def _no_change(changes: Changes) -> str:
    return (
        f"No page, URL, heading, finding, recipe or matrix cell has changed "
        f"since {changes.base[:7]}.\n"
    )


def _counts(changes: Sequence[Change]) -> str:
    return ", ".join(
        f"{number} {kind}s" if number > 1 and kind.startswith("new ") else f"{number} {kind}"
        for kind, number in Counter(change.kind for change in changes).items()
    )


def _sample(changes: Sequence[Change], size: int) -> list[Change]:
    """The first few of each kind, in their order."""
    turns: Counter[str] = Counter()
    ranked = []
    for number, change in enumerate(changes):
        turns[change.kind] += 1
        ranked.append((turns[change.kind], number))
    return [changes[number] for number in sorted(number for _, number in sorted(ranked)[:size])]


def _describe(change: Change, spell: Callable[[str], str]) -> str:
    subject, before, after, note = (
        text and spell(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
        for text in change[1:]
    )
    if change.kind in ("moved", "redirected"):
        line = f"{subject} → {after}"
    else:
        line = ": ".join(filter(None, (subject, " → ".join(filter(None, (before, after))))))
    return f"{line} ({note})" if note else line


def _code(text: str) -> str:
    """In a code span, GitHub reads no markup and notifies no `@name`."""
    text = one_line(text)
    fence = backtick_fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


CHANGE_FORMATS: dict[str, Callable[[Changes, bool], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}
