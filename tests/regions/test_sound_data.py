"""No region is written from data that is broken or not there."""

import pytest
from catalog.samples import CATALOG, HERON, INDEX, WREN

MANIFEST = "deploy/agg/deploy.yaml"


def filled(repo, what):
    marks = f"<!-- sphinx-dynamo: {what} -->\n<!-- /sphinx-dynamo -->\n"
    assert repo.write(CATALOG | {"README.md": marks}).run("generate").status == 0
    repo.commit()
    return repo.read("README.md")


@pytest.mark.parametrize(
    ("what", "file", "content"),
    [
        ("recipe heron", HERON, "title: a: b\n"),
        ("recipe heron", HERON, ""),
        ("recipe heron", MANIFEST, "kind: DynamoGraphDeployment\n\tspec:\n"),
        ("recipe heron", MANIFEST, None),
        ("recipe-catalog", WREN, "title: a: b\n"),
        ("recipe-catalog", WREN, None),
        ("recipe-catalog", INDEX, "recipes: heron\n"),
        ("recipe-matrix rows=model columns=gpu", WREN, "targets: 3\n"),
    ],
)
def test_a_broken_or_deleted_file_leaves_the_region_alone(repo, what, file, content):
    before = filled(repo, what)
    (repo.root / file).unlink() if content is None else repo.write({file: content})
    assert (repo.run("generate").status, repo.run("check", "--fix").status) == (1, 1)
    assert repo.read("README.md") == before


def test_a_manifest_that_the_region_does_not_show_may_be_broken(repo):
    before = filled(repo, "recipe wren")
    repo.write({MANIFEST: "kind: DynamoGraphDeployment\n\tspec:\n"})
    assert (repo.run("generate").status, repo.read("README.md")) == (0, before)


def test_a_sparse_checkout_leaves_the_region_alone(repo):
    before = filled(repo, "recipe heron")
    repo.git("sparse-checkout", "set", INDEX.partition("/")[0])
    run = repo.run("generate")
    assert (run.status, repo.read("README.md")) == (1, before)
    assert "which is not checked out" in run.out
    assert (repo.run("check", "--fix").status, repo.read("README.md")) == (1, before)
