"""Every status and note of a page's table reaches the matrix, or the command says what did not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repos import CONF

REGION = "<!-- sphinx-dynamo: support-matrix x.yaml -->\n\n{}\n\n<!-- /sphinx-dynamo -->"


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
        ("🟡", REGION.format("✅ Yes: fine · 🟡 Planned: soon"), "Partial"),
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


def test_a_generated_table_is_not_imported(repo):
    run = run_import(repo, REGION.format(table("✅").decode()), line=3)
    assert (run.status, "is generated" in run.err) == (2, True)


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


NOTED = "| F | A |\n|---|---|\n| [x](index.md) | ✅¹ |\n| y | ❌[^far] |\n\n> Notes:\n> 1. One.\n> 2. Two.\n"
PAGE = f"# Title\n\n{NOTED}\nAfter.\n\n[^far]: Far.\n"
SITE = {"docs/conf.py": CONF, "docs/index.md": "# Home\n\n```{toctree}\n:glob:\n\n*\n```\n"}


@pytest.mark.parametrize(
    ("page", "before", "after"),
    [
        ("docs/a.md", PAGE, "# Title\n\n```{support-matrix} m.yaml\n```\n\nAfter.\n\n"),
        (
            "docs/a.md",
            "# T\n\n|F|A|\n|-|-|\n|x|✅[^n]|\n\nAlso[^n].\n\n[^n]: Shared.\n",
            "# T\n\n```{support-matrix} m.yaml\n```\n\nAlso[^n].\n\n[^n]: Shared.\n",
        ),
        (
            "docs/a.md",
            "# T\n```{note}\n|F|A|\n|-|-|\n|x|✅|\n```\n",
            "# T\n```{note}\n~~~{support-matrix} m.yaml\n~~~\n```\n",
        ),
        (
            "docs/a.rst",
            "A\n=\n\n.. note::\n\n   ==  ========\n   F   A\n   ==  ========\n   x   yes [1]_\n   ==  ========\n\n   .. [1] One.\n\nAfter.\n",
            "A\n=\n\n.. note::\n\n   .. support-matrix:: m.yaml\n\nAfter.\n",
        ),
    ],
)
def test_replace_with_the_directive(repo, page, before, after):
    line = 3 if page.endswith(".md") else 7
    offer = run_import(repo.write(SITE), before, page=page, line=line)
    assert "again with --replace" in offer.out
    assert run_import(repo, before, "--replace", page=page, line=line).out == f"Wrote {page}\n"
    assert (repo.read(page).rstrip(), repo.check()) == (after.rstrip(), [])


@pytest.mark.parametrize("page", ["README.md", "guide/a.mdx"])
def test_replace_with_a_region(repo, page):
    repo.write({"index.md": "# Index\n", "guide/index.md": "# Guide\n"})
    run = run_import(repo, PAGE.replace("\n", "\r\n").encode(), "--replace", page=page, line=3)
    text = repo.read(page)
    assert (run.status, repo.check()) == (0, [])
    assert "sphinx-dynamo: support-matrix docs/m.yaml" in text
    assert [text.count(part) for part in ("(index.md)", "One.", "Two.", "Far.")] == [1, 1, 1, 1]
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    ("page", "text", "files", "message"),
    [
        ("README.md", table('[✅](a.md "soon")'), {}, "--replace would lose these words"),
        ("README.md", table("✅"), {"docs/m.yaml": "mine"}, "differs from what this table gives"),
        ("README.rst", b"=  ===\nF  A\n=  ===\nx  yes\n=  ===\n", {}, "not a page of a Sphinx"),
    ],
)
def test_replace_refuses_to_lose_anything(repo, page, text, files, message):
    run = run_import(repo.write(files), text, "--replace", page=page)
    assert (run.status, message in run.err, repo.read(page)) == (2, True, text.decode())
    assert (repo.root / "docs/m.yaml").exists() == bool(files)
