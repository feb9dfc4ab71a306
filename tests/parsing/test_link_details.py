"""What the scanners say about a link beyond its target, and about the file around it."""

import json

import pytest

from sphinx_dynamo.model.document import DOCSTRINGS, GITHUB, MDX, MYST, NOTEBOOK, RST, TEMPLATE
from sphinx_dynamo.parsing.markup.scan import scan


@pytest.mark.parametrize(("dialect", "text", "unused", "used"), [
    (GITHUB, "[t][A  b] [c] `[d]`\n\n[a b]: a.md\n[c]: c\n[d]: d.md\n", ["d.md"], ["a.md", "c"]),
    (GITHUB, "- [0.5, 1.0]: **31**\n\n[//]: # (note)\n[Note]: important.\n", [], []),
    (MYST, "```{note}\n[t][a]\n```\n\n[a]: a.md\n[b]: b.md\n", ["b.md"], ["a.md"]),
    (RST, "a_, `B\nc`_ and `t <d_>`_\n\n.. _a: a.md\n.. _b c: b.md\n.. _d: d.md\n.. _e: e.md\n", ["e.md"], ["a.md", "b.md", "d.md"]),
    (RST, "|a|_ “b_” x__\n\n.. _a: a.md\n.. _b:\n.. _c: c.md\n.. __: x.md\n", [], ["a.md", "c.md", "x.md"]),
    (RST, ".. image:: i.png\n   :target: a_\n\n.. _a: a.md\n", [], ["i.png", "a.md"]),
])  # fmt: skip
def test_unused_definitions(dialect, text, unused, used):
    links = [link for link in scan(text, "a", dialect).links if link.kind != "reference"]
    assert [link.target for link in links if link.is_unused] == unused
    assert [link.target for link in links if not link.is_unused] == used


@pytest.mark.parametrize(("dialect", "text", "expected"), [
    (GITHUB, "é [a/b.md](../a/b.md#top)", ("a/b.md", 1, 4)),
    (MDX, "[**`b.md`**](a/b.md)", ("b.md", 1, 5)),
    (GITHUB, "[docs/a/](a)", ("docs/a/", 1, 2)),
    (GITHUB, "[https://a.b/c](https://a.b/c)", ("https://a.b/c", 1, 2)),
    (RST, "`a/b.py <https://a.b/blob/main/a/b.py>`_", ("a/b.py", 1, 2)),
    (MYST, "{download}`b.csv <a/b.csv>`", ("b.csv", 1, 12)),
    (GITHUB, "[b.md](a/ab.md)", None),
    (GITHUB, "[setup](setup)", None),
    (GITHUB, "[./](a.md)", None),
])  # fmt: skip
def test_text_that_spells_the_target(dialect, text, expected):
    assert [link.path_text for link in scan(text, "a", dialect).links] == [expected]


@pytest.mark.parametrize(("dialect", "text", "is_template"), [
    (GITHUB, "# {{ title }}", True),
    (GITHUB, "{%- if rows %}", True),
    (RST, "It has {{ rows }} rows.", True),
    (GITHUB, "`{{ a }}`\n\n```\n{% if a %}\n```\n\n$\\frac{{a}}{b}$", False),
    (MDX, "<Card style={{ top: 0 }} />", False),
    (RST, "``{{ a }}``::\n\n   {% if a %}\n", False),
])  # fmt: skip
def test_template_markup(dialect, text, is_template):
    assert (TEMPLATE in scan(text, "a", dialect).traits) == is_template


def test_labels_in_docstrings():
    source = '""".. _first:\n\n.. figure:: a.png\n   :name: second\n\n(third)=\n.. _url: https://a.b\n"""\nf(x)=1\n'
    assert scan(source, "a.py", DOCSTRINGS).labels == ["first", "second", "third"]


@pytest.mark.parametrize(("written", "value"), [
    ('"# part"', "# part"), ("part # why", "part"), ("# part", ""), ('"a\\"b"', ""), ("'it''s'", ""), ("|\n:  a", ""),
])  # fmt: skip
def test_an_option_of_an_include_is_right_or_empty(written, value):
    (link,) = scan(f"```{{literalinclude}} a.py\n:start-after: {written}\n```\n", "a", MYST).links
    assert link.options == {"start-after": value}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("is_ascii", [True, False])
def test_the_links_of_a_notebook_are_at_their_places_in_the_json(indent, is_ascii):
    first = [
        'é 😀 "q"\t[a.md](a.md) <img src="b.png">\n',
        "`[t](no.md)` $f[x](no)$\n",
        "```\n",
        "[t](no.md)",
    ]
    cells = [
        {"source": first, "cell_type": "markdown"},
        {"cell_type": "code", "source": ["x[0](no)"], "outputs": [{"text": "[t](no.md)"}]},
        {"cell_type": "markdown", "source": "[t][r]\r\n\r\n[r]: c.md"},
    ]  # fmt: skip
    text = json.dumps({"cells": cells}, indent=indent, ensure_ascii=is_ascii)
    links = scan(text, "a.ipynb", NOTEBOOK).links
    assert [link.target for link in links if not link.tentative] == ["a.md", "b.png", "c.md"]
    for shown, line, column in [links[0].path_text, *(link[1:4] for link in links)]:
        assert text.split("\n")[line - 1][column - 1 :].startswith(shown)
