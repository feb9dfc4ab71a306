import pytest

from sphinx_dynamo.model import paths


@pytest.mark.parametrize(
    ("glob", "path", "matches"),
    [
        ("a/*.md", "a/b.md", True),
        ("a/*.md", "a/b/c.md", False),
        ("**/c.md", "c.md", True),
        ("a", "a/b/c.md", True),
        ("a", "ab", False),
        ("[!a-c].md", "d.md", True),
        ("[z-a].md", "d.md", False),
    ],
)
def test_globs(glob, path, matches):
    assert paths.matches(path, (glob,)) is matches
