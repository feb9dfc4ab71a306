"""The cache never changes an answer."""

import os
import random
import subprocess
import sys

import pytest
from repos import site

from sphinx_dynamo import project

FERN = "instances: [{url: x.example.org}]\nnavigation:\n- page: %s\n  path: p.mdx\n"


def cache_file(repo):
    return repo.root / ".git/sphinx-dynamo/check.json"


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
    for change in rng.choices(changes(repo, rng), k=30):
        change()
        cached = repo.run("check", "--since", base)
        assert cached == repo.run("check", "--since", base, "--no-cache")
        answers.add(cached)
    assert len(answers) > 5


def test_an_unchanged_page_is_not_scanned_again(repo, monkeypatch):
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](no.md)\n"}).commit()
    monkeypatch.setattr("sphinx_dynamo.repository.working_tree._COARSEST_CLOCK_NS", 0)
    first = repo.run("check")
    monkeypatch.setattr("sphinx_dynamo.markup.library.scan", None)
    assert repo.run("check") == first
    assert repo.git("status", "--short") == ""

    monkeypatch.setattr(project, "__version__", "99")
    with pytest.raises(TypeError):  # a new version trusts nothing, and scans
        repo.run("check")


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
    repo.write(site("a.md")).write(
        {f"src/{n}.md": f"[t]({n + 1}.md) [t](../docs/a.md#no)\n" for n in range(120)}
    )
    shared = repo.run("check")
    assert repo.run("check") == repo.run("check", "--no-cache") == shared
    repo.write({"docs/a.md": "# No\n"})
    assert len(repo.check()) == 1
    monkeypatch.delattr(os, "fork")
    assert repo.run("check", "--no-cache") == repo.run("check")
