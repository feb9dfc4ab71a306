"""`generate` and `check` on marked regions."""

import pytest
from repos import CONF

MATRIX = """
    columns: {alpha: Alpha, pin: {label: Pin, type: text}}
    rows:
      routing:
        label: Routing
        link: guide.md#setup
        cells: {alpha: yes, pin: {from: requirements.txt, requirement: alpha}}
"""
OPEN, CLOSE = "<!-- sphinx-dynamo: support-matrix docs/m.yaml -->", "<!-- /sphinx-dynamo -->"
BODY = """

|  | Alpha | Pin |
| --- | :---: | --- |
| [Routing](docs/guide.md#setup) | ✅ Yes | 1.20 |

✅ Yes: supported

"""
EMPTY, FILLED = f"{OPEN}\n{CLOSE}", OPEN + BODY + CLOSE


@pytest.fixture
def repo(repo):
    return repo.write(
        {
            "docs/m.yaml": MATRIX,
            "docs/guide.md": "# Guide\n\n## Setup\n",
            "requirements.txt": "alpha==1.20\n",
        }
    )


def generated(repo, text, name="README.md"):
    repo.write({name: text.encode()})
    run = repo.run("generate")
    assert run.status == 0, run
    assert repo.run("generate", "--check").status == 0
    assert repo.check() == []
    return repo.read(name)


def places(repo):
    return [(f["rule"], f["path"], f["line"]) for f in repo.check()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_the_region_changes(repo, line_end):
    def page(region):
        text = f"\ufeff# Été  \n\ntab\t\n\n{region}\n\n*  odd\n\n{region}"
        return text.replace("\n", line_end)

    assert generated(repo, page(f"{OPEN}\nold\n\nwords\n{CLOSE}")) == page(FILLED)


def test_a_new_pin_makes_the_region_stale_until_it_is_fixed(repo):
    generated(repo, f"# Title\n\n{EMPTY}\n")
    repo.write({"requirements.txt": "alpha==1.21\n"})
    assert places(repo) == [("generated-stale", "README.md", 3)]
    assert repo.run("generate", "--check").status == 1
    assert "1.20" in repo.read("README.md")
    assert repo.run("check", "--fix").status == 0
    assert repo.read("README.md") == f"# Title\n\n{FILLED.replace('1.20', '1.21')}\n"


def test_a_new_commit_does_not_make_a_region_stale(repo):
    repo.write({"docs/m.yaml": MATRIX.replace("guide.md#setup", "../requirements.txt")})
    repo.write({"docs/conf.py": CONF, "docs/guide.md": "---\norphan: true\n---\n# Guide\n"})
    repo.commit()
    generated(repo, f"# Home\n\n{EMPTY}\n", "docs/index.md")
    repo.commit()
    assert repo.check() == []


def test_links_are_right_for_each_file(repo):
    assert "(../../docs/guide.md#setup)" in generated(repo, EMPTY, "tools/cli/README.md")


def test_marks_in_code_are_text(repo):
    text = f"```markdown\n{EMPTY}\n```\n\n    {OPEN}\n\nWrite `{OPEN}`.\n"
    assert generated(repo, text) == text


@pytest.mark.parametrize(("first", "indent"), [("> ", "> "), ("- ", "  "), ("1. a\n\n   ", "   ")])
def test_a_region_stays_inside_its_quote_or_list_item(repo, first, indent):
    lines = [(indent + line).rstrip() for line in FILLED.split("\n")[1:]]
    expected = "\n".join([first + OPEN, *lines])
    assert generated(repo, f"{first}{OPEN}\n{indent}{CLOSE}") == expected


def test_options_and_a_file_beside_the_mark(repo):
    mark = "<!--sphinx-dynamo: support-matrix 'm.yaml' transpose columns=pin caption=\"A b\"-->"
    assert generated(repo, f"{mark}{CLOSE}", "docs/README.md").split("\n")[2:7] == [
        "**A b**",
        "",
        "|  | [Routing](guide.md#setup) |",
        "| --- | --- |",
        "| Pin | 1.20 |",
    ]


def test_one_cell_in_a_sentence(repo):
    mark = "<!-- sphinx-dynamo: support docs/m.yaml:routing:pin -->"
    assert generated(repo, f"Needs é {mark}0.1{CLOSE}.") == f"Needs é {mark}1.20{CLOSE}."


def test_mdx_marks_get_mdx(repo):
    opening = "{/* sphinx-dynamo: support-matrix docs/m.yaml */}"
    page = f"<Tab>\n  {opening}\n  {{/* /sphinx-dynamo */}}\n</Tab>\n"
    assert generated(repo, page, "page.mdx").split("\n")[2:6] == [
        "",
        "  <StickyTable>",
        "",
        "  |  | Alpha | Pin |",
    ]


def test_data_cannot_close_its_region(repo):
    label = f"'{CLOSE} `{CLOSE}` | x'"
    repo.write({"docs/m.yaml": MATRIX.replace("label: Routing", f"label: {label}")})
    assert f"[&lt;!-- /sphinx-dynamo --> `{CLOSE}` \\| x]" in generated(repo, EMPTY)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"{OPEN}\n\nMy words.\n", 1, "never closed"),
        (f"{OPEN}\n\nMy words.\n\n{FILLED}", 1, "never closed"),
        (f"{FILLED}\n\n{CLOSE}", 11, "closes no region"),
        (EMPTY.replace("support-matrix", "suport-matrix"), 1, "did you mean support-matrix?"),
        (EMPTY.replace(".yaml", '.yaml rows="a'), 1, "close each quote"),
        (EMPTY.replace(".yaml", ".yaml rows=a rows=b"), 1, "given twice"),
        (EMPTY.replace(" docs", "\n  docs"), 1, "one line"),
        (f"{OPEN}\n<!-- end -->\n\nMine.\n\n<!-- dynamo: x -->\n{CLOSE}", 1, "holds <!-- end -->"),
        (f"{OPEN}\n</sphinx-dynamo>\n\nMine.\n\n<sphinx-dynamo>\n{CLOSE}", 1, "misspelt mark"),
        (f"{OPEN}\n<!- /sphinx ->\n\nMine.\n\n{CLOSE}", 1, "misspelt mark"),
        (f"{OPEN}\n```\n{CLOSE}\nMine.\n{OPEN}\n```\n{CLOSE}", 1, "misspelt mark"),
        ("<!-- sphinx_dynamo: recipe x -->", 1, "this mark is misspelt"),
        (f"Words {OPEN}{CLOSE}", 1, "lines of their own"),
        (f"<!-- sphinx-dynamo: support docs/m.yaml:routing:pin -->{CLOSE}", 1, "put a word first"),
    ],
)
def test_a_bad_mark_stops_all_writing(repo, text, line, message):
    repo.write({"README.md": text.encode(), "other.md": EMPTY})
    assert repo.run("generate").status == 1
    assert (repo.read("README.md"), repo.read("other.md")) == (text, EMPTY)
    (finding,) = [f for f in repo.check() if f["path"] == "README.md"]
    assert (finding["rule"], finding["line"]) == ("generated-invalid", line)
    assert message in finding["message"]


