"""Every task of the project. `nox` alone runs lint, typing and tests."""

import os
from pathlib import Path

import nox

nox.options.sessions = ["lint", "typing", "tests"]
nox.options.reuse_venv = "yes"

FERN = ["fern-api@5.131.1"]
REMARK = ["unified@11", "remark-parse@11", "remark-gfm@4", "remark-mdx@3", "remark-frontmatter@5"]


def install(session: nox.Session, *extras: str) -> None:
    session.install("--quiet", "--editable", f".[{','.join(extras)}]")
    session.run("python", "-m", "compileall", "-q", "sphinx_dynamo")


def npm_install(session: nox.Session, *packages: str) -> Path:
    folder = Path(session.cache_dir, "node").resolve()
    options = ["--prefix", str(folder), "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
    session.run("npm", "install", *options, *packages, external=True)
    return folder


def corpus_folder(session: nox.Session) -> str:
    if not session.posargs or not Path(session.posargs[0]).is_dir():
        session.error(f"name the corpus folder: nox -s {session.name} -- FOLDER")
    return os.path.abspath(session.posargs[0])


def pytest(session: nox.Session, *arguments: str, **environment: str) -> None:
    session.run("pytest", "-q", "-n", "auto", "--dist", "loadfile", *arguments, env=environment)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into docs/_build/html, and check the whole repository."""
    install(session, "docs")
    session.run("sphinx-build", "-W", "docs", "docs/_build/html", *session.posargs)
    session.run("sphinx-dynamo", "check")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that need only Python and git."""
    install(session, "test")
    pytest(session, *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and hold the imports to their layers."""
    install(session, "lint")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports", "--no-cache")


@nox.session
def typing(session: nox.Session) -> None:
    """Run mypy on the source."""
    install(session, "typing")
    session.run("mypy")


@nox.session
def browser(session: nox.Session) -> None:
    """Drive the pages in Chromium, which must be on PATH. Needs npm for axe-core."""
    install(session, "test", "browser")
    axe = npm_install(session, "axe-core@4") / "node_modules/axe-core/axe.min.js"
    pytest(session, "-m", "browser", *session.posargs, AXE_CORE=str(axe))


@nox.session
def fern(session: nox.Session) -> None:
    """Compare with Fern's command line and remark-mdx. A corpus folder adds a real site."""
    install(session, "test")
    corpus = {"DYNAMO_CORPUS": corpus_folder(session)} if session.posargs else {}
    pytest(session, "-m", "fern", DYNAMO_NODE=str(npm_install(session, *FERN, *REMARK)), **corpus)


@nox.session
def corpus(session: nox.Session) -> None:
    """Check real sites against their expected results: nox -s corpus -- FOLDER."""
    install(session, "test", "browser")
    pytest(session, "-m", "corpus", DYNAMO_CORPUS=corpus_folder(session))


@nox.session(reuse_venv=False)
def package(session: nox.Session) -> None:
    """Install a wheel, then the git repository, and build the manual's examples with each."""
    scratch, root = Path(session.create_tmp()).resolve(), Path.cwd()
    session.run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", str(scratch), ".")
    session.chdir(scratch)
    for source in (str(next(scratch.glob("*.whl"))), f"git+{root.as_uri()}"):
        session.run("pip", "uninstall", "--quiet", "--yes", "sphinx-dynamo", silent=True)
        session.install("--quiet", source)
        session.run("python", str(root / "tests/try_installed.py"))


@nox.session
def bench(session: nox.Session) -> None:
    """Print the measured figures: nox -s bench -- FOLDER [ROW…]. See docs/performance.md."""
    corpus, rows = corpus_folder(session), session.posargs[1:]
    session.install("--quiet", ".[editor]")
    if rows in (["catalog"], ["matrix"]):
        session.run("python", f"benchmarks/{rows[0]}.py")
    else:
        node = {"DYNAMO_NODE": str(npm_install(session, *FERN))} if "fern" in rows else {}
        session.run("python", "benchmarks/speed.py", corpus, *rows, env=node)
