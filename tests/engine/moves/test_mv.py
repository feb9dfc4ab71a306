"""`mv` from start to end: what it mends, what it refuses, and that it is all or nothing."""

import os
import subprocess

import pytest
from moving import snapshot
from repos import URL, faults, site

from sphinx_dynamo.workspace import steps


@pytest.fixture
def docs(repo):
    conf = 'html_baseurl = "https://example.org/"\nhtml_logo = "guide/logo.svg"\n'
    repo.write(site("guide/a.md", "r.rst", conf=conf)).write(
        {
            "docs/guide/a.md": "# A\n\n![t](logo.svg) [t](../r.rst#r) [t](#a) [t](../../src/x.py#L1)\n",
            "docs/guide/logo.svg": "<svg/>",
            "docs/guide/part.txt": "Included.\n",
            "docs/r.rst": """
                R
                =

                :doc:`A <guide/a>` `t <guide/a.html#a>`_ `s <source:src/x.py#X>`_

                .. include:: guide/part.txt
                .. literalinclude:: ../src/x.py
                .. image:: /guide/logo.*
                """,
            "README.md": f"[t](docs/guide/) {URL}/tree/main/src https://example.org/guide/a.html#a\n",
            "src/x.py": "X = 1\n",
        }
    )
    repo.symlink("src/README.md", "../docs/guide/a.md")
    repo.commit()
    assert repo.check() == []
    return repo


def test_everything_that_names_a_moved_folder_is_mended(docs):
    assert docs.run("mv", "guide", "how/to", cwd="docs").status == 0
    assert docs.run("mv", "src", "lib").status == 0
    assert docs.read("docs/how/to/a.md").endswith(
        "![t](logo.svg) [t](../../r.rst#r) [t](#a) [t](../../../lib/x.py#L1)\n"
    )
    assert docs.read("docs/r.rst").splitlines()[3:] == [
        ":doc:`A <how/to/a>` `t <how/to/a.html#a>`_ `s <source:lib/x.py#X>`_",
        "",
        ".. include:: how/to/part.txt",
        ".. literalinclude:: ../lib/x.py",
        ".. image:: /how/to/logo.*",
    ]
    assert docs.read("README.md") == (
        f"[t](docs/how/to/) {URL}/tree/main/lib https://example.org/how/to/a.html#a\n"
    )
    assert os.readlink(docs.root / "lib/README.md") == "../docs/how/to/a.md"
    assert docs.read("docs/redirects.yaml") == "guide/a.md: how/to/a.md\n"
    assert "docs/guide/logo.svg -> docs/how/to/logo.svg" in docs.git("status", "--short")
    assert docs.build("-W").status == 0


def test_older_redirects_are_repointed_and_dropped_when_the_page_returns(docs):
    docs.write({"docs/redirects.yaml": b"# kept\r\nolder.md: 'guide/a.md#a'  # too"})
    docs.run("mv", "docs/guide/a.md", "docs/b.md")
    assert (
        docs.read("docs/redirects.yaml")
        == "# kept\r\nolder.md: 'b.md#a'  # too\r\nguide/a.md: b.md\r\n"
    )
    docs.run("mv", "docs/b.md", "docs/guide/a.md")
    assert (
        docs.read("docs/redirects.yaml")
        == "# kept\r\nolder.md: 'guide/a.md#a'  # too\r\nb.md: guide/a.md\r\n"
    )
    assert docs.check() == []


def test_a_dry_run_prints_a_patch_and_changes_nothing(docs):
    before = snapshot(docs)
    patch = docs.run("mv", "--dry-run", "docs/guide/a.md", "docs/b.md").out
    assert snapshot(docs) == before
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=docs.root, check=True)
    assert docs.check() == []


def test_a_change_of_letter_case_and_a_swap(repo):
    repo.write(
        {"README.md": "[t](API/a.md) [t](x.md)\n", "API/a.md": "a", "x.md": "x", "y.md": "y"}
    )
    repo.commit()
    moves = "\ufeffold\tnew\r\nAPI\tapi\r\n\r\n# a swap\r\nx.md\t y.md\r\n./y.md\tx.md\t\r\n"
    (repo.root.parent / "moves.tsv").write_bytes(moves.encode())
    assert repo.run("mv", "--from", "../moves.tsv").status == 0
    assert (repo.read("README.md"), repo.read("y.md")) == ("[t](api/a.md) [t](y.md)\n", "x")
    assert sorted(os.listdir(repo.root)) == [".git", "README.md", "api", "x.md", "y.md"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["docs/r.rst", "README.md"], "README.md exists"),
        (["docs/r.rst", "readme.md"], "README.md exists"),
        (["nope.md", "x.md"], "does not exist"),
        (["docs", "docs/inner"], "into itself"),
        (["README.md", "../README.md"], "inside the repository"),
        (["README.md", ".git/README.md"], "inside the repository"),
        (["README.md", "src/x.py/README.md"], "is a file"),
        (["README.md", "src/README.md", "new/"], "would both become"),
        (["docs/guide", "docs/guide/a.md", "new/"], "moved twice"),
        (["README.md"], "give SRC"),
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(docs, arguments, reason):
    before = snapshot(docs)
    run = docs.run("mv", *arguments)
    assert (run.status, snapshot(docs)) == (2, before)
    assert reason in run.err


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError("disk full"), 2), (KeyboardInterrupt(), 130)]
)
@pytest.mark.parametrize("step", [steps.Rename, steps.Write, steps.Retarget])
def test_a_failure_half_way_leaves_the_tree_as_it_was(docs, monkeypatch, failure, status, step):
    before, real = snapshot(docs), step.run

    def fail_after(*arguments):
        monkeypatch.undo()
        real(*arguments)
        raise failure

    monkeypatch.setattr(step, "run", fail_after)
    assert docs.run("mv", "docs/guide", "docs/how/to").status == status
    assert snapshot(docs) == before


def test_a_page_that_leaves_the_site_is_redirected_to_the_repository(docs):
    docs.write(
        {"docs/o.md": "---\norphan: true\n---\n# O\n", "docs/guide/part.txt": "`t2 <o.html>`_\n"}
    )
    assert docs.run("mv", "docs/o.md", "src/").status == 0
    assert docs.read("docs/redirects.yaml") == f"o.md: {URL}/blob/main/src/o.md\n"
    assert docs.read("docs/guide/part.txt") == "`t2 <../src/o.md>`_\n"


def test_a_whole_site_moves(docs):
    assert docs.run("mv", "docs", "manual/source").status == 0
    assert faults(docs.check()) == []
    assert ".. image:: /guide/logo.*" in docs.read("manual/source/r.rst")


def test_a_whole_site(repo):
    repo.write(site("a.md")).commit()
    assert repo.run("mv", "docs", "site").status == 0
    assert repo.check("--since", "HEAD") == []
