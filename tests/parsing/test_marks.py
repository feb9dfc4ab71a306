"""Which comments reach the region code as marks."""

import pytest

from sphinx_dynamo.model.document import GITHUB, MDX
from sphinx_dynamo.parsing.markup.scan import scan


@pytest.mark.parametrize(("text", "is_mark"), [
    ("sphinx-dynamo: support-matrix a.yaml", True),
    ("/sphinx-dynamo", True),
    ("sphinx_dynamo: support-matrix a.yaml", True),
    ("/Sphinx-Dynamo", True),
    ("\\sphinxdynamo", True),
    ("sphinx-dynamo checks this page", False),
])  # fmt: skip
def test_a_near_miss_is_a_mark(text, is_mark):
    for dialect, comment in ((GITHUB, f"<!-- {text} -->"), (MDX, f"{{/* {text} */}}")):
        marks = [use.argument for use in scan(f"{comment}\n", "a", dialect).uses]
        assert marks == ([comment] if is_mark else [])
