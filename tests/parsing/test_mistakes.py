"""Broken link markup, and the prose that looks like it."""

import pytest

from sphinx_dynamo.model.document import MYST
from sphinx_dynamo.parsing.markup.scan import scan


@pytest.mark.parametrize(("text", "right"), [
    ("- Item\n\n  ```{note}\n  See `the guide\n  <b.md>`_ now.\n  ```\n", "[the guide](b.md)"),
    ("- See `the long\n  guide <b.md>`_ now.\n", "[the long\n  guide](b.md)"),
    ("> See `the guide\n> <b.md>`_ now.\n", "[the guide](b.md)"),
    ("> See `the long\n> guide <b.md>`_ now.\n", "[the long\n> guide](b.md)"),
])  # fmt: skip
def test_the_fix_of_a_wrapped_link_keeps_its_indent(text, right):
    assert [link.mistake.right for link in scan(text, "a", MYST).links] == [right]
