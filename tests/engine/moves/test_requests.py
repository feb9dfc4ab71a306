"""Move lists."""

import pytest


@pytest.fixture
def repo(repo):
    return repo.write({"source/a.md": "A\n", "old/b.md": "B\n"})


def move(repo, listing):
    return repo.write({"../moves.tsv": listing.encode()}).run("mv", "--from", "../moves.tsv")


@pytest.mark.parametrize(
    "header",
    [
        "Old page\tNew page",
        "Von\tNach\tGrund",
        "source\tdestination",
        "Moves",
        "Was (file/URL)\tIs",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\r\n"])
def test_a_first_row_that_is_no_move_is_a_header(repo, header, line_end):
    run = move(repo, f"{header}{line_end}source/a.md\tc.md{line_end}")
    assert (run.status, repo.read("c.md")) == (0, "A\n")
    assert "moves.tsv:1: took" in run.err


@pytest.mark.parametrize("row", ["odl/b.md\tb.md", "b.md\tnew", "odl\tnew/"])
def test_a_mistyped_first_row_is_no_header(repo, row):
    run = move(repo, f"{row}\nsource/a.md\tc.md\n")
    assert (run.status, repo.read("source/a.md")) == (2, "A\n")
    assert "moves.tsv:1:" in run.err and "does not exist" in run.err


@pytest.mark.parametrize("row", ["old\tnew", "old\tnew/", "old/\tnew/", "old/b.md\tnew/"])
def test_rows_mean_what_they_do_on_the_command_line(repo, row):
    assert move(repo, f"{row}\nsource/a.md\tc.md\n").status == 0
    assert repo.read("new/b.md") == "B\n"
