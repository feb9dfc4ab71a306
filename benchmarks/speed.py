"""Times the product beside its peers, on the corpus and on a repository ten times its size.

Run `nox -s bench -- CORPUS`. Each pair of commands runs in turns, and the least time of each
counts. Peers that are not installed are left out: `lychee` on PATH, Fern in $DYNAMO_NODE.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from large_repository import break_links, generate, moves

SCRIPTS = Path(sys.executable).parent
CHECK = [str(SCRIPTS / "sphinx-dynamo"), "check"]
COLD = [*CHECK, "--no-cache"]
BUILD = [str(SCRIPTS / "sphinx-build"), "-q"]
WITH_US = ["-D", "extensions=myst_parser,sphinx_design,sphinx_dynamo"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if "BYTECODE" not in name}
ENVIRONMENT |= {"FERN_DISABLE_TELEMETRY": "true", "FERN_NO_VERSION_REDIRECTION": "true"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Job(NamedTuple):
    command: list[str]
    folder: Path
    prepare: Callable[[], object] = lambda: None
    runs: int = 7

    def cost(self) -> Cost:
        self.prepare()
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(
            self.command, cwd=self.folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1) and "lychee" not in self.command[0]:
            sys.exit(f"{self.command} ended with {process.returncode}")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(
            time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
        )


def compare(work: str, ours: Job, theirs: Job, limit: float, measure: str = "wall") -> None:
    costs: tuple[list[Cost], list[Cost]] = ([], [])
    for turn in range(max(ours.runs, theirs.runs)):
        for job, runs in zip((ours, theirs), costs, strict=True):
            runs += [job.cost()] if turn < job.runs else []
    mine, other = (min(getattr(cost, measure) for cost in runs) for runs in costs)
    ratio, memory = mine / other, max(cost.megabytes for cost in costs[0])
    shown = (f"1/{1 / r:.1f}" if limit < 0.1 else f"{r:.2f}" for r in (ratio, limit))
    verdict = "met" if ratio <= limit else "MISSED"
    cells = (work, f"{mine:.2f} s / {other:.2f} s {measure}", *shown, verdict, f"{memory:.0f}")
    print("| " + " | ".join(cells) + " |", flush=True)


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def restore(folder: Path, ref: str = "HEAD") -> None:
    git(folder, "reset", "--quiet", "--hard", ref)
    git(folder, "clean", "--quiet", "-fd")
    shutil.rmtree(folder / ".git/sphinx-dynamo", ignore_errors=True)


def against_sphinx(site: Path, out: Path) -> None:
    def build(name: str, *options: str, runs: int = 15) -> Job:
        return Job([*BUILD, *options, "docs", str(out / name)], site, runs=runs)

    compare("cold build / without", build("ours", "-E", *WITH_US), build("stock", "-E"), 1.05)
    compare("rebuild / without", build("ours", *WITH_US, runs=31), build("stock", runs=31), 1.2)
    dummy = build("dummy", "-E", "-b", "dummy")
    compare("cold check / `sphinx-build -b dummy`", Job(COLD, site, runs=15), dummy, 1 / 20)
    first = Job(CHECK, site, lambda: restore(site), runs=15)
    compare("the same, writing the cache", first, dummy, 1 / 20)


def against_fern(site: Path) -> None:
    if node := os.environ.get("DYNAMO_NODE"):
        offline = ["unshare", "-n"] if shutil.which("unshare") and os.geteuid() == 0 else []
        fern = [*offline, f"{node}/node_modules/.bin/fern", "docs", "broken-links", "--strict"]
        compare("cold check / Fern", Job(COLD, site), Job(fern, site / "docs", runs=2), 1 / 20)


def against_lychee(name: str, site: Path, page: str, measure: str) -> None:
    def edit() -> None:
        with open(site / page, "a") as file:
            file.write("\nOne more line.\n")

    if shutil.which("lychee") is None:
        return
    listing = site.with_suffix(".list")
    listing.write_text(git(site, "ls-files", "*.md", "*.mdx"))
    options = ["--offline", "--include-fragments", "--root-dir", site, "--files-from", listing]
    lychee = Job(["lychee", *map(str, options)], site)
    compare(f"cold check / lychee, {name}", Job(COLD, site), lychee, 3, "cpu")
    time.sleep(2)  # a file just written is read again by each run, as it may change unseen
    Job(CHECK, site, edit).cost()
    compare(f"check after an edit / lychee, {name}", Job(CHECK, site, edit), lychee, 0.5, measure)
    restore(site)


def commands(site: Path, move_list: Path) -> dict[str, Job]:
    def job(*arguments: str, then: Callable[[], object] = lambda: None) -> Job:
        return Job([*CHECK[:-1], *arguments], site, lambda: (restore(site), then()), runs=3)

    return {
        "check": job("check"),
        "`mv` of 33 pages": job("mv", "--from", str(move_list)),
        "`generate`": job("generate"),
        "`check --since`": job("check", "--since", "first"),
        "1,000 broken links": job("check", then=lambda: break_links(site, 1000)),
        "`urls`": job("urls"),
    }


def main(corpus: Path, work: Path) -> None:
    print("| Work | Times | Ratio | Target | | MB |\n|---|---|---|---|---|---|")
    for name in ("sphinx", "fern"):
        git(work, "clone", "--quiet", str(corpus / f"dynamo-{name}.bundle"), name)
    against_sphinx(work / "sphinx", work)
    against_fern(work / "fern")
    against_lychee("dynamo-fern", work / "fern", "docs/fern/welcome.mdx", "cpu")

    cold = Job(CHECK, work / "fern", lambda: restore(work / "fern"), runs=3)
    compare(
        "`check --since` / cold check, dynamo-fern",
        cold._replace(command=[*CHECK, "--since", "tabs"]),
        cold,
        3,
    )
    cold = Job(CHECK, work / "sphinx", lambda: restore(work / "sphinx", "before-reorg"), runs=5)
    move = [*CHECK[:-1], "mv", "--from", str(corpus / "reorg-moves.tsv")]
    compare("`mv` of 33 pages / cold check, dynamo-sphinx", cold._replace(command=move), cold, 3)

    sites = [generate(work / f"generated-{size}", size) for size in (650, 6500)]
    against_lychee("6,500 files", sites[1], "docs/part-0/page-0.md", "wall")
    (work / "moves.tsv").write_text(moves(33))
    small, large = (commands(site, work / "moves.tsv") for site in sites)
    for name in list(large)[1:-1]:
        compare(f"{name} / cold check, 6,500 files", large[name], large["check"], 3)
    for name in large:
        compare(f"{name}, 6,500 files / 650", large[name], small[name], 11)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
