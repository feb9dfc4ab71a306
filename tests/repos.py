"""Throwaway git repositories, and the product run on them as users run it."""

import contextlib
import io
import json
import re
import subprocess
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from sphinx_process import sphinx_build

from sphinx_dynamo.project import open_tree, project_in

URL = "https://github.com/acme/widgets"
CONF = 'project = "Widgets"\nextensions = ["sphinx_dynamo"]\n'
LOGGED = re.compile(r"^(.+?):(\d+):(\d+): (ERROR|WARNING): (.*) \[dynamo\.([a-z-]+)\]$", re.M)


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Build(NamedTuple):
    status: int
    log: str
    """Standard error: the warnings and errors."""
    progress: str
    folder: Path
    root: Path

    @property
    def findings(self):
        """(rule, path, line, column) of each finding in the log."""
        return [
            (rule, Path(path).relative_to(self.root).as_posix(), int(line), int(column))
            for path, line, column, _, _, rule in LOGGED.findall(self.log)
        ]

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")


class Repo:
    def __init__(self, root, git=True):
        self.root = Path(root).resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        if git and not (self.root / ".git").exists():
            self.git("init", "--quiet", "--initial-branch=main")
            self.git("remote", "add", "origin", URL + ".git")

    def write(self, files):
        """Write {path: content}. Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            file = self.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = dedent(content).lstrip("\n").encode()
            file.write_bytes(content)
        return self

    def symlink(self, name, target):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).symlink_to(target)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def git(self, *arguments):
        identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.root, text=True).strip()

    def add_submodule(self, module, path):
        self.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", module.root, path)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")

    def publish(self):
        """Commit, and make that commit the remote's default branch."""
        self.git("update-ref", "refs/remotes/origin/main", self.commit())
        return self

    def remove(self, *names):
        self.git("rm", "-rfq", *names)
        return self

    def run(self, *arguments, cwd=""):
        """The command line, in this process."""
        from sphinx_dynamo.cli.main import main

        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            status = main([str(argument) for argument in arguments])
        return Run(status, out.getvalue(), err.getvalue())

    def check(self, *arguments):
        """The findings of `check`, as dictionaries."""
        run = self.run("check", "--format", "json", *arguments)
        assert run.status in (0, 1), run.err
        return json.loads(run.out)

    def build(self, *options, builder="html", source="docs", out=None):
        """A real `sphinx-build`. A second call with the same output folder is incremental."""
        folder = self.root.parent / f"{self.root.name}-{out or builder}"
        arguments = ["-b", builder, *map(str, options), source, str(folder)]
        status, progress, log = sphinx_build(arguments, self.root)
        assert "Traceback" not in log, log
        return Build(status, log, progress, folder, self.root)


def faults(findings):
    """(rule, path, line) of each finding of `check`."""
    return [(finding["rule"], finding["path"], finding["line"]) for finding in findings]


def places(findings):
    """The findings of `check`, in the form of `Build.findings`."""
    return [(f["rule"], f["path"], f["line"], f["column"]) for f in findings]


def site(*pages, conf="", **files):
    """A Sphinx site whose root lists `pages`, each with a title unless `files` has its text."""
    entries = "".join(f"{page}\n" for page in pages)
    titled = {f"docs/{page}": f"# {page}\n\nThe text of {page}.\n" for page in pages}
    index = f"# Home\n\n```{{toctree}}\n{entries}```\n"
    return {"docs/conf.py": CONF + conf, "docs/index.md": index, **titled, **files}


def prose(topic, sentences=6):
    """Paragraphs that share no run of three words with those of another topic."""
    return "".join(
        f"On {topic} {n} we {topic} more {topic}{n} today.\n\n" for n in range(sentences)
    )


def fern_site(*pages, url="acme.docs.buildwithfern.com", more="", **files):
    """A Fern site that serves `fern/pages/NAME.mdx` at `/NAME` for each of `pages`."""
    entries = "".join(f"  - page: {page}\n    path: pages/{page}.mdx\n" for page in pages)
    return {
        "fern/fern.config.json": '{"organization": "acme", "version": "5.131.1"}\n',
        "fern/docs.yml": f"instances:\n  - url: {url}\nnavigation:\n{entries}{more}",
        **{f"fern/pages/{page}.mdx": prose(page) for page in pages},
        **files,
    }


def agreed(repo):
    """The findings, once the build and `check` are seen to agree and to say each once."""
    build = repo.build()
    assert places(repo.check()) == build.findings
    assert len(build.log.splitlines()) == len(build.findings), build.log
    return [finding[:3] for finding in build.findings], build


def open_project(folder):
    """The repository that holds `folder`, with no results kept between runs."""
    return project_in(open_tree(folder))
