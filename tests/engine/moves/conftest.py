import pytest
from moving import git_mv


@pytest.fixture(params=["mv", "fix"])
def move(request, repo):
    """Commits, moves and mends in either way; no fault may be left."""

    def run(old, new):
        repo.commit()
        if request.param == "mv":
            assert repo.run("mv", old, new).status == 0
        else:
            git_mv(repo, old, new)
        assert repo.check("--since", "HEAD", *(["--fix"] if request.param == "fix" else [])) == []

    return run
