"""No text crashes a scanner, misplaces a link, or takes quadratic time."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repos import site

from sphinx_dynamo.model.document import DOCSTRINGS, GITHUB, MDX, MYST, NOTEBOOK, RST, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.markup.scan import scan

PIECES = [
    *"[]()<>{}`*_!#|:%$\\\"'=-~ \t\ré安\x00\u2028", "\n", "\n\n", "   ", "a.md", "](", "```", ":::", "{note}",
    "{toctree}", "{doc}", "{eval-rst}", ".. ", "::", "toctree", "image", ":doc:", "`_", "<a href=", "<!--",
    "-->", "{/*", "*/}", "https://x.y/", "---\n", "- ", "> ", "import ", "[r]: ", "<Step title=", "_l:",
    "+--+--+\n", "|", "== ==\n", "sphinx-dynamo: ignore", "a/b",
]  # fmt: skip
DIALECTS = [GITHUB, MYST, MDX, RST, NOTEBOOK, DOCSTRINGS]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_scans_and_each_link_is_where_it_is_said_to_be(text):
    clean = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = clean.split("\n")
    for dialect in DIALECTS:
        document = scan(text, "a", dialect, with_code=True)
        for link in document.links:
            rest = "\n".join(lines[link.line - 1 :])[link.column - 1 :]
            assert link.kind == LinkKind.REFERENCE or rest.startswith(link.target)
        for text_at in (*document.code, *(x.path_text for x in document.links if x.path_text)):
            rest = "\n".join(lines[text_at.line - 1 :])[text_at.column - 1 :]
            assert rest.replace(">", " ").startswith(text_at.text.replace(">", " "))
        assert scan(clean.replace("\n", "\r\n"), "a", dialect, with_code=True) == document


def test_deep_nesting_is_refused():
    text = "".join("`" * n + "{note}\n" for n in range(70, 3, -1))
    with pytest.raises(InputError, match="limit of 50"):
        scan(text, "a", MYST)


RUNS = [
    "[", "`", "<", "{", "](", "[a](", "[a][", "![", "` ``", "`a ", "``a ", ":a:`b ", "<a ", '<a b="', "<!--",
    "<a b={", "{/*", "{`", '{"', "> ", "- ", " ", "\n", "a\n", "*a ", "(", "$$\n", "https://a.b/)", "[t](a.md) ",
    "<script>", "a:", ".. a:: b\n ", ".. _a", "```{a}\n", "::\n\n", "# a\n", "(a)=", "{#", "---\n", "\\", "'",
    "== ==\nx\n\n", "+-+\n|a|\n|b|\n", "+-", "= ", "[a](b(", ")[a", "`[", "] (a", "{{", "{%a", "`a`_ ", ".. _a:\n",
    ".. _a: b/\n\na_ ", "<!-- sphinx-dynamo: ignore -->\n", "<!-- sphinx-dynamo: ignore -->\n<A>\n\n",
    "<!-- sphinx-dynamo: ignore -->\n- a\n", '"source":[', "```\na\n```\n",
]  # fmt: skip
SCAN_ALL = """
import contextlib, sys
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.markup.scan import scan
for run in {runs!r}:
    print(repr(run), flush=True)
    with contextlib.suppress(InputError):
        scan(run * (100_000 // len(run)), "a", sys.argv[1], with_code=True)
print("done")
"""


@pytest.mark.parametrize("dialect", DIALECTS)
def test_long_runs_end(dialect):
    """These take seconds in all; a single quadratic one would take many minutes."""
    command = [sys.executable, "-c", SCAN_ALL.format(runs=RUNS), dialect]
    assert subprocess.check_output(command, text=True, timeout=120).endswith("done\n")


def test_long_runs_of_spaces_in_targets_end(repo):
    gap = " " * 400_000
    page = f"T :doc:`a{gap}b`\n====\n\n`t <a{gap}b>`_\n\n.. toctree::\n\n   a{gap}b\n"
    repo.write(site("a.rst")).write({"docs/a.rst": page})
    command = [sys.executable, "-m", "sphinx_dynamo", "check"]
    assert (
        "3 errors"
        in subprocess.run(command, cwd=repo.root, capture_output=True, text=True, timeout=60).stdout
    )
