"""Toctrees with `:glob:` in a move."""

import pytest
from moving import TEXT
from repos import faults, site


def test_a_glob_follows_its_folder_and_a_page_that_leaves_it_is_told(repo):
    repo.write(site()).write({"docs/index.md": "# Home\n\n```{toctree}\n:glob:\ng/*\n```\n"})
    repo.write({"docs/g/a.md": "# A\n", "docs/g/b.md": "# B\n"}).commit()
    assert repo.run("mv", "docs/g", "docs/h").status == 0
    assert "\nh/*\n" in repo.read("docs/index.md")
    run = repo.run("mv", "docs/h/a.md", "docs/a.md")
    assert run.status == 1
    assert "docs/a.md:1:1: error[nav-orphan]" in run.out


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_glob_is_never_widened(repo, by_hand):
    index = "# Home\n\n```{toctree}\n:glob:\nguide/*\n```\n"
    draft = "---\norphan: true\n---\n# Draft\n"
    repo.write(site()).write(
        {"docs/index.md": index, "docs/guide/a.md": TEXT, "docs/draft.md": draft}
    )
    repo.commit()
    (repo.git if by_hand else repo.run)("mv", "docs/guide/a.md", "docs/a.md")
    left = [("nav-orphan", "docs/a.md", 1), ("nav-missing", "docs/index.md", 5)]
    assert faults(repo.check("--fix")) == left
    assert repo.read("docs/index.md") == index
