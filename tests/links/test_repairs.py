"""What `check` proposes for a missing target, and what `--fix` writes."""

import pytest
from repos import URL, faults, site

TEXT = "".join(
    f"Line {number} of a page that is long enough to be traced.\n" for number in range(9)
)


def fixes(repo):
    return {finding["target"]: finding["fix"] for finding in repo.check()}


@pytest.mark.parametrize("how", ["committed", "staged", "on disk"])
def test_a_move_is_traced_however_it_was_made(repo, how):
    repo.write({"README.md": "[t](old/a.md) [t](old/)\n", "old/a.md": TEXT}).commit()
    (repo.root / "old").rename(repo.root / "new")
    repo.write({"new/a.md": TEXT + "One more line.\n"})
    if how != "on disk":
        repo.git("add", "--all") if how == "staged" else repo.commit()
    status = repo.git("status", "--short")
    assert fixes(repo) == {"old/a.md": "new/a.md", "old/": "new/"}
    assert repo.git("status", "--short") == status


def test_a_chain_of_moves_is_followed_past_a_reused_name(repo):
    repo.write({"README.md": "[t](a.md)\n", "a.md": TEXT}).commit()
    for old, new in ("ab", "bc"):
        repo.git("mv", f"{old}.md", f"{new}.md")
        repo.commit()
    repo.write({"b.md": "Something else.\n"}).commit()
    assert fixes(repo) == {"a.md": "c.md"}


def test_the_moved_pages_own_links_are_mended(repo):
    page = "[t](b.md) [t](../x.py) [t](README.md)\n"
    repo.write(
        {"d/a.md": page, "d/b.md": TEXT, "x.py": "", "d/README.md": "1", "e/f/README.md": "2"}
    )
    repo.commit()
    repo.git("mv", "d/a.md", "e/f/a.md")
    repo.git("mv", "d/b.md", "e/b.md")
    assert repo.run("check", "--fix").status == 0
    assert repo.read("e/f/a.md") == "[t](../b.md) [t](../../x.py) [t](../../d/README.md)\n"


def test_identical_files_are_told_apart_by_their_paths(repo):
    repo.write({"README.md": "[t](a/x/f.md) [t](a/y/f.md)\n", "a/x/f.md": "=", "a/y/f.md": "="})
    repo.commit()
    (repo.root / "m").mkdir()
    (repo.root / "n").mkdir()
    repo.git("mv", "a/x", "n/x")
    repo.git("mv", "a/y", "m/y")
    assert fixes(repo) == {"a/x/f.md": "n/x/f.md", "a/y/f.md": "m/y/f.md"}


def test_only_the_links_bytes_change(repo):
    lines = [
        '\ufeff# é [t](./old.md#part "Title") [t](</docs/old.md>)',
        f"[t](old) [t](old.html?x=1) <{URL}/blob/main/docs/old.md>",
        "`old.md` <a href='old.md'>t</a> [t][d]",
        "",
        "[d]: old.md",
    ]
    repo.write(site("a.md", "old.md")).write({"docs/old.md": "# Part\n" + TEXT})
    repo.write({"docs/a.md": "\r\n".join(lines).encode()}).commit()
    repo.git("mv", "docs/old.md", "docs/new.md")
    diff = repo.run("check", "--diff")
    assert (diff.status, repo.read("docs/a.md")) == (1, "\r\n".join(lines))
    assert "-old.md\n+new.md\n" in diff.out

    assert repo.run("check", "--fix").status == 0
    expected = "\r\n".join(lines).replace("old", "new")
    assert repo.read("docs/a.md") == expected
    assert repo.run("check", "--fix").out == "No faults found.\n"


def test_a_guess_is_written_only_on_request(repo):
    text = "[t](guide.md) [t](../docs/my_notes.rst) [t](Docs/Guide.md) [t](docs/giude.md)\n"
    repo.write({"README.md": text, "docs/guide.md": "", "docs/my-notes.md": ""})
    assert fixes(repo) == {
        "guide.md": "docs/guide.md",
        "../docs/my_notes.rst": "docs/my-notes.md",
        "Docs/Guide.md": "docs/guide.md",
        "docs/giude.md": None,
    }
    run = repo.run("check", "--fix")
    assert "did you mean guide.md?" in run.out
    assert repo.read("README.md") == text.replace("Docs/Guide", "docs/guide").replace(
        "../docs/my_notes.rst", "docs/my-notes.md"
    )
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("README.md").startswith("[t](docs/guide.md) ")


def test_a_markdown_link_in_restructuredtext_is_rewritten(repo):
    repo.write(site("a.md", "r.rst")).write({"docs/r.rst": "R\n=\n\nSee [the page](a.md).\n"})
    assert repo.run("check", "--fix").status == 0
    assert repo.read("docs/r.rst") == "R\n=\n\nSee `the page <a.md>`__.\n"


def test_a_redirect_says_where_a_page_went_without_git_history(repo):
    repo.write(site("a.md", "new.md")).write({"docs/redirects.yaml": "old.md: new.md#newmd\n"})
    repo.write({"docs/a.md": "# A\n\n[t](old.md)\n"})
    assert fixes(repo) == {"old.md": "new.md#newmd"}


def test_a_symlink_follows_its_moved_target(repo):
    repo.write({"a.md": TEXT}).symlink("lib/README.md", "../a.md")
    repo.commit()
    repo.git("mv", "a.md", "b.md")
    assert faults(repo.check()) == [("symlink-dangling", "lib/README.md", 1)]
    assert repo.run("check", "--fix").status == 0
    assert repo.read("lib/README.md") == TEXT


def test_anchors_outside_a_site_are_githubs(repo):
    page = "# ⚠️ Hi\n## Dup\n## Dup\n<h2>Raw one</h2>\n\n[t](#\ufe0f-hi) [t](#DUP-1) [t](#raw-one) [t](#hi)\n"
    assert fixes(repo.write({"README.md": page})) == {"#hi": "#\ufe0f-hi"}


def test_pages_of_other_generators_only_warn_and_test_data_is_not_judged(repo):
    dead = "[t](/reference/api/) [t](gone.md)\n"
    files = ("docs/a.md", "tests/data/a.md", ".github/pull_request_template.md", "tests/README.md")
    repo.write({"mkdocs.yml": "", **dict.fromkeys(files, dead)})
    assert [(f["path"], f["target"], f["level"]) for f in repo.check()] == [
        ("docs/a.md", "gone.md", "warning"),
        ("tests/README.md", "/reference/api/", "error"),
        ("tests/README.md", "gone.md", "error"),
    ]


def test_the_usual_forms_of_a_markdown_link_in_restructuredtext(repo):
    page = 'R\n=\n\n[a](a.md "title") [b\nc](a.md) [d](https://example.org/a_(b))\n\n![i](p.png)\n'
    repo.write(site("a.md", "r.rst")).write({"docs/r.rst": page, "docs/p.png": ""})
    assert [finding["fix"] for finding in repo.check("--fix")] == [".. image:: p.png"]
    assert "`a <a.md>`__ `b\nc <a.md>`__ `d <https://example.org/a_(b)>`__\n" in repo.read(
        "docs/r.rst"
    )
