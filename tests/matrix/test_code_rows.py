"""Rows and cells that follow the code."""

import pytest
from repos import CONF, Repo

REGISTRY = """
    class Spec:
        context: int
        lora: bool = False
    MODELS = {
        "wren": Spec(8192, lora=True, tags=["vision"]),
        "heron": Spec(context=65536, tags=[]),
    }
    LISTED = [Spec(name="wren"), Spec(name="heron")]
"""
FILES = {
    "src/registry.py": REGISTRY,
    "src/setup.py": 'add("wren", Slurm)\nadd("heron", Local)\nadd("heron", Slurm)\nadd("a.b", Other)\n',
    "models/heron.yaml": "context: 65536\nstate: beta\n",
    "models/wren.yaml": "context: 8192\nstate: true\nspeed: 3\n",
    "examples/heron/base.yaml": "",
    "examples/wren/lora-small.yaml": "",
    "data.toml": '[models.wren]\n[models.heron]\n[[list]]\nid = "wren"\n[[list]]\nid = "heron"\n',
}
BY_SYMBOL = "rows_from: {from: src/registry.py, symbol: MODELS}\n"
BY_GLOB = 'rows_from: {glob: "models/*.yaml"}\n'
PAGE = {"docs/conf.py": CONF, "docs/index.md": "# Home\n\n```{support-matrix} m.yaml\n```\n"}


def rows(repo):
    return [line.strip("| ").split(" | ") for line in repo.table()[1:] if line.startswith("|")]


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        ("from: src/registry.py, symbol: MODELS", "wren heron"),
        ("from: src/registry.py, symbol: LISTED", "wren heron"),
        ("from: data.toml, key: models", "wren heron"),
        ("from: data.toml, key: list", "wren heron"),
        ("""from: src/setup.py, pattern: 'add\\("(.+?)"', except: 'a.*'""", "wren heron"),
        ("glob: 'models/*.yaml'", "heron wren"),
        ("glob: 'examples/*/'", "heron wren"),
        ("glob: 'examples/*/base.yaml'", "heron"),
    ],
)
def test_rows_from(repo, source, ids):
    repo.write(FILES).matrix(f"rows_from: {{{source}}}\ncolumns: {{a: A}}\ndefault: no\n")
    assert (repo.faults(), [row[0] for row in rows(repo)]) == ([], ids.split())


@pytest.mark.parametrize(
    ("source", "column", "wren", "heron"),
    [
        (BY_SYMBOL, "type: text, each: {key: context}", "8192", "65536"),
        (BY_SYMBOL, "each: {key: lora}", "Yes", "No"),
        (BY_SYMBOL, "each: {key: tags, contains: vision}", "Yes", "No"),
        (BY_SYMBOL, "each: {exists: 'examples/{row}/lora*.yaml'}", "Yes", "No"),
        (BY_SYMBOL, "each: {exists: 'examples/{row}/base.yaml'}", "No", "Yes"),
        (BY_SYMBOL, "each: {from: 'models/{row}.yaml', key: state}", "Yes", "Experimental"),
        (BY_SYMBOL, """each: {from: src/setup.py, pattern: '"{row}", Local'}""", "No", "Yes"),
        (BY_GLOB, "type: text, each: {key: context}", "8192", "65536"),
        (BY_GLOB, "type: text, each: {key: speed, default: none}", "3", "none"),
        (
            "rows: {wren: , heron: }\n",
            "type: text, each: {from: src/registry.py, symbol: 'MODELS.{row}.context'}",
            "8192",
            "65536",
        ),
    ],
)
def test_each(repo, source, column, wren, heron):
    repo.write(FILES).matrix(f"{source}columns: {{c: {{{column}}}}}\n")
    assert (repo.faults(), repo.cell("wren", "c"), repo.cell("heron", "c")) == ([], wren, heron)


def test_a_stated_cell_wins_and_a_note_adds_to_the_codes_cell(repo):
    repo.write(FILES).matrix(
        BY_SYMBOL + "columns: {lora: {each: {key: lora}}, n: {type: text, each: {key: context}}}\n"
        "rows:\n  heron: {cells: {lora: planned}}\n"
        "  wren: {cells: {lora: {note: Slow}, n: {note: Tokens}}}\n"
    )
    assert rows(repo) == [
        ["heron", "🚧 Planned", "65536"],
        ["wren", "✅ Yes<sup>1</sup>", "8192<sup>2</sup>"],
    ]


def test_stating_one_row_does_not_move_it(repo):
    repo.write(FILES).matrix(BY_SYMBOL + "columns: {a: A}\ndefault: no\nrows: {heron: {label: H}}")
    assert [row[0] for row in rows(repo)] == ["wren", "H"]


