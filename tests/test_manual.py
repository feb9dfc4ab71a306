"""The manual's examples do what it says."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from sphinx_dynamo.cli.main import build_parser

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
FENCE = re.compile(r"^(?:<!-- file: (\S+) -->\n)?(`{3,})(\w+)\n(.*?)^\2$", re.M | re.S)


def blocks(page):
    """(file name or "", language, text) of each code block."""
    return [
        (name, language, text) for name, _, language, text in FENCE.findall(page.read_text("utf-8"))
    ]


def test_the_quick_start(repo):
    for name, language, text in blocks(DOCS / "quick-start.md"):
        if name:
            repo.write({name: text}).commit()
        for step in text.split("$ ")[1:] if language == "console" else ():
            command, _, output = step.partition("\n")
            program, *arguments = shlex.split(command)
            if program == "sphinx-build":
                build = repo.build(*arguments[:-2])
                assert (build.status, build.log) == (0, output)
            else:
                assert repo.run(*arguments).out == output
    assert "ARM64" in build.read("guides/setup.html")


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda p: p.name
)
def test_commands_and_settings_are_real(page, repo):
    for _, language, text in blocks(page):
        for command in re.findall(r"^(?:\$ |\s*- run: |)sphinx-dynamo (.*)", text, re.M):
            assert (
                build_parser()
                .parse_args(shlex.split(command.partition(" >")[0], comments=True))
                .run
            )
        if text.startswith("# sphinx-dynamo.toml") or (language == "python" and "dynamo_" in text):
            file = "sphinx-dynamo.toml" if language == "toml" else "docs/conf.py"
            repo.write(
                {file: "project = 'x'\n" * (language == "python") + text, "docs/index.rst": ""}
            )
    assert repo.run("check").status == 0


def test_the_references_are_current():
    for name, text in runpy.run_path(DOCS / "write_reference.py")["pages"]().items():
        assert (DOCS / name).read_text("utf-8") == text, "run: python docs/write_reference.py"