def test_bad_data_stops_all_writing_and_is_reported_once(repo):
    repo.write({"README.md": EMPTY, "docs/m.yaml": MATRIX.replace("yes", "yep")})
    assert repo.run("generate").status == 1
    assert repo.run("generate", "--check").status == 1
    assert repo.read("README.md") == EMPTY
    assert places(repo) == [("matrix-invalid", "docs/m.yaml", 6)]


def test_moving_the_matrix_or_the_readme_keeps_the_region_fresh(repo):
    generated(repo, EMPTY)
    repo.commit()
    assert repo.run("mv", "docs/m.yaml", "data/m.yaml").status == 0
    assert repo.run("mv", "README.md", "tools/README.md").status == 0
    assert "support-matrix data/m.yaml -->" in repo.read("tools/README.md")
    assert repo.check() == []


def test_doubled_carriage_returns_are_line_ends_too(repo):
    page = generated(repo, f"# Title\n\n{EMPTY}\n".replace("\n", "\r\r\n"))
    assert page == "# Title\r\r\n\r\r\n" + FILLED.replace("\n", "\r\n") + "\r\r\n"


def test_a_table_that_a_formatter_has_aligned_is_not_stale(repo):
    aligned = FILLED.replace("| --- | :---: |", "| ------- | :-----: |").replace(
        "Pin |", "Pin    |"
    )
    assert generated(repo, aligned) == aligned
    assert generated(repo, aligned.replace(":-----:", "-------")) == FILLED


def test_a_dead_link_in_the_data_is_not_dropped_from_the_region(repo):
    before = generated(repo, EMPTY)
    (repo.root / "docs/guide.md").unlink()
    assert (repo.run("generate").status, repo.read("README.md")) == (1, before)
