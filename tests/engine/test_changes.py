"""`diff` and `check --new-only`, which set the working tree against the base commit."""

import json

import pytest
from catalog.samples import CATALOG, HERON, edit
from repos import Repo, faults, prose, site

SETUP = f"# Setup\n\n[old](nowhere.md)\n\n## Install\n\n{prose('install')}## Tuning\n\n{prose('tuning')}"
MATRIX = "columns: {fast: Fast}\nrows:\n  wren: {label: Wren, cells: {fast: no}}\n"


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("changes")).write(CATALOG)
    repo.write(site("setup.md", "faq.md", "old.md")).write({"docs/setup.md": SETUP})
    repo.write({"docs/faq.md": "# FAQ\n\n```{support-matrix} m.yaml\n```\n", "docs/m.yaml": MATRIX})
    repo.write({"README.md": "[x](x.md)\n\n[run](run.sh)\n", "run.sh": "true\n"}).publish()
    repo.run("mv", "docs/setup.md", "docs/install.md")
    repo.remove("run.sh", "docs/old.md").write({"x.md": "Mended.\n", "docs/@a`b.md": "# New\n"})
    edit(repo, "docs/index.md", "old.md", "@a`b.md")
    edit(repo, "docs/install.md", "# Setup\n", "# Setup\n\nA line more.\n")
    edit(repo, "docs/install.md", "## Tuning", "## Speed")
    edit(repo, "docs/install.md", "## Install", "## Get it")
    edit(repo, "docs/redirects.yaml", "\n", "\nsetup.md#install: install.md#get-it\n")
    edit(repo, "docs/m.yaml", "no", "yes")
    edit(repo, HERON, "summary: 540", "summary: 560")
    return repo


def test_new_only_shows_what_the_change_broke_in_any_file(changed):
    assert faults(changed.check("--new-only")) == [
        ("link-missing", "README.md", 3),
        ("anchor-moved", "docs/install.md", 21),
        ("redirect-missing", "docs/old.md", 1),
    ]
    assert "1 older fault left out." in changed.run("check", "--new-only").out


def test_diff_lists_each_change(changed):
    report = json.loads(changed.run("diff", "--format", "json").out)

    def rows(topic):
        return [(row["kind"], row["subject"], row["after"]) for row in report[topic]]

    assert rows("pages") == [
        ("removed", "docs/old.md", ""),
        ("added", "docs/@a`b.md", ""),
        ("moved", "docs/setup.md", "docs/install.md"),
    ]
    assert rows("urls") == [
        ("lost", "/old.html", ""),
        ("redirected", "/setup.html", "/install.html"),
    ]
    assert rows("headings") == [
        ("lost", "/setup.html#tuning", ""),
        ("redirected", "/setup.html#install", "/install.html#get-it"),
    ]
    assert [row[0] for row in rows("findings")] == ["new error"] * 2 + ["new warning", "mended"]
    assert rows("cells") == [("changed", "docs/m.yaml: Wren / Fast", "yes")]
    assert [(kind, after[:3]) for kind, _, after in rows("recipes")] == [("changed", "560")]


def test_the_report_fits_a_screen_and_keeps_names_as_text(changed):
    run = changed.run("diff")
    assert run.status == 0 and len(run.out.splitlines()) < 45
    assert "  moved    docs/setup.md → docs/install.md\n" in run.out
    assert "- added: `` docs/@a`b.md ``\n" in changed.run("diff", "--format", "markdown").out


def test_with_no_change_or_no_base(repo):
    repo.write(site()).write(
        {"README.md": "[x](x.md) [y](build/y.md)\n", ".gitignore": "build\n"}
    ).commit()
    for command in (["diff"], ["check", "--new-only"]):
        run = repo.run(*command)
        assert run.status == 2 and "nothing to compare with" in run.err
    repo.publish().write({"other.txt": "", "build/y.md": ""})
    assert repo.check("--new-only") == [] and repo.run("diff").out.startswith("No page, URL")
    assert faults(repo.write({"README.md": "[x](x.md)\n\n[x](x.md)\n"}).check("--new-only")) == [
        ("link-missing", "README.md", 3)
    ]
