"""Moves in a sparse checkout."""

from repos import site


def test_a_move_is_refused_only_if_an_absent_file_may_name_it(repo):
    repo.write(
        site("usage.md", "setup.md", **{"tools/README.md": "[t](../docs/usage.md)\n"})
    ).commit()
    repo.git("sparse-checkout", "set", "docs")
    for moved in ("docs/usage.md", "tools"):
        run = repo.run("mv", moved, "docs/new/")
        assert (run.status, repo.git("status", "--short")) == (2, "")
        assert "run: git sparse-checkout add tools" in run.err
    assert repo.run("mv", "docs/setup.md", "docs/new/").status == 0
