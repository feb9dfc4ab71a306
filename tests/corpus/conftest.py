import csv
import os
import subprocess
from pathlib import Path

import pytest
from repos import Repo


@pytest.fixture(scope="session")
def corpus():
    return Path(os.environ["DYNAMO_CORPUS"])


@pytest.fixture
def clone(corpus, tmp_path):
    def at(name, ref="main", folder="repo"):
        command = ["git", "clone", "--quiet", corpus / f"{name}.bundle", tmp_path / folder]
        subprocess.run(command, check=True)
        repo = Repo(tmp_path / folder)
        repo.git("checkout", "--quiet", ref)
        return repo

    return at


@pytest.fixture(scope="session")
def expected(corpus):
    def rows(name):
        with open(corpus / "expected" / f"{name}.tsv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))

    return rows
