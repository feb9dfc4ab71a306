import json
import shlex
import subprocess
import sys

import pytest
from repos import Repo, faults, site


@pytest.fixture
def faulty(repo):
    return repo.write(
        {"README.md": "[t](Guide.md)\n", "guide.md": "", "a, b/c.md": "[t](#100%25)\n"}
    )


def test_text_output(faulty):
    assert faulty.run("check", cwd="a, b") == (
        1,
        "README.md:1:5: error[link-missing] Guide.md differs from guide.md in letter case or accent encoding\n"
        "  fix: guide.md   (apply with: sphinx-dynamo check --fix)\n\n"
        "a, b/c.md:1:5: error[link-anchor] this page has no heading or id #100%\n\n"
        "2 errors in 2 files. 1 can be fixed with --fix.\n",
        "",
    )


def test_json_output_for_one_path(faulty):
    assert faulty.check("a, b") == [
        {
            "rule": "link-anchor",
            "level": "error",
            "path": "a, b/c.md",
            "line": 1,
            "column": 5,
            "target": "#100%25",
            "message": "this page has no heading or id #100%",
            "fix": None,
        }
    ]
    assert faulty.run("check", "nope").status == 2


def test_github_output_keeps_a_pages_text_as_text(faulty):
    faulty.write({"README.md": "[t](#a%0A::error::x%1B)\n"})
    assert faulty.run("check", "--format", "github").out.splitlines() == [
        r"::error file=README.md,line=1,col=5,endColumn=23,title=link-anchor::README.md:1:5: this page has no heading or id #a\n::error::x\x1b",
        "::error file=a%2C b/c.md,line=1,col=5,endColumn=12,title=link-anchor::a, b/c.md:1:5: this page has no heading or id #100%25",
    ]


def test_sarif_output(faulty):
    (run,) = json.loads(faulty.run("check", "--format", "sarif").out)["runs"]
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b/c.md"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 12},
    }
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert rules[run["results"][1]["ruleId"]]["help"]["text"].startswith("Link to a heading")
    assert all(rule["fullDescription"]["text"] for rule in rules.values())


def test_github_output_says_when_annotations_are_left_out(repo):
    lines = repo.write({"README.md": "[t](no.md)\n" * 11}).run("check", "--format", "github").out
    assert "README.md:11:5: no.md" in lines
    assert "::notice::GitHub annotates only 10 of 11 errors" in lines


def test_the_module_runs_without_loading_sphinx(faulty):
    command = [sys.executable, "-X", "importtime", "-m", "sphinx_dynamo", "check"]
    done = subprocess.run(command, cwd=faulty.write(site()).root, capture_output=True, text=True)
    assert done.returncode == 1
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded.isdisjoint({"sphinx", "docutils", "pydantic", "markdown_it"})


def test_settings_from_toml_and_conf(faulty):
    faulty.write(site(conf='dynamo_levels = {"link-anchor": "warning"}\n'))
    toml = '[tool.sphinx-dynamo]\nlevels = {link-anchor = "off"}\nignore = [{target = "G*.md"}]\n'
    faulty.write({"pyproject.toml": toml})
    assert [(f["rule"], f["level"]) for f in faulty.check()] == [("link-anchor", "warning")]
    faulty.write({"sphinx-dynamo.toml": b'\xef\xbb\xbfexclude = "a, b"\r\n'})
    assert faulty.check() == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "\nexlude = []",
            ":2:1: error[setting-invalid] exlude is not a setting; did you mean exclude?",
        ),
        (
            "\n[levels]\nlink-anchor = 'loud'",
            ":2:1: error[setting-invalid] levels gives link-anchor",
        ),
        ("ignore = [{rul = 'x'}]", "did you mean rule?"),
        ("\n\nsince = ", ":3:9: error[setting-invalid] bad TOML"),
        ("sites = ['nope']", "holds neither conf.py nor docs.yml"),
        ("baseline = '../x.json'", "must lie inside the repository"),
    ],
)
def test_a_bad_setting_stops_the_run(repo, text, message):
    run = repo.write({"sphinx-dynamo.toml": text.encode() + b"\n"}).run("check")
    assert run.status == 2
    assert message in run.err


