"""The lines that an `ignore` comment covers. In the samples, these are the lines that hold `@`."""

import pytest

from sphinx_dynamo.model.document import GITHUB, MDX, MYST, RST
from sphinx_dynamo.parsing.markup.scan import scan

HTML, JSX = "<!-- sphinx-dynamo: ignore -->", "{/* sphinx-dynamo: ignore */}"
DOTS = ".. sphinx-dynamo: ignore"
PAGES = [
    (GITHUB, f"a\n\n{HTML}\n@\n@\n\nb\n"),
    (GITHUB, f"{HTML}\n\n@\n```\nb\n```\n"),
    (GITHUB, f"{HTML}\n````@\n```\n@\n\n@\n````\nb\n"),
    (GITHUB, f"{HTML}\n- @\n\n  @\n\n- @\n\nb\n"),
    (GITHUB, f"- a\n\n  {HTML}\n  ```@\n  @\n  ```\n\n  b\n- c\n"),
    (GITHUB, f"- a\n  {HTML}\n- @\n- b\n"),
    (GITHUB, f"> {HTML}\n> @\n>\n> b\n"),
    (GITHUB, f"{HTML}\n| @ |\n|---|\n| @ |\n\nb\n"),
    (GITHUB, f"| a |\n|---|\n| @ {HTML} |\n| b |\n"),
    (GITHUB, f"{HTML}\n{HTML}\n# @\nb\n"),
    (MYST, "% sphinx-dynamo: ignore\n:::{note} @\n@\n\n@\n:::\nb\n"),
    (MYST, "```{note}\n% sphinx-dynamo: ignore\n@\n```\n\nb\n"),
    (MDX, f"{JSX}\n<Tabs a='@'>\n\n@\n\n</Tabs>\n\nb\n"),
    (MDX, f"<Tab>\n  {JSX}\n  ```@\n  @\n  ```\n</Tab>\n"),
    (RST, f"{DOTS}\n\n.. code-block:: @\n\n   @\n\n   @\n\nb\n"),
    (RST, f".. note::\n\n   {DOTS}\n\n   @::\n\n      @\n\n   b\n"),
    (RST, f"{DOTS}\n\n== ==\n@  @\n== ==\n@  @\n\n@  @\n== ==\n\nb\n"),
]


@pytest.mark.parametrize(("dialect", "text"), PAGES)
def test_a_comment_covers_the_next_block(dialect, text):
    page = scan(text, "a", dialect)
    assert page.ignores and not page.uses
    for ignore in page.ignores:
        for number, line in enumerate(text.split("\n"), 1):
            if "@" in line or line.strip(" >|-") in ("a", "b", "c"):
                assert ignore.covers("any", number) == ("@" in line), line


def test_a_comment_names_rules_and_may_give_a_reason():
    text = "a\n\n <!-- sphinx-dynamo: ignore pin-stale, path-moved -- old on purpose -->\nb\n"
    (ignore,) = scan(text, "a", GITHUB).ignores
    assert ignore == (3, 2, ("pin-stale", "path-moved"), 4, 4)
    assert not ignore.covers("link-missing", 4)


@pytest.mark.parametrize(("dialect", "text"), [
    (GITHUB, f"`{HTML}`\n\n```\n{HTML}\n```\n"),
    (MYST, "```text\n% sphinx-dynamo: ignore\n```\n"),
    (MDX, f"`{JSX}`\n\n```\n{JSX}\n```\n"),
    (RST, f"Write::\n\n   {DOTS}\n"),
])  # fmt: skip
def test_a_comment_in_code_is_only_an_example(dialect, text):
    assert scan(text, "a", dialect).ignores == ()