@pytest.mark.parametrize(
    ("matrix", "fault"),
    [
        (
            BY_SYMBOL + "columns: {a: A}\nrows: {wren: {default: yes}}",
            "matrix-drift 1 the code has heron (src/registry.py:6), with no status for a; add `heron: {default: unknown}`",
        ),
        (
            BY_GLOB + "columns: {s: {type: text, each: {key: speed}}}",
            "matrix-drift 1 the code has heron (models/heron.yaml:1), with no value for s (models/heron.yaml has no key speed)",
        ),
        (
            BY_SYMBOL + "columns: {s: {type: text}}\nrows: {wren: }",
            "matrix-drift 1 the code has heron",
        ),
        (
            BY_SYMBOL + "columns: {a: A}\ndefault: no\nrows:\n  herons:",
            "matrix-drift 5 MODELS in src/registry.py has no herons; did you mean heron?",
        ),
        (
            "rows_from: {from: src/registry.py, symbol: MODLES}\ncolumns: {a: {each: {key: x}}}\nrows: {wren: }",
            "matrix-invalid 1 src/registry.py has no symbol MODLES; did you mean MODELS?",
        ),
        ("rows_from: {glob: 'no/*'}\ncolumns: {a: A}", "matrix-invalid 1 no/* gives no rows"),
        ("rows_from: {from: data.toml}\ncolumns: {a: A}", "matrix-invalid 1 rows_from takes glob"),
        (
            BY_GLOB + "columns: {a: {each: {exists: 'exmaples/{row}/*'}}}",
            "matrix-invalid 2 no such folder from the repository's root: exmaples",
        ),
        (
            BY_GLOB + "columns: {a: {each: {from: gone.py, pattern: '{row}'}}}",
            "matrix-invalid 2 no such file from the repository's root: gone.py",
        ),
        (
            BY_GLOB + "columns: {a: {each: {key: speed, default: no}}}",
            "matrix-invalid 2 3 at models/wren.yaml:3 is no status",
        ),
        (BY_GLOB + "columns: {a: {each: {}}}", "matrix-invalid 2 each takes exists, or one of"),
        ("rows: {x: }\ncolumns: {a: {each: {key: k}}}", "matrix-invalid 2 each needs from"),
    ],
)
def test_fault(repo, matrix, fault):
    (finding,) = repo.write(FILES).matrix(matrix).findings()
    assert f"{finding.rule} {finding.line} {finding.message}".startswith(fault)


@pytest.mark.parametrize(
    "stated",
    [
        "",
        "rows:",
        "rows: {}  # none yet\n",
        "rows: {wren: {default: no}}\n",
        "rows:\n    wren: {label: W}\n# the end\n",
        "rows:\n  wren:\ntitle: T\n",
        "rows:\r\n  wren:\r\n    label: W\r\n",
    ],
)
def test_the_fix_adds_unknown_rows(repo, stated):
    repo.write(FILES | PAGE).matrix(f"{BY_SYMBOL}columns: {{a: A}}\n{stated}".encode())
    assert repo.run("check").status == 1
    assert repo.run("check", "--fix").status == 0
    assert (repo.faults(), repo.cell("heron", "a")) == ([], "Unknown")


def test_a_build_and_a_move_follow_the_code(tmp_path):
    matrix = BY_GLOB + (
        "columns:\n  n: {type: text, each: {from: 'models/{row}.yaml', key: context}}\n"
        "  lora: {each: {exists: 'examples/{row}/lora*'}}\n"
    )
    repo = Repo(tmp_path / "repo").write(FILES | PAGE | {"docs/m.yaml": matrix})
    assert repo.build("-W", builder="text").read("index.txt").count("| Yes") == 1
    repo.write({"models/kite.yaml": "context: 512\n", "examples/heron/lora.yaml": ""})
    page = repo.build("-W", builder="text").read("index.txt")
    assert ("512" in page, page.count("| Yes")) == (True, 2)
    repo.commit()
    for folder in ("models", "examples"):
        assert repo.run("mv", folder, f"lib/{folder}").status == 0
    assert repo.read("docs/m.yaml") == matrix.replace("models", "lib/models").replace(
        "examples", "lib/examples"
    )


def test_the_role_gives_the_notes_of_the_row_and_the_column(repo):
    repo.matrix(
        "columns: {a: {note: Needs a key.}}\n"
        "rows: {x: {note: [Only on Linux, Slow], cells: {a: {status: yes, note: Slow}}}}\n"
    )
    assert repo.cell("x", "a") == "Yes (Slow; Only on Linux; Needs a key.)"
