"""Renames in which one page takes the name of another, very like it."""

import os

import pytest
from repos import site

from sphinx_dynamo.workspace.git import Git

STEPS = "".join(f"Step {n} is the same for every size.\n" for n in range(20))
LINK = "[One GPU](docs/small.md)\n"


@pytest.fixture
def repo(repo):
    pages = {f"docs/{n}.md": f"# {n}\n\nFor {n}.\n{STEPS}" for n in ("small", "medium", "large")}
    repo.write(site("small.md", "medium.md", "large.md", **pages, **{"README.md": LINK})).commit()
    repo.git("tag", "base")
    return repo


@pytest.mark.parametrize("state", ["on disk", "staged", "committed", "edited and committed"])
def test_a_chain_gives_no_link_or_redirect_to_the_wrong_page(repo, state):
    for old, new in (("large", "huge"), ("medium", "large"), ("small", "medium")):
        os.rename(repo.root / f"docs/{old}.md", repo.root / f"docs/{new}.md")
        if "edited" in state:
            repo.write({f"docs/{new}.md": repo.read(f"docs/{new}.md") + "One more line.\n"})
    if state != "on disk":
        repo.commit() if "committed" in state else repo.git("add", "--all")
    [finding] = [f for f in repo.check("--fix", "--since", "base") if f["path"] == "README.md"]
    assert (finding["fix"], repo.read("README.md")) == ("docs/medium.md", LINK)
    assert not (repo.root / "docs/redirects.yaml").exists()


def test_a_deleted_page_is_not_taken_for_a_similar_one_that_moved(repo):
    repo.git("rm", "--quiet", "docs/small.md")
    repo.git("mv", "docs/medium.md", "docs/huge.md")
    repo.write({"docs/medium.md": "# New\n"}).commit()
    repo.check("--fix")
    assert repo.read("README.md") == LINK


def test_an_edited_neighbour_casts_no_doubt_on_a_rename(repo):
    repo.git("mv", "docs/small.md", "docs/tiny.md")
    repo.write({"docs/tiny.md": repo.read("docs/tiny.md") + "For medium.\n"})
    repo.write({"docs/medium.md": f"# medium\n\n{STEPS}"}).commit()
    repo.check("--fix")
    assert repo.read("README.md") == LINK.replace("small", "tiny")


def test_mv_mends_a_chain_and_a_swap(repo):
    links = "[s](docs/small.md) [m](docs/medium.md) [l](docs/large.md)\n"
    chain = "docs/medium.md\tdocs/huge.md\ndocs/small.md\tdocs/medium.md\n"
    swap = "docs/medium.md\tdocs/large.md\ndocs/large.md\tdocs/medium.md\n"
    repo.write({"README.md": links, "../chain.tsv": chain, "../swap.tsv": swap})
    assert [repo.run("mv", "--from", f"../{name}.tsv").status for name in ("chain", "swap")] == [
        0,
        0,
    ]
    assert repo.read("README.md") == "[s](docs/large.md) [m](docs/huge.md) [l](docs/medium.md)\n"
    assert repo.read("docs/redirects.yaml") == "small.md: large.md\n"
    assert repo.check("--fix", "--since", "base") == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_older_rename_is_followed_through_a_later_swap(repo, is_committed):
    repo.git("mv", "docs/small.md", "docs/tiny.md")
    repo.commit()
    for old, new in (("tiny", "x"), ("large", "tiny"), ("x", "large")):
        repo.git("mv", f"docs/{old}.md", f"docs/{new}.md")
    if is_committed:
        repo.commit()
    repo.check("--fix", "--since", "base")
    assert repo.read("README.md") == LINK.replace("small", "large")
    assert repo.read("docs/redirects.yaml") == "small.md: large.md\n"


def test_a_commit_gives_the_same_files_once_it_is_listed(repo):
    git = Git(str(repo.root))
    assert {git.file_at("base", "README.md") for _ in range(120)} == {LINK.encode()}
    assert git.file_at("base", "missing.md") is None
    git.close()
