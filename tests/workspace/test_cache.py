"""The cache never changes an answer."""

import os
import pickle
import random
import subprocess
import sys
import time

import pytest
from repos import Repo, site

from sphinx_dynamo.engine.checker import Checker
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.workspace import cache_file as storage

FERN = "instances: [{url: x.example.org}]\nnavigation:\n- page: %s\n  path: p.mdx\n"


def cache_file(repo):
    return repo.root / ".git/sphinx-dynamo/check.cache"


def changes(repo, rng):
    def edit_in_place(path, old, new):
        """The same size and the same modification time."""
        file = repo.root / path
        if file.exists():
            times = file.stat()
            file.write_text(file.read_text().replace(*rng.sample([old, new], 2)))
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

    def toggle(path, text):
        file = repo.root / path
        file.unlink() if file.exists() else repo.write({path: text})

    def swap_names(one, other):
        old, new = (one, other) if (repo.root / one).exists() else (other, one)
        (repo.root / old).rename(repo.root / new)

    def switch_branch():
        repo.commit()
        repo.git("checkout", "--quiet", rng.choice(["main", "other"]))

    return [
        lambda: edit_in_place("docs/b.md", "Part", "Trap"),
        lambda: edit_in_place("docs/a.md", "#part", "#trap"),
        lambda: edit_in_place("docs/part.txt", "Inner", "Outer"),
        lambda: edit_in_place("docs/index.md", "a.md", "z.md"),
        lambda: edit_in_place("x.py", "ONE", "TWO"),
        lambda: edit_in_place("fern/docs.yml", "One", "Two"),
        lambda: edit_in_place("fern/p.mdx", "slug: ", "slag: "),
        lambda: edit_in_place(".gitignore", "made", "mode"),
        lambda: edit_in_place("docs/conf.py", '["c.md"]', '["x.md"]'),
        lambda: toggle("docs/new.md", "# New\n"),
        lambda: toggle("docs/made.md", "# Made\n"),
        lambda: toggle("docs/redirects.yaml", "c.md: a.md\n"),
        lambda: toggle("sphinx-dynamo.toml", 'repo_url = "https://github.com/acme/other"\n'),
        lambda: swap_names("docs/c.md", "docs/d.md"),
        lambda: swap_names("lib/one/README.md", "lib/two/README.md"),
        lambda: repo.git("add", "--all"),
        lambda: repo.git("reset", "--quiet"),
        repo.commit,
        switch_branch,
    ]


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_give_the_answers_of_an_uncached_run(repo, seed):
    rng = random.Random(seed)
    links = "[t](b.md#part) [t](b.md#inner) [t](new.md) [t](made.md) [t](c.md) [t](source:x.py#ONE)"
    repo.write(site("a.md", "b.md", "c.md", conf='exclude_patterns = ["x.md"]\n')).write(
        {
            "docs/a.md": f"# A\n\n{links}\n",
            "docs/b.md": "# B\n\n## Part\n\n```{include} part.txt\n```\n",
            "docs/part.txt": "## Inner\n",
            "lib/one/README.md": "Read [the notes](notes.md) before you change this part.\n",
            "lib/one/notes.md": "One\n",
            "lib/two/notes.md": "Two\n",
            "x.py": "ONE = 1\n",
            ".gitignore": "made.md\n",
            "README.md": "https://github.com/acme/other/blob/main/no.md https://x.example.org/one\n",
            "fern/docs.yml": FERN % "One",
            "fern/p.mdx": "---\nslag: two\n---\n[t](/two)\n",
        }
    )
    base = repo.commit()
    repo.git("branch", "other")
    answers = set()
    for change in rng.choices(changes(repo, rng), k=40):
        change()
        cached = repo.run("check", "--since", base)
        assert cached == repo.run("check", "--since", base, "--no-cache")
        answers.add(cached)
    assert len(answers) > 5


def test_an_unchanged_page_is_not_scanned_again(repo, monkeypatch):
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](no.md)\n"}).commit()
    monkeypatch.setattr("sphinx_dynamo.workspace.working_tree._COARSEST_CLOCK_NS", 0)
    first = repo.run("check")
    monkeypatch.setattr("sphinx_dynamo.parsing.documents.scan", None)
    assert repo.run("check") == first
    assert repo.git("status", "--short") == ""

    monkeypatch.setattr(storage, "__version__", "99")
    with pytest.raises(TypeError):  # a new version trusts nothing, and scans
        repo.run("check")


def test_staging_and_committing_keep_the_results(repo, monkeypatch):
    monkeypatch.setattr("sphinx_dynamo.engine.prefetch._FEWEST_FILES", 100)
    readmes = {f"src/{n}.md": "[t](../docs/a.md)\n" for n in range(120)}  # enough for two processes
    repo.write(site("a.md")).commit()
    monkeypatch.setattr("sphinx_dynamo.workspace.working_tree._COARSEST_CLOCK_NS", 0)
    assert repo.write(readmes).check() == []
    monkeypatch.setattr("sphinx_dynamo.links.sources.Resolver", None)
    repo.git("add", "--all")
    assert repo.check() == []
    repo.commit()
    assert repo.check() == []


def test_history_is_read_on_from_the_last_run(repo):
    repo.write({"README.md": "[t](a.md)\n", "a.md": "Some text that git can follow.\n"}).commit()
    for old, new in ("ab", "bc", "cd"):
        repo.git("mv", f"{old}.md", f"{new}.md")
        repo.commit()
        assert [finding["fix"] for finding in repo.check()] == [f"{new}.md"]
    repo.git("reset", "--quiet", "--hard", "HEAD~2")
    assert [finding["fix"] for finding in repo.check()] == ["b.md"]


