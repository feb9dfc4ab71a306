import pytest

from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.yaml.loader import parse_yaml, plain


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
        ("a:\xa0b\nc: d", 2, "no-break space"),
        ("a: [b", 1, "bad YAML"),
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
