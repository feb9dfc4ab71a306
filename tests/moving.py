"""What the tests of moves share."""

import os

from fern.sites import CONFIG
from repos import faults

TEXT = "Enough text for git to know this file again after a move.\n"


def git_mv(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


def fern(repo, more="", **files):
    config = "instances: [{url: x.example.org}]\nnavigation:\n- folder: g\n" + more
    pages = {"fern/g/a.mdx": "A\n", "fern/g/b.mdx": "B\n"}
    repo.write({"fern/fern.config.json": CONFIG, "fern/docs.yml": config, **pages, **files})
    return repo.commit()


def errors(repo, *arguments):
    return faults(f for f in repo.check(*arguments) if f["level"] == "error")


def snapshot(repo):
    files = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    content = {
        p: os.readlink(p) if p.is_symlink() else p.is_file() and p.read_bytes() for p in files
    }
    return content, repo.git("status", "--short")
