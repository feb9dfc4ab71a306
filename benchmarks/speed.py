"""Times the product beside its peers, and on large inputs beside small ones.

Run `nox -s bench -- CORPUS [ROW…]`. Rows that compare with lychee need it on PATH.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path

import generated
from keystrokes import Typist
from timing import HEADER, Job, compare

SCRIPTS = Path(sys.executable).parent
PROGRAM = str(SCRIPTS / "sphinx-dynamo")
CHECK = [PROGRAM, "check"]
COLD = [*CHECK, "--no-cache"]
BUILD = [str(SCRIPTS / "sphinx-build"), "-q"]
FERN_PAGE = "docs/fern/welcome.mdx"


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def restore(folder: Path) -> None:
    git(folder, "reset", "--quiet", "--hard")
    git(folder, "clean", "--quiet", "-fd")
    shutil.rmtree(folder / ".git/sphinx-dynamo", ignore_errors=True)


def settle() -> None:
    """Each run reads a file again that was written just now, as it may change unseen."""
    time.sleep(2)


def add_line(file: Path) -> None:
    with open(file, "a") as stream:
        stream.write("\nOne more line.\n")


class Rows:
    """Each public method prints one or more rows of the table."""

    def __init__(self, corpus: Path, work: Path, turns: int | None) -> None:
        self._corpus, self._work, self._turns = corpus, work, turns
        self._clone = cache(self._new_clone)

    def keystroke(self) -> None:
        with Typist([PROGRAM, "server"], self._warm_fern(), FERN_PAGE) as typist:
            work = "Keystroke to finding in the server, dynamo-fern", typist
            compare(work, self._lychee(), 0.2, self._turns or 7, "wall")

    def edit(self) -> None:
        site = self._warm_fern()
        job = Job(CHECK, site, lambda: add_line(site / FERN_PAGE))
        work = "`check` after editing a page, dynamo-fern", job
        compare(work, self._lychee(), 0.5, self._turns or 11)

    def add(self) -> None:
        site, numbers = self._warm_fern(), count()
        job = Job(CHECK, site, lambda: add_line(site / f"docs/fern/new-{next(numbers)}.mdx"))
        work = "`check` after adding a file, dynamo-fern", job
        compare(work, self._lychee(), 0.75, self._turns or 11)

    def cold(self) -> None:
        work = "Cold `check`, dynamo-fern", Job(COLD, self._warm_fern())
        compare(work, self._lychee(), 3, self._turns or 7)

    def dummy(self) -> None:
        site = self._clone("sphinx")
        build = Job([*BUILD, "-E", "-b", "dummy", "docs", str(self._work / "dummy")], site)
        work = "Cold `check`, dynamo-sphinx", Job(COLD, site)
        compare(work, ("`sphinx-build -b dummy`", build), 1 / 20, self._turns or 5)

    def build(self) -> None:
        site = generated.small_pages(self._work / "small-pages", 2000)
        settle()

        def job(extension: str, prepare: Callable[[], object], *options: str) -> Job:
            folders = ["docs", str(self._work / extension)]
            return Job([*BUILD, *options, "-D", f"extensions={extension}", *folders], site, prepare)

        for work, prepare, options, target, turns in (
            ("Cold build of 2,000 small pages", lambda: restore(site), ["-E"], 1.05, 2),
            ("Rebuild after editing one", lambda: add_line(site / generated.page(7)), [], 1.1, 5),
        ):
            stock = "Stock Sphinx", job("myst_parser", prepare, *options)
            if not options:
                job("sphinx_dynamo", prepare).cost()  # the stock build's turn removed the cache
            compare(
                (work, job("sphinx_dynamo", prepare, *options)), stock, target, self._turns or turns
            )

    def fix(self) -> None:
        def job(size: int) -> Job:
            site = generated.small_pages(self._work / f"moved-{size}", size)
            return Job(
                [*CHECK, "--fix"], site, lambda: (restore(site), generated.move_folder(site))
            )

        work = "`check --fix` after a folder move, 6,000 pages", job(6000)
        compare(work, ("600 pages", job(600)), 11, self._turns or 2)

    def anchors(self) -> None:
        def job(size: int) -> Job:
            return Job(COLD, generated.dead_anchors(self._work / f"anchors-{size}", size))

        compare(
            ("5,000 dead anchors on one page", job(5000)), ("500", job(500)), 11, self._turns or 3
        )

    def fern(self) -> None:
        site, node = self._warm_fern(), os.environ["DYNAMO_NODE"]
        offline = ["unshare", "-n"] if shutil.which("unshare") and os.geteuid() == 0 else []
        fern = [*offline, f"{node}/node_modules/.bin/fern", "docs", "broken-links", "--strict"]
        against = "`fern docs broken-links`", Job(fern, site / "docs")
        compare(
            ("Cold `check`, dynamo-fern", Job(COLD, site)),
            against,
            1 / 20,
            self._turns or 2,
            "wall",
        )

    def commands(self) -> None:
        sites = [generated.repository(self._work / f"files-{size}", size) for size in (6500, 650)]
        (moves := self._work / "moves.tsv").write_text(generated.moves(33))
        settle()
        for line in (
            *("check", "check --since first", "check --new-only --since first", "diff first"),
            *(f"mv --from {moves}", "generate", "urls", "tree", "redirects --format nginx"),
        ):
            large, small = (Job([PROGRAM, *line.split()], s, lambda s=s: restore(s)) for s in sites)
            work = f"`{line.replace(str(moves), 'moves.tsv')}`, 6,500 files"
            compare((work, large), ("650 files", small), 11, self._turns or 1)

    def _new_clone(self, name: str) -> Path:
        git(self._work, "clone", "--quiet", str(self._corpus / f"dynamo-{name}.bundle"), name)
        settle()
        return self._work / name

    def _warm_fern(self) -> Path:
        site = self._clone("fern")
        restore(site)
        settle()
        Job(CHECK, site).cost()
        return site

    def _lychee(self) -> tuple[str, Job]:
        site, listing = self._clone("fern"), self._work / "files.txt"
        listing.write_text(git(site, "ls-files", "*.md", "*.mdx"))
        options = ["--offline", "--include-fragments", "--root-dir", site, "--files-from", listing]
        return "lychee", Job(["lychee", *map(str, options)], site, statuses=(0, 2))


WITH_LYCHEE = ("keystroke", "edit", "add", "cold")
USUAL = (*WITH_LYCHEE, "dummy", "build", "fix", "anchors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("rows", nargs="*", choices=(*USUAL, "fern", "commands"))
    parser.add_argument("--turns", type=int, help="how often to run each job")
    options = parser.parse_args()
    print(HEADER, flush=True)
    with tempfile.TemporaryDirectory() as work:
        rows = Rows(options.corpus.resolve(), Path(work), options.turns)
        for name in options.rows or USUAL:
            if name in WITH_LYCHEE and not shutil.which("lychee"):
                print(f"{name} is left out: lychee is not on PATH", file=sys.stderr)
            else:
                getattr(rows, name)()


if __name__ == "__main__":
    main()
