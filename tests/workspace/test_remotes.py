"""Which address and default branch a clone stands for, and git's less usual states."""

import json

import pytest
from repos import URL, Repo, site

from sphinx_dynamo.model.hosting import Hosting, forge_of, web_address
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.remotes import find_hosting

COMMIT = "a" * 40
AZURE = "https://dev.azure.com/acme/kit/_git/widgets"
FORK = "https://github.com/someone/widgets"


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com:acme/widgets.git", URL),
        ("https://u:p@ss/w@github.com/acme/widgets/", URL),
        ("https://github.com/acme/widgets.git?token=x", URL),
        ("ssh://git@ssh.github.com:443/acme/widgets.git", URL),
        ("git@github.com-work:acme/widgets.git", URL),
        ("ssh://git@altssh.gitlab.com:443/a/b.git", "https://gitlab.com/a/b"),
        ("ssh://git@gitlab.example.org:2222/a/b/c.git", "https://gitlab.example.org/a/b/c"),
        ("git@ssh.dev.azure.com:v3/acme/kit/widgets", AZURE),
        ("https://acme@dev.azure.com/acme/kit/_git/widgets", AZURE),
        ("git@git.example.org-work:a/b.git", None),
        ("ssh://work/acme/widgets.git", None),
        ("work:acme/widgets.git", None),
        ("/srv/git/widgets.bundle", None),
        ("C:/repos/widgets", None),
    ],
)
def test_a_remotes_web_address(remote, address):
    assert web_address(remote) == address


@pytest.mark.parametrize(
    ("address", "rest"),
    [
        (URL, f"/blob/{COMMIT}/x%20y.md?plain=1#L1-L3"),
        ("https://gitlab.com/a/b", f"/-/blob/{COMMIT}/x%20y.md?plain=1#L1-3"),
        ("https://codeberg.org/a/b", f"/src/commit/{COMMIT}/x%20y.md?display=source#L1-L3"),
        ("https://bitbucket.org/a/b", f"/src/{COMMIT}/x%20y.md#lines-1:3"),
        (
            AZURE,
            f"?path=/x%20y.md&version=GC{COMMIT}&line=1&lineEnd=4&lineStartColumn=1&lineEndColumn=1&lineStyle=plain&_a=contents",
        ),
    ],
)
def test_each_host_has_its_own_url_for_lines(address, rest):
    assert Hosting(address, COMMIT, "main").file_url("x y.md", fragment="L1-L3") == address + rest


@pytest.mark.parametrize(
    "address",
    [URL, "https://gitlab.com/a/b", "https://codeberg.org/a/b", "https://bitbucket.org/a/b"],
)
def test_a_url_to_the_default_branch_is_recognised(address):
    hosting = Hosting(address, COMMIT, "main")
    url = hosting.file_url("src", folder=True, ref="main")
    assert hosting.own_prefix(url) == url.removesuffix("src")
    assert hosting.own_prefix(hosting.file_url("src", ref="mainline")) is None


def test_a_host_with_urls_of_another_form_gets_none():
    assert forge_of("https://bitbucket.example.org/scm/a/b") is None


def hosted(repo, **settings):
    """The address, the default branch, and whether there is a commit to compare with."""
    git = Git.find(str(repo.root))
    hosting, head = find_hosting(git, Settings(**settings)), git.remote_head
    git.close()
    return hosting.url, hosting.branch, head is not None


def fetched(repo, *names):
    repo.commit()
    for name in names:
        repo.git("update-ref", f"refs/remotes/{name}", "HEAD")
    return repo


@pytest.mark.parametrize(
    ("branches", "default", "is_there"),
    [
        (["main", "topic"], "main", True),
        (["master", "topic"], "master", True),
        (["develop"], "develop", True),
        (["one", "two"], "main", False),
    ],
)
def test_the_default_branch_where_origin_has_no_head(repo, branches, default, is_there):
    fetched(repo, *(f"origin/{name}" for name in branches))
    assert hosted(repo) == (URL, default, is_there)


def test_the_one_branch_of_a_single_branch_clone_is_not_the_default(repo):
    fetched(repo, "origin/topic").git("remote", "set-branches", "origin", "topic")
    assert hosted(repo) == (URL, "main", False)


def test_github_actions_states_the_default_branch(repo, tmp_path, monkeypatch):
    fetched(repo, "origin/master", "origin/develop")
    (tmp_path / "event").write_text(json.dumps({"repository": {"default_branch": "develop"}}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event"))
    monkeypatch.setenv("GITHUB_WORKSPACE", str(repo.root))
    assert hosted(repo) == (URL, "develop", True)


def test_a_fork_stands_for_its_upstream_unless_the_settings_name_it(repo):
    repo.git("remote", "rename", "origin", "upstream")
    repo.git("remote", "add", "origin", FORK)
    fetched(repo, "upstream/master", "origin/main")
    assert hosted(repo) == (URL, "master", True)
    assert hosted(repo, repo_url=FORK) == (FORK, "main", True)


def test_a_short_form_of_a_remote_is_expanded(repo):
    repo.git("config", "url.git@github.com:.insteadOf", "gh:")
    repo.git("remote", "set-url", "origin", "gh:acme/widgets")
    assert hosted(repo)[0] == URL


def test_the_variables_of_a_hook_do_not_move_the_root(repo, tmp_path, monkeypatch):
    repo.write({"docs/a.md": ""}).commit()
    repo.git("worktree", "add", "--quiet", "-b", "topic", tmp_path / "linked")
    linked, other = Repo(tmp_path / "linked"), Repo(tmp_path / "other").write({"b.md": ""})
    other.commit()
    git_dir = linked.git("rev-parse", "--absolute-git-dir")
    monkeypatch.setenv("GIT_DIR", git_dir)
    monkeypatch.setenv("GIT_INDEX_FILE", f"{git_dir}/index")
    for folder, files in ((linked.root / "docs", "docs/a.md"), (other.root, "b.md")):
        git = Git.find(str(folder))
        assert git.ask("ls-files") == files
        git.close()


def test_a_repository_that_git_refuses_fails_check_and_the_build(repo, monkeypatch):
    repo.write(site()).commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    check, build = repo.run("check"), repo.build()
    assert (check.status, "safe.directory" in check.err) == (2, True)
    assert (build.status, "safe.directory" in build.log) == (1, True)


def test_a_machine_without_git_is_told_what_goes_unchecked(repo, monkeypatch):
    repo.write(site()).commit()
    monkeypatch.setenv("PATH", "")
    check = repo.run("check")
    assert (check.status, "warning[file-unreadable] git cannot" in check.err) == (0, True)
