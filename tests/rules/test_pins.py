"""Versions that a pin keeps equal to their source."""

import pytest
from catalog.samples import AGG, CATALOG, HERON
from repos import faults, places, site

from sphinx_dynamo.model.pins import occurrences

PIN = '[[pins]]\nname = "tool"\nfrom = "pyproject.toml"\nkey = "project.version"\nin = ["acme-tool*=={}"]\n'


def project(version):
    return {"pyproject.toml": f'[project]\nname = "acme-tool"\nversion = "{version}"\n'}


@pytest.mark.parametrize(("pattern", "text", "found"), [
    ("acme/*:{}", "acme/web:1.2.0 `acme/a/b:1.3.0rc2`, (acme/c:1.3.0.post1).", ["1.2.0", "1.3.0rc2", "1.3.0.post1"]),
    ("acme/*:{}", "acme/web:1.2.0-preview.1 acme/web:1.2.x acme/web:1.2.0@sha256:0 acme/web:1.2.0+cu13", []),
    ("acme/*:{}", "acme/web:latest not-acme/web:1.2.0 [acme/web](http://host:8080) acme/ x:1.2.0", []),
    ("acme/*:{}-cuda*", "acme/web:1.2.0-cuda13 acme/web:1.2.0", ["1.2.0"]),
    ("tool*=={}", "'tool[gpu]==1.2.0' tool==1.2.* mytool==1.2.0 **tool==1.1**", ["1.2.0", "1.1"]),
    ("TAG={}", "MY_TAG=1.2.0 ${A:-TAG=1.2.1}", ["1.2.1"]),
    ("tool-{}", "tool-1.2.0.tar.gz", []),
    ("v{}/tool-{}.tar.gz", "v1.2.0/tool-1.2.1.tar.gz", ["1.2.0", "1.2.1"]),
    ("--version {}", "helm --version 1.2.0", ["1.2.0"]),
])  # fmt: skip
def test_patterns(pattern, text, found):
    matches = list(occurrences(pattern, text, "2.0.0"))
    assert [match.version for match in matches] == found
    assert all(text.startswith(match.version, match.offset) for match in matches)


def test_a_bump_changes_only_the_versions_in_check_and_fails_a_build(repo):
    page = "\ufeff# Run é\r\n\r\né `acme-tool[gpu]=={0}`\r\n\r\n<!-- sphinx-dynamo: ignore pin-stale -->\r\n`acme-tool==0.9`\r\n"
    old = "acme-tool==1.2.0\n"
    others = {
        "CHANGELOG.md": old,
        "blog/post.md": old,
        "run.sh": old,
        "README.md": f"## Changelog\n\n{old}",
    }
    settings = {"sphinx-dynamo.toml": PIN + 'except = ["blog/**"]\n'}
    repo.write(site("run.md") | project("1.10.0") | others | settings)
    repo.write({"docs/run.md": page.format("1.2.0").encode()})
    findings = repo.check()
    assert places(findings) == [("pin-stale", "docs/run.md", 3, 20)]
    assert (
        findings[0]["message"]
        == "acme-tool[gpu]==1.2.0 differs from the pin tool, which is 1.10.0 in pyproject.toml"
    )
    build = repo.build()
    assert (build.status, build.findings) == (1, places(findings))
    assert repo.check("--fix") == []
    assert repo.read("docs/run.md") == page.format("1.10.0")
    assert {name: repo.read(name) for name in others} == others


def test_files_reach_scripts_and_the_cache_follows_them(repo):
    settings = {"sphinx-dynamo.toml": PIN + 'files = ["**"]\n', "a.bin": b"\0\xffacme-tool==1.0"}
    repo.write(
        project("1.3.0") | settings | {"a.sh": "acme-tool==1.3.0\n", "b.sh": "true\n"}
    ).commit()
    assert repo.check() == []
    repo.write({"b.sh": "acme-tool==1.2.0\n", "new.sh": "acme-tool==1.2.0\n"})
    assert faults(repo.check()) == [("pin-stale", "b.sh", 1), ("pin-stale", "new.sh", 1)]
    repo.run("check", "--update-baseline")
    assert repo.check() == []


def test_a_pattern_that_matches_nothing_warns(repo):
    repo.write(project("1.3.0") | {"sphinx-dynamo.toml": PIN, "README.md": "acme-tool 1.3.0\n"})
    assert [(f["level"], f["path"], f["line"]) for f in repo.check()] == [
        ("warning", "sphinx-dynamo.toml", 5)
    ]


@pytest.mark.parametrize(("change", "message"), [
    (("from = ", "fromm = "), "has the unknown key fromm; did you mean from?"),
    (("=={}", "=="), "needs a name and {}"),
    (('from = "pyproject.toml"', 'value = "1.0"'), "needs either a value, or from"),
    (("project.version", "project.versoin"), "did you mean"),
    (("project.version", "project.name"), "acme-tool, which is not a version"),
])  # fmt: skip
def test_a_bad_pin_says_why_and_changes_nothing(repo, change, message):
    repo.write(
        project("1.3.0")
        | {"sphinx-dynamo.toml": PIN.replace(*change), "README.md": "acme-tool==1.0\n"}
    )
    run = repo.run("check", "--fix")
    assert message in run.out + run.err and "sphinx-dynamo.toml:" in run.out + run.err
    assert repo.read("README.md") == "acme-tool==1.0\n"


def test_new_pin_proposes_the_patterns_of_the_current_and_earlier_values(repo):
    page = "ghcr.io/acme/web:{0} ghcr.io/acme/db:{1} acme-tool[gpu]=={0}\nother==1.2.0 ghcr.io/acme/web:1.2.0-rc.1\n"
    repo.write(project("1.1.0") | {"sphinx-dynamo.toml": "exclude = []"}).commit()
    repo.write(project("1.2.0") | {"README.md": page.format("1.2.0", "1.1.0")})
    repo.write({"old/v1.1/a.md": page.format("1.1.0", "1.1.0")}).commit()
    arguments = ("new", "pin", "tool", "--from", "pyproject.toml", "--key", "project.version")
    run = repo.run(*arguments)
    assert run.status == 0, run.err
    assert "ghcr.io/acme/*:{}" in run.out and "other=={}" in run.out
    assert "other" not in repo.read("sphinx-dynamo.toml")
    assert repo.run(*arguments).status == 2
    repo.write(project("1.3.0"))
    assert repo.check("--fix") == []
    assert repo.read("README.md") == page.format("1.3.0", "1.3.0")
    assert repo.read("old/v1.1/a.md") == page.format("1.1.0", "1.1.0")


@pytest.mark.parametrize("files", ["deploy/**", "catalog/**"])
def test_a_recipe_and_its_manifest_change_together_and_a_region_follows_them(repo, files):
    pin = f'[[pins]]\nname = "vllm"\nvalue = "2.0"\nin = ["example/vllm:{{}}"]\nfiles = ["{files}", "*.md"]\n'
    region = "<!-- sphinx-dynamo: recipe heron -->\n<!-- /sphinx-dynamo -->\n"
    repo.write(CATALOG).write({"README.md": region})
    assert repo.run("generate").status == 0 and "vllm:1.0" in repo.read("README.md")
    repo.write({"sphinx-dynamo.toml": pin})
    assert {f["path"] for f in repo.check() if f["rule"] == "pin-stale"} == {HERON, AGG}
    assert [f for f in repo.check("--fix") if f["level"] == "error"] == []
    for file in (HERON, AGG, "README.md"):
        assert "vllm:2.0" in repo.read(file) and "vllm:1.0" not in repo.read(file)
