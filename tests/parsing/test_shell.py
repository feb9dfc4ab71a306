"""The shell tokenizer, on scripts and on what pages pass off as scripts."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinx_dynamo.parsing.shell import parse_shell, without_output

WORDS = {
    "a 'b c' \"d $e\"f g\\ h # i": [["a", "b c", "d $ef", "g h"]],
    "a \\\n  b \\  \r\n  c\r\nd": [["a", "b", "c"], ["d"]],
    "a && b | c; d &\ne": [["a"], ["b"], ["c"], ["d"], ["e"]],
    "apply -f <path to>/x.yaml -n <name>\ncd y": [["apply", "-f", "<path to>/x.yaml", "-n", "<name>"], ["cd", "y"]],
    "a {{ b.c }} d#e": [["a", "{{ b.c }}", "d#e"]],
    "echo it's\nls": [["echo", "it's"], ["ls"]],
    'a "$(b "c d")" `e` <(f)': [["b", "c d"], ["e"], ["f"], ["a", '$(b "c d")', "`e`", "<(f)"]],
    "a ${B:-${C} d} $((1 + (2)))": [["a", "${B:-${C} d}", "$((1 + (2)))"]],
    "if a; then b; else c; fi; d": [["a"], ["b"], ["c"], ["d"]],
    "for x in a b; do c; done": [["for", "x", "in", "a", "b"], ["c"]],
    "case $1 in\n  -a|--all) b ;;\n\n  *) c\n  ;;\nesac\nd": [["b"], ["c"], ["d"]],
    "cat <<'EOF' | a\nb c\nEOF\nd": [["cat"], ["a"], ["d"]],
    "a > out b 2>&1 < in": [["a", "b"]],
}  # fmt: skip


@pytest.mark.parametrize("text", WORDS)
def test_words(text):
    assert [[word.value for word in command.words] for command in parse_shell(text)] == WORDS[text]


def test_assignments_and_redirections_are_not_words():
    one, two, three = parse_shell(
        "A=1 run B=2 2>> log <<EOF\ntext\nEOF\nexport C='x y'\nD+=(\n -a # b\n c)"
    )
    assert [word.value for word in one.words] == ["run", "B=2"]
    assert [(r.operator, r.target.value) for r in one.redirections] == [
        ("2>>", "log"),
        ("<<", "text\n"),
    ]
    assigned = [
        (a.name, [v.value for v in a.values], a.appends)
        for c in (one, two, three)
        for a in c.assignments
    ]
    assert assigned == [("A", ["1"], False), ("C", ["x y"], False), ("D", ["-a", "c"], True)]


def test_a_command_knows_what_encloses_it():
    commands = parse_shell("f() {\n if a; then (b); fi\n}\nc &&\n d")
    kinds = [[block.kind for block in command.blocks] for command in commands]
    assert kinds == [
        ["function", "group", "branch"],
        ["function", "group", "branch", "subshell"],
        [],
        [],
    ]
    assert commands[-1].before == "&&"


def test_only_the_shells_own_expansions_count():
    (command,) = parse_shell("a '$b' \\$c \"$d\" <e>")
    assert [word.is_literal for word in command.words] == [True, True, True, False, False]


def test_a_session_keeps_its_offsets_and_loses_its_output():
    session = "$ a \\\n> b\nit's output\nme@host:~/x$ c 'd'\n"
    kept = without_output(session)
    assert len(kept) == len(session)
    assert [[w.value for w in c.words] for c in parse_shell(kept)] == [["a", "b"], ["c", "d"]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=5))
def test_quoted_words_come_back(words):
    (command,) = parse_shell(shlex.join(["run", *words]))
    assert [word.value for word in command.words[1:]] == words


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"ab= \n\\'\"`$(){}<>;&|#", "<<", "if ", "case ", "for ", "$("])).map(
        "".join
    )
)
def test_any_text_is_read_and_each_character_is_where_it_is_said_to_be(text):
    for word in (word for command in parse_shell(text) for word in command.words):
        assert "".join(text[word.offset(index)] for index in range(len(word.value))) == word.value


@pytest.mark.parametrize("unit", ["$(", '"$(', "(", "${", "a=(", "<<a ", "if ", "`a`", "for "])
def test_deep_nesting_does_not_exhaust_the_stack(unit):
    assert all(len(command.blocks) <= 30 for command in parse_shell(unit * 3000))
