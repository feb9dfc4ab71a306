"""Faults of matrix files and of their uses: each once, at its place."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

HEAD = "columns: {alpha: A, beta: B}\nrows:\n"
PAIRS = "symmetric: true\nrows:\n"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            HEAD + "  x: {cells: {alpha: yes, btea: no}}",
            "3:27 unknown column btea; did you mean beta?",
        ),
        (HEAD + "  x: {default: parital}", "3:16 unknown status parital; did you mean partial?"),
        (HEAD + "  x: {default: supported}", "3:16 unknown status supported; did you mean yes?"),
        (
            HEAD + "  x: {default: 1.2}",
            "3:16 unknown status 1.2; for plain values, give the column `type: text`",
        ),
        (
            HEAD + "  x: {cells: {alpha: yes}}",
            "3:3 x has no status for beta; state it, or give a default",
        ),
        (HEAD + "  x: {default: yes, cells: {alpha: }}", "3:29 alpha is empty; give it a status"),
        (HEAD + "  x: {cells: {alpha: {note: Hm}, beta: no}}", "3:15 alpha needs a status"),
        (
            HEAD + "  x: {cells: {alpha: {staus: no}, beta: no}}",
            "3:23 unknown key staus; did you mean status?",
        ),
        (HEAD + "  x: {cell: {alpha: no, beta: no}}", "3:7 unknown key cell; did you mean cells?"),
        (
            HEAD + "  x: {default: {status: no, note: a, b}}",
            "3:38 unknown key b; inside { }, put text that holds a comma in quotes",
        ),
        (
            HEAD + "  x: {default: no, cells: {alpha: [yes, no]}}",
            "3:28 alpha holds one status; a list needs a column with `type: text`",
        ),
        (HEAD + "  x: yes", "3:6 rows.x must be a mapping of keys to values, not yes"),
        (
            HEAD + "  x: {default: no}\n  x: {default: yes}",
            "4:3 duplicate key x, first given on line 3",
        ),
        (
            HEAD + "  x: {default: no}\nnotes: {spare: Hm}",
            "4:9 nothing uses the note spare; use it as `note: spare` or remove it",
        ),
        (
            HEAD + "  x: {default: no, link: 'javascript:alert(1)'}",
            "3:27 a link may not hold a script or inline data",
        ),
        (
            HEAD + "  x: {default: no, note: '[a](d&#97;ta:text/html,x)'}",
            "3:31 a link may not hold a script or inline data",
        ),
        (HEAD + "  x: {default: {status: no, key: a}}", "3:29 key needs from, the file to read"),
        (
            PAIRS + "  x: {cells: {y: no}}\n  y: {cells: {x: no}}",
            "4:15 the pair y and x is already stated on line 3",
        ),
        (PAIRS + "  x: {cells: {x: no}}", "3:15 x cannot be paired with itself"),
        (
            PAIRS + "  x: {default: no}\n  y: {}",
            "4:3 y has no status for x; state it, or give a default",
        ),
        (
            PAIRS + "  x: {}\ncolumns: {a: A}",
            "4:1 a symmetric matrix has no columns: its rows serve as both",
        ),
        ("rows: {x: {}}", "1:1 this matrix needs columns, or `symmetric: true`"),
        ("colums: {a: A}\nrows: {x: {}}", "1:1 unknown key colums; did you mean columns?"),
        ("columns: {a: A}", "1:1 this file needs rows"),
        ("# nothing\n", "1:1 this matrix is empty"),
    ],
)
def test_one_fault_gives_one_finding(repo, text, fault):
    assert repo.matrix(text).faults() == [fault]


def test_all_faults_come_in_one_run_and_once_for_many_uses(repo):
    repo.matrix(HEAD + "  x: {lable: X, default: yep}\n  y: {}\nnotes: {n: Hm}")
    uses = [repo.use(), repo.use(rows="x"), repo.use("m.yaml:x:beta", "role:support")]
    assert [(f.rule, f.path, f.line) for f in repo.findings(*uses)] == [
        ("matrix-invalid", "docs/m.yaml", line) for line in (3, 3, 4, 5)
    ]
    assert repo.table()[1:3] == [
        "| x | ❓ Unknown | ❓ Unknown |",
        "| y | ❓ Unknown | ❓ Unknown |",
    ]


def test_likely_slips_are_warnings(repo):
    repo.matrix("""
        columns: {a: A}
        notes: {leak: Leaks.}
        default: no
        rows:
          x: {note: leak}
          y: {note: leek}
          z:
            note: See issue #12
    """)
    assert [(f.rule, f.line) for f in repo.findings()] == [("yaml-suspect", 6), ("yaml-suspect", 8)]


def test_a_small_file_cannot_ask_for_a_huge_matrix(repo):
    repo.matrix("default: no\n" + PAIRS + "".join(f"  r{n}:\n" for n in range(501)))
    assert repo.faults() == ["3:1 more cells than the limit of 250,000; split the file"]


@pytest.mark.parametrize(
    ("argument", "options", "message"),
    [
        ("m.yaml", {"columns": "alpha, btea"}, "unknown column btea; did you mean beta?"),
        ("m.yaml", {"rows": "nope"}, "unknown row nope; the choices are x"),
        ("m.yaml", {"rows": ""}, "rows names no row"),
        ("m.yaml", {"colums": "alpha"}, "unknown option colums; did you mean columns?"),
        (
            "m.yaml",
            {"notes": "footnote"},
            "unknown style of notes footnote; did you mean footnotes?",
        ),
        ("m.yaml", {"transpose": "x"}, "transpose takes no value"),
        ("M.yaml", {}, "no such matrix file: M.yaml; did you mean m.yaml?"),
        ("../m.yaml", {}, "no such matrix file: ../m.yaml; did you mean m.yaml?"),
        ("/pyproject.toml", {}, "/pyproject.toml is not a .yaml or .yml file"),
        ("", {}, "name a matrix file here"),
        ("m.yaml:x", {"name": "role:support"}, "name a cell as FILE:ROW:COLUMN, with no options"),
        (
            "m.yaml:x:alfa",
            {"name": "role:support"},
            "unknown column alfa; the choices are alpha, beta",
        ),
    ],
)
def test_faults_of_a_use(repo, argument, options, message):
    repo.matrix(HEAD + "  x: {default: no}")
    (finding,) = repo.findings(repo.use(argument, **options))
    assert finding[:5] == ("matrix-invalid", "docs/index.md", 3, 21, message)


KEYS = "columns rows cells default status note notes link label type text from key symmetric a b"
_words = st.sampled_from([*KEYS.split(), "yes", "true", "", "[x](y)", "statuses", None])
_data = st.recursive(
    _words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_words, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150)
@given(_data, _data, _data, st.dictionaries(_words, _data, max_size=1))
def test_any_data_gives_a_table_or_findings(repo, column, row, cell, extra):
    data = {"columns": {"a": column}, "rows": {"a": row, "b": {"cells": {"a": cell}}}, **extra}
    repo.matrix(yaml.safe_dump(data, sort_keys=False).encode())
    assert repo.faults() or repo.table()
