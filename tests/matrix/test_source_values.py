"""Values read from the source of truth."""

import pytest

from sphinx_dynamo.parsing.values import sources as source_values

FILES = {
    "pyproject.toml": """
        [project]
        version = "1.20"
        dependencies = ["Alpha_Engine[gpu] == 0.10.2 ; os_name == 'posix'", "bare", "range<2,>=1"]
        [project.optional-dependencies]
        one = ["alpha-engine", "twice==1"]
        two = ["twice==2"]
        [dependency-groups]
        dev = [{include-group = "lint"}, "grouped===7.post1"]
        [tool.poetry.group.docs.dependencies]
        verse = {version = "^3.1"}
        [tool.x]
        decimal = 1.20
        flag = true
    """,
    "deps/requirements.txt": b"\xef\xbb\xbf# old==1\r\n-r base.txt\r\n-e .\r\n"
    b"hashed==4.0 \\\r\n  --hash=sha256:00  # why\r\n",
    "deps/base.txt": "-r requirements.txt\nbase==5  # pinned\n",
    "chart.yml": "a.b/version: 1.10\nimages: [{tag: no}]\ncuda: [12.9, 13.0]\n",
    "two.yaml": "v: 1\n---\nv: 2\n",
    "package.json": '{"engines": {"node": 20.10}}',
    "broken.json": "{",
    "Dockerfile": b'ARG CUDA="12.8"\r\nARG BASE=a\r\nARG BASE=b\r\nARG CUDA="12.8"\r\n',
    "long.txt": "a" * 5000 + "!",
    ".git/config": "token=secret\n",
}


@pytest.fixture
def ask(repo):
    repo.write(FILES)
    return lambda cell: repo.matrix(
        f"columns: {{v: {{type: text}}}}\nrows:\n  x:\n    cells:\n      v: {{{cell}}}\n"
    )


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("from: pyproject.toml, requirement: alpha.engine", "0.10.2"),
        ("from: /pyproject.toml, requirement: range", ">=1,<2"),
        ("from: pyproject.toml, requirement: grouped", "7.post1"),
        ("from: pyproject.toml, requirement: verse", "^3.1"),
        ("from: pyproject.toml, requirement: twice, key: project.optional-dependencies.two", "2"),
        ("from: deps/requirements.txt, requirement: hashed", "4.0"),
        ("from: deps/requirements.txt, requirement: base", "5"),
        ("from: pyproject.toml, key: tool.x.decimal", "1.20"),
        ("from: pyproject.toml, key: tool.x.flag", "true"),
        ("from: chart.yml, key: a.b/version", "1.10"),
        ("from: chart.yml, key: images.0.tag", "no"),
        ("from: chart.yml, key: cuda", "12.9, 13.0"),
        ("from: package.json, key: engines.node", "20.10"),
        ("""from: Dockerfile, pattern: '^ARG CUDA="(.+)"$'""", "12.8"),
        (r"from: Dockerfile, pattern: '\d+\.\d+'", "12.8"),
    ],
)
def test_value(ask, cell, value):
    repo = ask(cell)
    assert (repo.faults(), repo.cell("x", "v")) == ([], value)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (
            "from: pyproject.toml, requirement: twice",
            "twice gives 2 values in pyproject.toml: 1 and 2",
        ),
        ("from: pyproject.toml, requirement: bare", "requires bare without a version"),
        ("from: pyproject.toml, requirement: rnage", "does not require rnage; did you mean range?"),
        ("from: deps/requirements.txt, requirement: old", "does not require old"),
        ("from: pyproject.toml, key: project.verison", "did you mean project.version?"),
        ("from: pyproject.toml, key: tool.x", "neither a value nor a list of values"),
        ("from: two.yaml, key: v", "v gives 2 values in two.yaml: 1 and 2"),
        ("from: broken.json, key: v", "broken.json cannot be parsed"),
        ("from: Dockerfile, key: v", "use pattern for Dockerfile"),
        (
            "from: Dockerfile, pattern: BASE=(.+)",
            "the pattern gives 2 values in Dockerfile: a and b",
        ),
        ("from: Dockerfile, pattern: NOPE", "the pattern gives no value in Dockerfile"),
        ("from: Dockerfile, pattern: (", "bad regular expression"),
        ("from: Dockerfile, pattern: (A)(R)", "a pattern may have one group"),
        ("from: Dockerfile", "from needs one of requirement, key, pattern and symbol"),
        ("from: Dockerfile, pattern: a, key: b", "from needs one of"),
        ("from: dockerfile, pattern: a", "dockerfile; did you mean Dockerfile?"),
        ("from: ../outside.txt, pattern: .+", "is not a file of the repository"),
        ("from: .git/config, pattern: .+", "is not a file of the repository"),
        ("from: long.txt, pattern: '(?:a|aa)+$'", "the pattern takes too long on long.txt"),
    ],
)
def test_fault(ask, monkeypatch, cell, message):
    monkeypatch.setattr(source_values, "PATTERN_SECONDS", 0.1)
    repo = ask(cell)
    (finding,) = repo.findings()
    assert (finding.rule, finding.line, repo.cell("x", "v")) == ("matrix-invalid", 5, "?")
    assert message in finding.message


def test_a_symlink_does_not_lead_out_of_the_repository(ask, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "secret.txt"
    outside.write_text("secret")
    repo = ask("from: link.txt, pattern: .+")
    repo.symlink("link.txt", outside)
    assert repo.faults() == ["5:17 link.txt is not a file of the repository, so it is not read"]
