"""Dynamo's own support tables, imported and then fed from one file."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from repos import Repo

pytestmark = pytest.mark.corpus

SUPPORT_PAGE = "docs/reference/support-matrix.md"
BACKENDS = {"vllm": "vllm", "sglang": "sglang", "trtllm": "tensorrt-llm"}
EXTENSIONS = ("-D", "extensions=myst_parser,sphinx_design,sphinx_dynamo")
TABLE = re.compile(r"(?:^\|.*\n){3,}", re.M)
CLOSE = "<!-- /sphinx-dynamo -->\n"


@pytest.fixture
def repo(tmp_path):
    bundle = Path(os.environ["DYNAMO_CORPUS"], "dynamo-sphinx.bundle")
    subprocess.run(["git", "clone", "--quiet", bundle, tmp_path / "repo"], check=True)
    return Repo(tmp_path / "repo")


def tables(repo, page):
    text = repo.read(page)
    return [(text.count("\n", 0, match.start()) + 1, match[0]) for match in TABLE.finditer(text)]


def cells(markdown):
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [
        "".join(child.content for child in token.children if child.type in ("text", "code_inline"))
        for token in tokens
        if token.type == "inline"
    ]


def test_every_table_imports_with_no_cell_lost(repo):
    originals = [("README.md", *tables(repo, "README.md")[0])]
    originals += [(SUPPORT_PAGE, *table) for table in tables(repo, SUPPORT_PAGE)]
    assert len(originals) == 7
    for number, (page, line, _) in enumerate(originals):
        assert (
            repo.run("new", "matrix", f"docs/m{number}.yaml", "--from", f"{page}:{line}").status
            == 0
        )
    marks = (f"<!-- sphinx-dynamo: support-matrix docs/m{n}.yaml -->\n{CLOSE}" for n in range(7))
    assert repo.write({"copies.md": "\n".join(marks)}).run("generate").status == 0
    for (*_, original), (_, copy) in zip(originals, tables(repo, "copies.md"), strict=True):
        for before, after in zip(cells(original), cells(copy), strict=True):
            # A status gains a symbol or a word, and a footnote's mark becomes a note's number.
            assert after == before or re.fullmatch("[✅🚧🧪] .*", after), (before, after)
            assert before.replace("¹", "1") in after
    assert "1. There is a known issue with the TensorRT-LLM framework" in repo.read("copies.md")


def test_one_file_feeds_the_readme_and_the_backend_pages(repo):
    line, table = tables(repo, "README.md")[0]
    assert (
        repo.run("new", "matrix", "docs/features.yaml", "--from", f"README.md:{line}").status == 0
    )
    data = yaml.load(repo.read("docs/features.yaml"), yaml.BaseLoader)
    pins = {name: {"from": "pyproject.toml", "requirement": name} for name in ("vllm", "sglang")}
    data["rows"]["version"] = {
        "label": "Engine version",
        "default": "yes",
        "cells": {name: {"status": "yes", **pin} for name, pin in pins.items()},
    }
    mark = f"<!-- sphinx-dynamo: support-matrix docs/features.yaml -->\n{CLOSE}"
    files = {"docs/features.yaml": yaml.dump(data, sort_keys=False)}
    files["README.md"] = repo.read("README.md").replace(table, mark)
    for folder, column in BACKENDS.items():
        page = f"docs/backends/{folder}/README.md"
        directive = f"```{{support-matrix}} /features.yaml\n:columns: {column}\n```\n"
        files[page] = repo.read(page).replace(tables(repo, page)[0][1], directive)
    repo.write({name: text.encode() for name, text in files.items()})

    def own_findings():
        return [f["rule"] for f in repo.check() if f["rule"].startswith(("matrix", "generated"))]

    assert repo.run("generate").status == 0
    assert own_findings() == []
    assert "(0.10.2) | ✅ Yes (0.5.4.post1)" in repo.read("README.md")
    build = repo.build(*EXTENSIONS)
    pages = {folder: build.read(f"backends/{folder}/README.html") for folder in BACKENDS}
    assert all('href="../../planner/sla_planner.html"' in page for page in pages.values())
    assert ("(0.10.2)" in pages["vllm"], "(0.5.4.post1)" in pages["sglang"]) == (True, True)

    repo.write({"pyproject.toml": repo.read("pyproject.toml").replace("==0.10.2", "==0.11.0")})
    build = repo.build(*EXTENSIONS)
    assert "0 added, 3 changed, 0 removed" in build.progress
    assert "(0.11.0)" in build.read("backends/vllm/README.html")
    assert own_findings() == ["generated-stale"]
