"""Paths in code that a move or a deletion left behind."""

import re

import pytest
from repos import Repo, faults, places, site

FILES = {
    name: "".join(f"echo {name} step {n}\n" for n in range(20))
    for name in (
        "examples/agg/launch.sh",
        "examples/agg/tests/test_a.py",
        "examples/keep.sh",
        "setup.py",
    )
}

# Each sample is a page of its own. `examples/agg` moves to `examples/single`, and setup.py is deleted.
# «agg» is reported and mended; any other agg is left alone.
SAMPLES = {
    "inline.md": "See `examples/«agg»/launch.sh`, and ``examples/«agg»/``.",
    "inline.rst": "See ``examples/«agg»/launch.sh`` and :file:`examples/«agg»`.",
    "block.rst": "Run::\n\n   sh examples/«agg»/launch.sh\n\n.. code-block:: sh\n\n   ./examples/«agg»/launch.sh",
    "block.mdx": "<Tab>\n  ```sh\n  é=1 sh examples/«agg»/launch.sh\n  ```\n</Tab>",
    "crlf.md": "```sh\r\nrun \\\r\n  examples/«agg»/launch.sh\r\n```",
    "quote.md": "> ```sh\n> true\n> sh examples/«agg»/launch.sh\n> ```",
    "words.md": "```sh\nA=examples/«agg»/launch.sh run --script='examples/«agg»/launch.sh' examples/«agg»/*.sh\npytest examples/«agg»/tests/test_a.py::test_b # or examples/«agg»/launch.sh\n```",
    "python.md": '```python\nrun("examples/«agg»/launch.sh")\n```',
    "cd.md": "```sh\ncd examples\nsh «agg»/launch.sh\ncd «agg» && ./launch.sh\n```",
    "cd-carried.md": "```sh\ncd examples\n```\n\nThen:\n\n```sh\nsh «agg»/launch.sh\n```",
    "cd-away.md": "```sh\ncd /work\n```\n\n`examples/agg`\n\n```sh\nsh examples/«agg»/launch.sh\n```",
    "roundabout.md": "`../examples/../examples/keep.sh` `examples/«agg»`",
    "subshell.md": "```sh\n(cd /opt && sh examples/agg/launch.sh)\nsh examples/«agg»/launch.sh\n```",
    "own-clone.md": "```sh\ngit clone https://github.com/acme/widgets.git\ncd widgets/examples/«agg»\n```",
    "variable.md": "```sh\nsh $WIDGETS_HOME/examples/«agg»/launch.sh $OTHER/examples/agg/launch.sh\n```",
    "examples/beside.md": "Run `./«agg»/launch.sh`.",
    "examples/deep/above.md": "Run `../«agg»/launch.sh`.",
    "session.md": "```console\n$ sh examples/«agg»/launch.sh\nran examples/agg/launch.sh\n```",
    "container.md": "```sh\ndocker run -v ./examples/«agg»:/w image sh examples/agg/launch.sh\n```",
    "copied-from.md": "```sh\ncp examples/«agg»/launch.sh examples\n```",
    "copied-to.md": "```sh\ncp mine.sh examples/agg/launch.sh\n```\n\nRun `examples/agg/launch.sh`.",
    "redirected.md": "```sh\nmake > examples/agg/launch.sh\n```",
    "output.md": "```sh\nmake --output-dir examples/agg\nsh examples/agg/launch.sh\n```",
    "other-clone.md": "```sh\ngit clone https://github.com/acme/other\ncd other\n```\n\n```sh\nsh examples/agg/launch.sh\n```",
    "other-tag.md": "```sh\ngit checkout v1.0\nsh examples/agg/launch.sh\n```",
    "absolute.md": "```sh\nsh /work/examples/agg/launch.sh https://a.example/examples/agg/launch.sh\n```",
    "generic.md": "Any `setup.py` will do.\n\n```sh\npython setup.py install\n```",
    "old.md": "It was moved from `examples/agg/launch.sh`. Now run `examples/«agg»/launch.sh`.",
    "old-block.md": "The old way:\n\n```sh\nsh examples/agg/launch.sh\n```",
    "old-above.md": "`launch.sh` was removed since.\n\nWe ran:\n\n```sh\nsh examples/agg/launch.sh\n```",
    "proposals/1.md": "`examples/agg/launch.sh`",
    "notes/0012-launcher.md": "`examples/agg/launch.sh`",
    "untracked.md": "```sh\ngit rm examples/agg/launch.sh\n```",
    "to-make.md": "Create the file `examples/agg/launch.sh`.",
    "section.md": "## Deprecations\n\n`examples/agg`\n\n## Use\n\n`examples/«agg»`",
    "release-notes/1.0.md": "`examples/agg/launch.sh`",
    "drawn.md": "```\n| a | examples/agg/launch.sh |\n└── examples/agg\n```",
    "report.md": "```\nName    Lines  Missed\nexamples/agg/launch.sh   20    4   80%\n```",
    "to-make-in-block.md": "```\n- Create examples/agg/launch.sh\n```\n\n```\nkubectl create -f examples/«agg»\n```",
    "traceback.md": '```\n  File "examples/agg/tests/test_a.py", line 3, in main\n```',
    "versions/0.4/run.md": "`examples/agg/launch.sh`",
    "0.4.2/run.md": "`examples/agg/launch.sh`",
    "site/version-v0.1/run.md": "`examples/agg/launch.sh`",
    "models/wan2.1/run.md": "`examples/«agg»/launch.sh`",
    "notice.md": "# Run\n\n**This example has been archived.**\n\n## Use\n\n`examples/agg/launch.sh`",
    "own-name.md": "```python\n# content of examples/agg/tests/test_a.py\nimport a\n```",
    "shipped.md": "# Release 1.2.0\n\n`examples/agg/launch.sh`\n\n# [1.1.0] - 2020-01-02\n\n`examples/agg/launch.sh`\n\n# 1.2.3 Run it\n\n`examples/«agg»/launch.sh`",
    "caption.md": "Example `examples/agg/launch.sh`:\n\n    true\n\nFor example, `examples/«agg»/launch.sh`.",
    "diff.md": "```diff\n- examples/agg/launch.sh\n```",
    "silenced.md": "<!-- sphinx-dynamo: ignore path-moved -->\n`examples/agg/launch.sh`",
}  # fmt: skip


