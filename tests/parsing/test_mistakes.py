"""Broken link markup, and the prose that looks like it."""

import pytest

from sphinx_dynamo.model.document import GITHUB, MDX, MYST, RST
from sphinx_dynamo.parsing.markup.scan import scan


@pytest.mark.parametrize(("text", "right"), [
    ("- Item\n\n  ```{note}\n  See `the guide\n  <b.md>`_ now.\n  ```\n", "[the guide](b.md)"),
    ("- See `the long\n  guide <b.md>`_ now.\n", "[the long\n  guide](b.md)"),
    ("> See `the guide\n> <b.md>`_ now.\n", "[the guide](b.md)"),
    ("> See `the long\n> guide <b.md>`_ now.\n", "[the long\n> guide](b.md)"),
])  # fmt: skip
def test_the_fix_of_a_wrapped_link_keeps_its_indent(text, right):
    assert [link.mistake.right for link in scan(text, "a", MYST).links] == [right]


def mistakes(text, dialect):
    """(text, fix, whether the fix is certain) of each mistake."""
    links = scan(f"Read {text} first.\n", "a", dialect).links
    return [(link.text, *link.mistake[2:4]) for link in links if link.mistake]


@pytest.mark.parametrize("dialect", [GITHUB, MYST, MDX])
@pytest.mark.parametrize(("text", "right", "is_certain"), [
    ("`the setup`[docs/setup.md#install]", "[`the setup`](docs/setup.md#install)", True),
    ("(the setup)[https://example.org/a]", "[the setup](https://example.org/a)", True),
    ("[the setup][../setup]", "[the setup](../setup)", True),
    ("[the setup] (docs/setup.md)", "[the setup](docs/setup.md)", True),
    ("[the setup](docs/setup.md", "[the setup](docs/setup.md)", True),
    ("[the setup](https://example.org/a.", "[the setup](https://example.org/a.)", False),
    ("[the setup](https://example.org/a Title)", "[the setup](https://example.org/a)", False),
    ("\\[the setup\\](#set up)", "[the setup](#set%20up)", False),
    ("[the setup]()", None, True),
    ("![](<>)", None, True),
    ("[tuning][]", None, True),
    ("[][tuning]", None, True),
    ("[the guide][guide]", None, True),
])  # fmt: skip
def test_broken_markdown(text, right, is_certain, dialect):
    assert mistakes(text, dialect) == [(text, right, is_certain)]


def test_the_text_of_a_restructuredtext_link_cannot_hold_code():
    text = "```load()`` <api.html>`__"
    assert mistakes(text, RST) == [(text, "`load() <api.html>`__", False)]


@pytest.mark.parametrize("text", [
    "`sizes`[0]", "[this] (if you like)", "grid[][]", "[][]int", "[][size]int", "[3][]", "[a-z][0-9]",
    "f(x)[a.md]", "[1] (https://example.org)", "[x] (a.md)", "[pkg.Class][]", "[![](badge.svg)]()", "[]()",
    "`[t] (a.md)`", "\\[the setup](a.md)", "(see this)[note]", "(see)[a.md](a.md)", "[t](https://a.b/{{ x }})",
    "[cells][] or\n\n[cells]: a.md\n\n",
])  # fmt: skip
def test_prose_that_looks_like_broken_markdown(text):
    assert mistakes(text, GITHUB) == []


@pytest.mark.parametrize(("text", "right"), [
    ("`the site <https://a.b/c>`", "`the site <https://a.b/c>`__"),
    ("`the site<https://a.b/c>`_", "`the site <https://a.b/c>`_"),
    ("`the site <https://a.b/c>_`", "`the site <https://a.b/c>`__"),
    ("`the site <https://a.b/c>` _", "`the site <https://a.b/c>`__"),
    ("``the site <https://a.b/c>``_", "`the site <https://a.b/c>`__"),
    ("`the page <b.html#top>`", "`the page <b.html#top>`__"),
])  # fmt: skip
def test_broken_restructuredtext(text, right):
    assert mistakes(text, RST) == [(text, right, True)]


def test_restructuredtext_that_looks_broken():
    assert mistakes("`list <int>` ``curl <https://a.b>`` :ref:`t <a.html>`", RST) == []


def test_an_undefined_name_is_tentative_since_another_file_may_define_it():
    text = (
        "The *Top*\n=========\n\n`the top`_ `A\nB`_ `c <https://c.d>`_ `c`_ _`e f` `e f`_ `x`__\n"
        "`gone`_ `t <lost_>`_\n\n.. _a b:\n"
    )
    page = scan(text, "a", RST)
    assert [(x.target, x.tentative) for x in page.links if x.mistake] == [
        ("gone", True),
        ("lost", True),
    ]
    assert page.link_names == {"a b", "c", "e f", "t"}
