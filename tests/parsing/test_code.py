"""The code blocks and inline code that the scanners hand to the path rules."""

import pytest

from sphinx_dynamo.model.document import GITHUB, MDX, MYST, RST
from sphinx_dynamo.parsing.markup.scan import scan


@pytest.mark.parametrize(("dialect", "text", "expected"), [
    (GITHUB, "`a/b` `name` ``c.sh``\n\n# `d/e`\n", [(None, "a/b"), (None, "c.sh"), (None, "d/e")]),
    (GITHUB, "[`a/b`](a/b) [`c/d`](https://a.b/e) [`f/g`](h.md)", [(None, "f/g")]),
    (GITHUB, "> ```Bash title=x\n> a\n> b > c\n> ```\n\n    d\n", [("bash", "a b > c"), ("", "d")]),
    (MDX, "<Tab>\n  ```sh {1}\n  a\n  ```\n  `b/c`\n</Tab>\n\n> ```\n> d\n> e\n> ```\n", [("sh", "a"), (None, "b/c"), ("", "d e")]),
    (MYST, "````{note}\n```{code-block} sh\n:linenos:\na\n```\n````\n\n{file}`b/c` {doc}`d/e`\n", [("sh", "a"), (None, "b/c")]),
    (RST, "``a/b`` :file:`c/d` :doc:`e/f`::\n\n   g\n\n.. code-block:: sh\n   :linenos:\n\n   h\n\n.. math:: i/j\n", [(None, "a/b"), (None, "c/d"), ("", "g"), ("sh", "h")]),
])  # fmt: skip
def test_code(dialect, text, expected):
    found = [
        (code.language, " ".join(code.text.split()))
        for code in scan(text, "a", dialect, with_code=True).code
    ]
    assert found == expected