def sample_path(name):
    return name if "/" in name else f"notes/{name}"


def sample_repo(root):
    pages = {sample_path(n): re.sub("[«»]", "", f"{t}\n").encode() for n, t in SAMPLES.items()}
    repo = Repo(root).write(FILES | pages)
    repo.commit()
    return repo


@pytest.fixture(scope="module", params=["fix", "mv"])
def mended(request, tmp_path_factory):
    repo = sample_repo(tmp_path_factory.mktemp("paths"))
    if request.param == "mv":
        assert repo.run("mv", "examples/agg", "examples/single").status == 0
    else:
        repo.git("mv", "examples/agg", "examples/single")
        repo.git("rm", "setup.py")
        assert repo.check("--fix") == []
    return repo


@pytest.mark.parametrize("name", SAMPLES)
def test_only_stale_paths_are_mended(mended, name):
    assert mended.read(sample_path(name)) == SAMPLES[name].replace("«agg»", "single") + "\n"


def test_only_what_went_after_since_is_an_error_in_check_and_in_a_build(repo):
    page = "# Run\n\n```sh\nsh examples/keep.sh\nsh examples/agg/launch.sh\n```\n"
    repo.write(site("run.md", **FILES) | {"docs/run.md": page}).commit()
    repo.git("rm", "examples/keep.sh")
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    repo.git("mv", "examples/agg/launch.sh", "examples/start.sh")
    findings = repo.check()
    assert [(f["rule"], f["level"], f["line"], f["fix"]) for f in findings] == [
        ("path-missing", "warning", 4, None),
        ("path-moved", "error", 5, "examples/start.sh"),
    ]
    build = repo.build()
    assert (build.status, build.findings) == (1, places(findings))


def test_a_path_that_git_now_ignores_or_a_submodule_holds_is_left_alone(repo, tmp_path):
    repo.write(FILES | {"README.md": "`examples/keep.sh` `examples/agg/launch.sh`\n"}).commit()
    repo.git("rm", "-r", "examples")
    repo.write({".gitignore": "keep.sh\n"}).commit()
    module = Repo(tmp_path / "module")
    module.commit()
    repo.add_submodule(module, "examples/agg")
    assert repo.check() == []


def test_a_folder_whose_files_git_now_ignores_is_left_alone(repo):
    repo.write({"site/data/a.json": "1", "README.md": "A build fills `site/data/`.\n"}).commit()
    repo.git("rm", "-r", "site")
    assert faults(repo.check()) == [("path-missing", "README.md", 1)]
    assert repo.write({".gitignore": "*.json\n"}).check() == []


def test_a_script_beside_its_readme_follows_a_rename_and_stays_runnable(repo):
    page = "Edit `launch.sh`, then:\n\n```sh\n./launch.sh\ncd ../..\nexamples/keep.sh\n```\n"
    repo.write(FILES | {"examples/agg/README.md": page}).commit()
    repo.run("mv", "examples/agg/launch.sh", "examples/agg/start.sh")
    repo.run("mv", "examples/keep.sh", "keep.sh")
    expected = page.replace("launch", "start").replace("examples/keep", "./keep")
    assert repo.read("examples/agg/README.md") == expected


def test_a_new_name_that_needs_quotes_is_reported_and_not_written(repo):
    page = '```sh\nsh examples/keep.sh\nsh "examples/keep.sh"\n```\n'
    repo.write(FILES | {"README.md": page}).commit()
    repo.git("mv", "examples/keep.sh", "examples/a b.sh")
    assert faults(repo.check("--fix")) == [("path-moved", "README.md", 2)]
    assert repo.read("README.md") == page.replace('"examples/keep.sh"', '"examples/a b.sh"')


def test_a_bare_name_is_looked_for_where_the_rest_of_its_block_is_run(repo):
    page = "```sh\nsh examples/keep.sh a.yaml\n```\n\n```sh\nsh keep.sh a.yaml\n```\n"
    repo.write(FILES | {"examples/a.yaml": "a: 1\n", "examples/README.md": page}).commit()
    repo.git("rm", "examples/a.yaml")
    assert faults(repo.check()) == [("path-missing", "examples/README.md", 6)]


@pytest.mark.parametrize("word", ["examples/agg", "examples/keep.sh"])
def test_a_usual_or_shortened_path_counts_only_if_it_was_written_while_it_was_there(repo, word):
    repo.write(FILES | {"early.md": f"`{word}`\n", "examples/other.sh": "", "lib/a": ""}).commit()
    repo.git("mv", "examples/agg", "lib/single")
    (repo.root / "lib/examples").mkdir()
    repo.git("mv", "examples/keep.sh", "lib/examples/keep.sh")
    repo.commit()
    repo.write({"late.md": f"See `{word}`.\n"}).commit()
    assert faults(repo.check()) == [("path-moved", "early.md", 1)]