def test_one_unreadable_file_hides_nothing_else(faulty):
    faulty.write({"latin.md": b"ok\ncaf\xe9\n", "wide.md": "# T".encode("utf-16")})
    with open(faulty.root / "huge.md", "wb") as huge:
        huge.truncate(33 * 2**20)
    faulty.write({"guide.md": "[t](latin.md#any)\n"})
    assert faults(faulty.check())[2:] == [
        ("file-unreadable", "huge.md", 1),
        ("file-unreadable", "latin.md", 2),
        ("file-unreadable", "wide.md", 1),
    ]


def test_loops_of_symlinks_and_includes_end(repo):
    repo.write(site("a.md")).write(
        {"docs/a.md": "# A\n\n```{include} a.md\n```\n[t](up/docs/no.md)\n"}
    )
    repo.symlink("docs/up", "..")
    repo.symlink("x.md", "y.md")
    repo.symlink("y.md", "x.md")
    assert faults(repo.check()) == [
        ("nav-cycle", "docs/a.md", 3),
        ("link-missing", "docs/a.md", 5),
        ("symlink-dangling", "x.md", 1),
        ("symlink-dangling", "y.md", 1),
    ]


def test_each_of_several_sites_has_its_own_settings(repo):
    for folder, conf in (("one", ""), ("two", 'dynamo_levels = {"link-missing": "off"}\n')):
        files = site("a.md", conf=conf) | {"docs/a.md": "# A\n\n[t](/index.md) [t](no.md)\n"}
        repo.write({f"{folder}/{path}": text for path, text in files.items()})
    assert faults(repo.check()) == [("link-missing", "one/docs/a.md", 3)]


def test_a_worktree_a_submodule_and_a_partial_clone(repo, tmp_path):
    module = Repo(tmp_path / "module").write({"lib.md": "# Lib\n"})
    module.commit()
    repo.add_submodule(module, "m")
    repo.write(
        {"README.md": "[t](m/lib.md#lib) [t](m/no.md) [t](a.md)\n", "a.md": "# A\n"}
    ).commit()
    repo.git("mv", "a.md", "b.md")
    repo.commit()
    expected = [("m/lib.md#lib", None), ("m/no.md", None), ("a.md", "b.md")]
    assert [(f["target"], f["fix"]) for f in repo.check()] == expected

    repo.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git(
        "clone", "--quiet", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial")
    )
    # Neither has the submodule's files. Only the worktree is on GitHub, which would not show them.
    for copy, own in (("tree", expected), ("partial", expected[-1:])):
        assert [(f["target"], f["fix"]) for f in Repo(tmp_path / copy).check()] == own


def test_a_commit_lacks_the_files_that_are_not_staged(repo):
    repo.write({"README.md": "[t](new.md)\n", "new.md": "New\n"}).git("add", "README.md")
    assert repo.check() == []
    assert [finding["target"] for finding in repo.check("--staged")] == ["new.md"]
    repo.git("add", "new.md")
    assert repo.check("--staged") == []


@pytest.mark.parametrize("output", [">&-", "| true"])
def test_a_closed_output_is_no_crash(faulty, output):
    command = f"{shlex.quote(sys.executable)} -m sphinx_dynamo check {output}"
    run = subprocess.run(command, shell=True, cwd=faulty.root, capture_output=True)
    assert run.stderr == b""


def test_sphinx_and_fern_may_share_a_folder(repo):
    fern = "navigation: [{page: A, path: a.md}, {page: B, path: no.md}]\n"
    repo.write(site("a.md", "b.md")).write({"docs/docs.yml": fern, "docs/fern.config.json": "{}"})
    (repo.root / "docs/b.md").unlink()
    errors = [finding["path"] for finding in repo.check() if finding["level"] == "error"]
    assert errors == ["docs/docs.yml", "docs/index.md"]


def test_a_site_without_pages_is_said_aloud(repo):
    repo.write({"docs/conf.py": "project = 'x'\n", "sphinx-dynamo.toml": "sites = ['docs']\n"})
    assert "No pages were found for docs/conf.py" in repo.run("check").out


def test_guesses_are_written_only_on_request(repo):
    repo.write({"README.md": "[t](#instal)\n\n# Install\n"})
    assert repo.run("check", "--fix").status == 1
    assert repo.run("check", "--fix", "--unsafe-fixes").status == 0
    assert repo.read("README.md").startswith("[t](#install)")
