"""A real process, killed or overtaken in the middle of a move."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from repos import site


def mv(repo, old, new):
    """The process notes its id in `.git/pid`."""
    note = "import os; open('.git/pid', 'w').write(str(os.getpid())); import sphinx_dynamo.__main__"
    command = [sys.executable, "-c", note, "mv", old, new]
    return subprocess.run(command, cwd=repo.root, capture_output=True, check=False).returncode


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_after_a_kill_each_command_says_how_to_finish(repo):
    repo.write(site("a.md")).commit()
    hook = repo.root / ".git/hooks/post-index-change"
    hook.write_text("#!/bin/sh\ntest -e docs/b.md && kill -9 $(cat .git/pid)\n")
    hook.chmod(0o755)
    assert mv(repo, "docs/a.md", "docs/b.md") == -9
    hook.unlink()
    assert "write docs/redirects.yaml. Finish it with" in repo.run("check").err
    assert repo.run("check", "--fix").status == 2
    assert repo.run("resume").status == 0
    assert (repo.check("--since", "HEAD"), repo.run("check").err) == ([], "")


def test_moves_at_the_same_time_keep_each_others_edits(repo):
    repo.write(site("a.md", "b.md", "c.md")).commit()
    with ThreadPoolExecutor() as pool:
        statuses = list(pool.map(lambda name: mv(repo, f"docs/{name}.md", "docs/new/"), "abc"))
    assert (statuses, repo.check("--since", "HEAD")) == ([0, 0, 0], [])
