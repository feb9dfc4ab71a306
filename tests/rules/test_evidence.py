"""What tags, long histories and shallow clones prove, and what a build proves that they cannot."""

from repos import site

OWN_CODE = {"docs/collect.py": "print()\n"}
ENTRY = "# A\n\n```{toctree}\ncats\n```\n"
STABLE = "https://widgets.readthedocs.io/en/stable"


def levels(findings):
    return [(finding["level"], finding["rule"], finding["path"]) for finding in findings]


def test_a_build_proves_the_published_faults_of_which_check_only_warns(repo):
    repo.write(site("a.md") | OWN_CODE | {"docs/a.md": ENTRY, "docs/old.md": "# Old\n"}).publish()
    assert levels(repo.check()) == [
        ("warning", "nav-missing", "docs/a.md"),
        ("warning", "nav-orphan", "docs/old.md"),
    ]
    build = repo.build()
    errors = [line for line in build.log.splitlines() if "ERROR" in line]
    assert build.status == 1
    assert ["nav-missing" in errors[0], "nav-orphan" in errors[1]] == [True, True]


def test_a_committed_entry_is_an_error_until_it_is_published(repo):
    repo.write(site("a.md") | OWN_CODE).publish()
    repo.write({"docs/a.md": ENTRY}).commit()
    assert levels(repo.check()) == [("error", "nav-missing", "docs/a.md")]
    assert levels(repo.publish().check()) == [("warning", "nav-missing", "docs/a.md")]


def test_a_shallow_clone_of_a_change_takes_nothing_for_published(repo):
    repo.write(site("a.md") | OWN_CODE).commit()
    commit = repo.write({"docs/a.md": ENTRY}).commit()
    (repo.root / ".git/shallow").write_text(commit + "\n")
    assert levels(repo.check()) == [("error", "nav-missing", "docs/a.md")]


def test_a_label_that_went_long_ago_only_warns_where_a_build_may_make_it(repo):
    conf = 'extensions = ["sphinx_dynamo", "sphinx.ext.intersphinx"]\n'
    repo.write(site("a.md") | {"docs/conf.py": conf, "docs/a.md": "(size)=\n# A\n"}).commit()
    repo.write(OWN_CODE | {"docs/a.md": "# A\n\n{ref}`size`\n"}).commit()
    assert levels(repo.check()) == [("error", "link-missing", "docs/a.md")]
    for _ in range(64):
        repo.commit()
    assert levels(repo.check()) == [("warning", "link-missing", "docs/a.md")]
    assert levels(repo.remove(*OWN_CODE).check()) == [("error", "link-missing", "docs/a.md")]


def test_a_link_to_the_release_is_dead_once_the_newest_tag_lacks_its_target(repo):
    readme = f"{STABLE}/b.html\n{STABLE}/a.html#old-part\n{STABLE}/a.html#never\n"
    repo.write(site("a.md", "b.md") | {"docs/a.md": "# A\n\n## Old part\n", "README.md": readme})
    repo.commit()
    repo.git("tag", "v1")
    repo.remove("docs/b.md").write(site("a.md")).publish()
    assert [finding["line"] for finding in repo.check()] == [3]
    repo.git("tag", "--force", "v1")
    assert [finding["line"] for finding in repo.check()] == [1, 2, 3]
    assert {finding["level"] for finding in repo.check()} == {"warning"}


def test_a_baseline_from_check_excuses_each_page_of_a_merged_warning_in_a_build(repo):
    lost = {f"docs/old/{name}.md": f"# {name}\n" for name in "bcd"}
    repo.write(site("a.md") | OWN_CODE | lost).publish()
    assert levels(repo.check()) == [("warning", "nav-orphan", "docs/old/b.md")]
    repo.run("check", "--update-baseline")
    assert repo.check() == []
    assert repo.build("-W").status == 0
    repo.write({"docs/old/e.md": "# e\n"}).publish()
    assert levels(repo.check()) == [("warning", "nav-orphan", "docs/old/e.md")]


def test_new_only_shows_a_merged_warning_that_has_a_new_place(repo):
    links = "# A\n\n[t](api/x.md) [t](api/y.md) [t](api/z.md)"
    repo.write(site("a.md") | {"docs/a.md": links + "\n"}).publish()
    assert repo.write({"README.md": "More\n"}).check("--new-only") == []
    repo.write({"docs/a.md": links + " [t](api/new.md)\n"})
    assert levels(repo.check("--new-only")) == [("warning", "link-missing", "docs/a.md")]


def test_levels_make_the_published_faults_errors_again(repo):
    stated = {"sphinx-dynamo.toml": 'levels = {nav-orphan = "error", nav-missing = "error"}\n'}
    faulty = {"docs/a.md": ENTRY, "docs/old.md": "# Old\n"}
    repo.write(site("a.md") | OWN_CODE | faulty | stated).publish()
    assert levels(repo.check()) == [
        ("error", "nav-missing", "docs/a.md"),
        ("error", "nav-orphan", "docs/old.md"),
    ]
