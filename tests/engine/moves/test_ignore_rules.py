"""A move never makes git list a file that it ignored."""

import pytest

FILES = {"app/old/a.md": "A\n", "app/old/conf/.env": "TOKEN=1\n"}


@pytest.mark.parametrize(
    ("file", "rules", "new", "mended"),
    [
        (".gitignore", "app/old/conf/.env\n", "new", "new/conf/.env\n"),
        (".gitignore", "# app/old\n/app/old/conf/\n", "a[1]", "# app/old\n/a\\[1]/conf/\n"),
        (".gitignore", "app/old/*\r\n!app/old/a.md\r\n", "x/y", "x/y/*\r\n!x/y/a.md\r\n"),
        ("app/.gitignore", "old/**/.env\n", "app/new", "/new/**/.env\n"),
        (".gitignore", ".env\nold.md\n", "new", ".env\nold.md\n"),
    ],
)
def test_rules_follow_the_folder(repo, file, rules, new, mended):
    repo.write(FILES | {file: rules.encode()}).commit()
    assert repo.run("mv", "app/old", new).status == 0
    assert (repo.read(file), repo.read(f"{new}/conf/.env")) == (mended, "TOKEN=1\n")
    assert repo.git("ls-files", "--others", "--exclude-standard") == ""


@pytest.mark.parametrize("rules", ["conf/.env\n", "*\n!a.md\n"], ids=["tracked", "ignored"])
def test_rules_inside_the_folder_move_with_it(repo, rules):
    repo.write(FILES | {"app/old/.gitignore": rules}).commit()
    assert (repo.run("mv", "app/old", "new").status, repo.read("new/.gitignore")) == (0, rules)


@pytest.mark.parametrize(
    ("file", "rule"),
    [
        ("app/.gitignore", ".env"),
        (".gitignore", "*/old/conf"),
        (".git/info/exclude", "app/old/conf"),
    ],
)
def test_a_move_that_would_expose_a_file_is_refused(repo, file, rule):
    repo.write(FILES | {file: rule}).commit()
    run = repo.run("mv", "app/old", "new")
    assert (run.status, repo.git("status", "--short")) == (2, "")
    assert "git ignores app/old/conf/.env, but would not ignore new/conf/.env" in run.err