def test_a_deepened_clone_gains_its_hints(repo, tmp_path):
    repo.write({"README.md": "[t](a.md)\n", "a.md": "Some text that git can follow.\n"}).commit()
    repo.git("mv", "a.md", "moved.md")
    repo.commit()
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    assert [finding["fix"] for finding in clone.check()] == [None]
    clone.git("fetch", "--quiet", "--unshallow")
    assert [finding["fix"] for finding in clone.check()] == ["moved.md"]


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_cannot_compare(repo, tmp_path, left_out):
    repo.write({"fern/docs.yml": FERN % "One", "fern/p.mdx": "---\nslug: two\n---\nOld\n"})
    base = repo.commit()
    repo.write({"fern/p.mdx": "---\nslug: three\n---\nNew\n"}).commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", f"--filter={left_out}", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    (finding,) = clone.check("--since", base)
    assert (finding["rule"], finding["level"]) == ("file-unreadable", "warning")
    clone.git(*finding["message"].partition(": git ")[2].split())
    assert [finding["target"] for finding in clone.check("--since", base)] == ["/two"]


@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b"0\n[]", None])
def test_a_damaged_or_unwritable_cache_does_no_harm(repo, damage):
    first = repo.write({"README.md": "[t](no.md)\n"}).run("check")
    file = cache_file(repo)
    file.write_bytes(file.read_bytes().replace(b"no.md", b"on.md"))
    assert repo.run("check") == first
    if damage is None:
        file.unlink()
        file.mkdir()
    else:
        file.write_bytes(damage)
    assert repo.run("check") == first
    assert os.listdir(file.parent) == [file.name]


def test_concurrent_runs_agree(repo):
    repo.write({f"{n}.md": f"[t]({n + 1}.md)\n" for n in range(50)})
    command = [sys.executable, "-m", "sphinx_dynamo", "check"]
    runs = [
        subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True)
        for _ in range(4)
    ]
    assert {run.communicate()[0] for run in runs} == {repo.run("check").out}


def test_a_second_process_changes_no_answer(repo, monkeypatch):
    monkeypatch.setattr("sphinx_dynamo.engine.prefetch._FEWEST_FILES", 100)
    repo.write(site("a.md")).write(
        {f"src/{n}.md": f"[t]({n + 1}.md) [t](../docs/a.md#no)\n" for n in range(120)}
    )
    command = [sys.executable, "-m", "sphinx_dynamo", "check"]  # a process with one thread
    shared = subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stdout
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    assert repo.run("check").out == repo.run("check", "--no-cache").out == shared
    repo.write({"docs/a.md": "# No\n"})
    assert len(repo.check()) == 1
    assert repo.run("check", "--no-cache") == repo.run("check")


def test_two_edits_within_one_tick_of_a_coarse_clock(repo, monkeypatch):
    real_stat, now = os.stat, time.time_ns()

    def coarse_stat(path, **options):
        status = real_stat(path, **options)
        times = {"st_mtime_ns": now, "st_ctime_ns": now}
        return os.stat_result(status, times) if str(path).endswith("README.md") else status

    monkeypatch.setattr(os, "stat", coarse_stat)
    monkeypatch.setattr("sphinx_dynamo.workspace.working_tree._COARSEST_CLOCK_NS", 10**12)
    assert repo.write({"README.md": "[t](#a)\n# A\n"}).check() == []
    assert len(repo.write({"README.md": "[t](#b)\n# A\n"}).check()) == 1


def test_a_new_file_costs_only_the_pages_that_name_it(repo, monkeypatch):
    repo.write({"a.md": "[t](new.md)\n", "b.md": "[t](a.md)\n"}).commit()
    monkeypatch.setattr("sphinx_dynamo.workspace.working_tree._COARSEST_CLOCK_NS", 0)
    assert len(repo.check()) == 1
    resolved, resolve = [], Resolver.resolve
    monkeypatch.setattr(
        Resolver, "resolve", lambda *call: resolved.append(call[2].file) or resolve(*call)
    )
    assert repo.write({"new.md": "New\n"}).check() == []
    assert set(resolved) == {"a.md"}


def test_unsaved_text_counts_until_it_is_dropped(repo):
    repo.write({"a.md": "[t](b.md#part)\n", "b.md": "# Part\n"}).commit()
    with Checker(str(repo.root)) as checker:
        assert checker.check().findings == []
        checker.set_unsaved("b.md", "# Other\n")
        assert [finding.path for finding in checker.check().findings] == ["a.md"]
        checker.set_unsaved("b.md", None)
        assert checker.check().findings == []
        checker.set_unsaved("b.md", "# Other\n")
        checker.check()
    assert repo.check() == []


def test_the_cache_holds_only_plain_values(repo):
    with Checker(str(repo.root)) as checker, pytest.raises(pickle.UnpicklingError):
        storage.CacheFile(checker.tree, None).unpack(pickle.dumps(print))


def test_an_edit_to_the_root_page_is_seen(repo):
    repo.write(site("a.md")).commit()
    assert repo.check() == []
    repo.write({"docs/index.md": "# Home\n"})
    assert [finding["rule"] for finding in repo.check()] == ["nav-orphan"]
