"""Recipe pages on Fern, and links to the repository's host that are the same in every clone."""

import pytest
from catalog.samples import CATALOG, HERON, edit
from fern.sites import CONFIG
from repos import URL

PAGE = "fern/recipes/heron.mdx"


def marks(what):
    return f"{{/* sphinx-dynamo: {what} */}}\n{{/* /sphinx-dynamo */}}\n"


@pytest.fixture
def repo(repo):
    navigation = "navigation:\n- page: A\n  path: a.mdx\n"
    fern = {"fern/fern.config.json": CONFIG, "fern/docs.yml": navigation}
    return repo.write(CATALOG | fern | {"fern/a.mdx": marks("recipe-catalog")})


@pytest.mark.parametrize(("options", "is_home"), [("", True), ("sections=deploy", False)])
def test_a_page_that_shows_a_recipe_is_its_page(repo, options, is_home):
    assert repo.write({"fern/a.mdx": marks(f"recipe heron {options}")}).run("generate").status == 0
    assert ("page: a.mdx" in repo.read(HERON), (repo.root / PAGE).exists()) == (
        is_home,
        not is_home,
    )
    assert repo.run("generate", "--check").status == 0


def test_a_fork_keeps_the_address_unless_the_setting_gives_another(repo):
    repo.run("generate")
    repo.git("remote", "set-url", "origin", "https://github.com/contributor/widgets.git")
    assert repo.run("generate", "--check").status == 0
    edit(repo, HERON, "H200", "GB200")
    repo.run("generate")
    assert URL in repo.read(PAGE) and "contributor" not in repo.read(PAGE)
    repo.write({"sphinx-dynamo.toml": 'repo_url = "https://github.com/new/widgets"\n'}).run(
        "generate"
    )
    assert URL not in repo.read(PAGE) and "github.com/new/widgets" in repo.read(PAGE)


def test_a_clone_without_a_remote_drops_no_link(repo):
    repo.run("generate")
    before = repo.read(PAGE)
    repo.git("remote", "remove", "origin")
    assert "generated-stale" not in repo.run("check").out
    for run in (repo.run("generate"), repo.run("check", "--fix")):
        assert (run.status, repo.read(PAGE)) == (1, before)
        assert "repo_url" in run.out + run.err
