import pytest

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.hosting import Hosting, web_address
from sphinx_dynamo.parsing.yaml.loader import parse_yaml, plain


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com:acme/widgets.git", "https://github.com/acme/widgets"),
        ("https://u:p@ss/w@github.com/acme/widgets/", "https://github.com/acme/widgets"),
        ("https://github.com/acme/widgets.git?token=x", "https://github.com/acme/widgets"),
        ("ssh://git@gitlab.example.org:2222/a/b/c.git", "https://gitlab.example.org/a/b/c"),
        ("/srv/git/widgets.bundle", None),
        ("C:/repos/widgets", None),
    ],
)
def test_a_remotes_web_address(remote, address):
    assert web_address(remote) == address


def test_gitlab_has_its_own_urls():
    host = Hosting("https://gitlab.com/a/b", "abc", "main")
    assert host.file_url("x y.py") == "https://gitlab.com/a/b/-/blob/abc/x%20y.py"
    assert host.lines_fragment(1, 3) == "L1-3"
    assert (
        host.own_prefix("https://gitlab.com/a/b/-/tree/main/x")
        == "https://gitlab.com/a/b/-/tree/main/"
    )
    assert host.own_prefix("https://gitlab.com/a/b/-/tree/mainline/x") is None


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


def test_yaml_scalars_stay_text_and_keep_their_place():
    text = "base: &b {v: 1.10, on: no}\r\nnext:\r\n  <<: *b\r\n  é: '12:30'\r\n  on:\r\n"
    (document,) = parse_yaml(text, "a.yaml")
    assert plain(document["next"]) == {"v": "1.10", "on": None, "é": "12:30"}
    assert document["next"]["é"].content_place == ("a.yaml", 4, 7)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("a: 1\nb: 2\na: 3", 3, "duplicate key a, first given on line 1"),
        ("a:\n\tb: 1", 2, "indent with spaces"),
        ("a: b: c", 1, "in quotes"),
        ("a: 1\nb: \x00", 2, "control characters"),
        ("a: &x [*x]", 1, "names no earlier anchor"),
        ("[" * 101 + "]" * 101, 1, "limit of 100"),
        (BOMB, 7, "limit of 1,000,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_yaml_is_refused_with_its_line(text, line, message):
    with pytest.raises(InputError) as refusal:
        parse_yaml(text, "a.yaml")
    (finding,) = refusal.value.findings
    assert finding.line == line
    assert message in finding.message
