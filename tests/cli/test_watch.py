"""`check --watch`, and what it shares with the server."""

import signal
import subprocess
import sys

import pytest
from repos import site

from sphinx_dynamo.engine.checker import Checker


def test_watch_reports_each_new_result_and_outlives_a_bad_setting(repo):
    repo.write({"README.md": "[t](new/page.md)\n"}).commit()
    command = [sys.executable, "-m", "sphinx_dynamo", "check", "--watch"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) as watch:

        def prints(words):
            return any(words in line for line in watch.stdout)

        assert prints("README.md:1:5: error[link-missing]")
        repo.write({"sphinx-dynamo.toml": "exclude = [\n"})
        assert prints("error[setting-invalid]")
        repo.write({"new/page.md": "Text\n", "sphinx-dynamo.toml": ""})
        assert prints("No faults found.")
        watch.send_signal(signal.SIGINT)
        assert watch.wait() == 0


@pytest.mark.parametrize("command", ["server", "check --watch"])
def test_without_the_extra_the_command_names_it(repo, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    status, _, message = repo.run(*command.split())
    assert status == 2 and "pip install 'sphinx-dynamo[editor]'" in message


def test_the_cache_stays_small_and_right_over_many_keystrokes(repo, monkeypatch):
    monkeypatch.setattr("sphinx_dynamo.workspace.cache._SECONDS_BETWEEN_FORGETTING", 0)
    repo.write(site("a.md", "b.md")).commit()
    sizes = []
    with Checker(str(repo.root)) as checker:
        for number in range(100):
            checker.set_unsaved("docs/a.md", f"# A\n\n[t](page-{number}.md) [t](b.md#h{number})\n")
            checker.set_unsaved("docs/b.md", f"# H{number}\n")
            checker.forget_unused()
            assert [finding.target for finding in checker.check().findings] == [f"page-{number}.md"]
            sizes.append(len(checker.tree.cache.numbers))
    assert sizes[-1] == sizes[10]
    assert repo.check() == []
