"""Writes rules.md and settings.md from the code. A test fails when they are stale."""

from pathlib import Path

from sphinx_dynamo.model.settings import ABOUT
from sphinx_dynamo.rules.registry import all_rules

NOTE = "<!-- Written by write_reference.py. -->"
RULES_PAGE = """# Rules

An error ends `sphinx-build` and `check` with status 1. A warning fails only `sphinx-build -W`. The
[settings](settings.md) `levels` and `ignore` change that. In Sphinx, a rule is the warning type
`dynamo.RULE`. `sphinx-dynamo rules RULE` prints a rule's entry.
"""
RULE = """
## {name}

{summary} Its level is {level}.

- Example: {example}
- Fix: {fix}
"""
SETTINGS_PAGE = """# Settings

A setting is `dynamo_NAME` in `conf.py`. At the repository's root it is `NAME` in
`sphinx-dynamo.toml`, or under `[tool.sphinx-dynamo]` in `pyproject.toml`. The first of these that
states it wins. With one Sphinx site, its `conf.py` governs the whole repository; with several, each
governs its own site.

Paths and globs are relative to the file that states them. In a glob, `*` stays inside one folder,
`**` crosses folders, and a folder's name covers all that it holds.

| Name | Meaning | Default |
|---|---|---|
"""


def pages() -> dict[str, str]:
    rules = (RULE.format(**rule._asdict()) for rule in all_rules().values())
    settings = (f"| `{name}` | {s.meaning} | {s.default} |\n" for name, s in ABOUT.items())
    return {
        "rules.md": f"{NOTE}\n\n{RULES_PAGE}{''.join(rules)}",
        "settings.md": f"{NOTE}\n\n{SETTINGS_PAGE}{''.join(settings)}",
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
