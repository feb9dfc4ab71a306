"""Runs `check` on the small repositories in cases/*.txt, and compares all that it reports.

A case starts with `=== its name`. `--- PATH` starts a file, `--- delete PATH` removes one,
`--- commit` commits, and `--- expect` lists each finding, or each line of `--verbose`.
Every case starts from a Sphinx site whose root page lists `a`, unless it has a Fern site.
"""

import re
from pathlib import Path

import pytest
from repos import site

CASES = [
    pytest.param(body, id=f"{file.stem}: {name}")
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for name, body in re.findall(r"^=== (.*)\n((?:(?!=== ).*\n)*)", file.read_text("utf-8"), re.M)
]


@pytest.mark.parametrize("case", CASES)
def test_check_reports(repo, case):
    if "--- fern/docs.yml" not in case:
        repo.write(site("a.md"))
    *steps, (last, expected) = re.findall(r"^--- (.*)\n((?:(?!--- ).*\n)*)", case, re.M)
    assert last == "expect"
    for step, text in steps:
        if step == "commit":
            repo.commit()
        elif step.startswith("delete "):
            (repo.root / step.removeprefix("delete ")).unlink()
        else:
            repo.write({step: text.encode()})
    lines = repo.run("check", "--verbose").out.splitlines()[:-1]
    assert [line for line in lines if line] == expected.strip().splitlines()
