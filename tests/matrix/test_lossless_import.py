"""Every status and note of a page's table reaches the matrix, or the command says what did not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def run_import(repo, text, *options, page="README.md", line=1):
    repo.write({page: text})
    return repo.run("new", "matrix", "docs/m.yaml", "--from", f"{page}:{line}", *options)


def table(cell, below=""):
    return f"| F | A |\n|---|---|\n| x | {cell} |\n| y | ❌ |\n| z | ✅ |\n\n{below}\n".encode()


@pytest.mark.parametrize(
    ("cell", "below", "shown"),
    [
        ("Supported with caveat (slow (at first))", "", "Supported with caveat (slow (at first))"),
        ("Supported since 1.2", "", "Yes (Supported since 1.2)"),
        ("✅ GPU <br> ❌ CPU", "", "Partial (✅ GPU ❌ CPU)"),
        ("✅ Experimental", "", "Experimental"),
        ("⚠️ Supported", "", "Partial (Supported)"),
        ("✅ (a) or (b)", "", "Yes (a) or (b)"),
        ("🟡", "- ✅ = Works\n- 🟡 = Not tested yet\n- ❌ = No", "Unknown"),
        ("🔵", "Legend: 🟢 Supported · 🔵 Experimental", "Experimental"),
        ("✅", "- ✅ No dependencies\n- 🚀 Fast", "Yes"),
        ("✅*", "\\* Only on Linux.", "Yes (Only on Linux.)"),
        ("✅\\*\\*", "\\* First.\n\\*\\* Second.", "Yes (Second.)"),
        ("Yes *", "* Only on\n  Linux.", "Yes (Only on Linux.)"),
        ("✅†", "† Slow.", "Yes (Slow.)"),
        ("✅ (1)", "(1) Slow.", "Yes (Slow.)"),
        ("✅[^a]", "# Later\n\n[^a]: Slow.\n\n    Very.", "Yes (Slow. Very.)"),
        ("✅<sup>1,2</sup>", "- <sup>1</sup> One.\n- <sup>2</sup> Two.", "Yes (One. Two.)"),
        ("✅<sup>1</sup>", "<sup>**1** In small print.</sup><br>", "Yes (In small print.)"),
        ('<abbr title="with a flag">✅</abbr>', "", "Yes (with a flag)"),
    ],
)
def test_cell(repo, cell, below, shown):
    run = run_import(repo, table(cell, below))
    assert "could not" not in run.out
    assert (repo.faults(), repo.cell("x", "a")) == ([], shown)


@pytest.mark.parametrize(
    ("cell", "below", "remarks"),
    [
        ("✅¹", "> **Notes:**\n> 1. A flag.\n> 2. Audio is new.", ["Audio is new."]),
        ("✅", "Notes:\n\n- One.\n- Two.\n\nMore text.", ["One.", "Two."]),
        ("✅", "† Nothing points here.", ["Nothing points here."]),
        ("✅", "1. Install it.\n2. Run it.", []),
    ],
)
def test_notes_that_no_cell_points_at(repo, cell, below, remarks):
    run_import(repo, table(cell, below))
    assert [line for line in repo.table()[5:] if not line.startswith("1. ")] == remarks


def test_a_dash_is_no_note_and_yields_to_a_note_that_is_a_status(repo):
    run_import(repo, "|F|A|Notes|\n|-|-|-|\n|x|✅|-|\n|y|—|Not supported|\n")
    assert [repo.cell("x", "a"), repo.cell("y", "a")] == ["Yes", "No (Not supported)"]


def test_spanning_cells_and_named_links_in_restructured_text(repo):
    page = """
        =====  =====  =====
        Tool      Linux
        -----  ------------
        ..     x86    Arm
        =====  =====  =====
        Site_  yes    \\-
        b      yes [#n]_
        -----  ------------
        c      no     no
        =====  =====  =====

        .. [#n] See `the site`_.
        .. _site: https://example.org/
        .. _the site: https://example.org/more
    """
    assert "could not" not in run_import(repo, page, page="a.rst").out
    assert repo.table() == [
        "| Tool | Linux x86 | Linux Arm |",
        "| [Site](https://example.org/) | ✅ Yes | ➖ N/A |",
        "| b | ✅ Yes<sup>1</sup> | ✅ Yes<sup>1</sup> |",
        "| c | ❌ No | ❌ No |",
        "✅ Yes: supported · ❌ No: not supported · ➖ N/A: does not apply",
        "1. See [the site](https://example.org/more).",
    ]


def test_the_file_looks_as_a_person_would_write_it(repo):
    page = "|F|A|B|\n|-|-|-|\n|X|✅¹|❌²|\n|y|✅|✅ (%s)|\n\n1. One.\n2. Two.\n" % ("very " * 16)
    run_import(repo, page)
    assert repo.read("docs/m.yaml").split("\n") == [
        "heading: F",
        "notes:",
        "  note-1: One.",
        "  note-2: Two.",
        "columns:",
        "  a: A",
        "  b: B",
        "rows:",
        "  x:",
        "    label: X",
        "    cells:",
        "      a: {status: yes, note: note-1}",
        "      b: {status: no, note: note-2}",
        "  y:",
        "    cells:",
        "      a: yes",
        "      b:",
        "        status: yes",
        "        note:" + " very" * 16,
        "",
    ]


def test_what_has_no_place_is_named(repo):
    out = run_import(repo, table('[✅](a.md "since spring")<sup>7</sup>')).out
    assert "README.md:3: could not place: since spring" in out
    assert "README.md:1: the mark 7 has no note" in out


PARTS = [
    "✅",
    "❌",
    "Yes",
    "-",
    "(",
    ")",
    "*",
    "**",
    "`",
    "¹",
    " ",
    ": ",
    ", ",
    "#",
    "w1",
    "w2",
    "w3",
]


def test_random_cells_lose_no_word(repo):
    cell = st.lists(st.sampled_from(PARTS), max_size=5).map("".join)

    @settings(max_examples=60)
    @given(st.lists(st.tuples(cell, cell, cell), min_size=1, max_size=3))
    def check(rows):
        (repo.root / "docs/m.yaml").unlink(missing_ok=True)
        body = "".join(f"| r{a} | {b} | {c} |\n" for a, b, c in rows)
        run = run_import(repo, f"| F | A | B |\n|-|-|-|\n{body}\n1. w4\n".encode())
        assert (run.status, [f for f in repo.findings() if f.rule != "yaml-suspect"]) == (0, [])
        shown = "".join(repo.table())
        assert all(word in shown for word in ("w1", "w2", "w3") if word in body)

    check()
