"""Runs two jobs in turns, and prints a table row with the ratio of their least times."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

ENVIRONMENT = {name: value for name, value in os.environ.items() if "BYTECODE" not in name}
ENVIRONMENT |= {"FERN_DISABLE_TELEMETRY": "true", "FERN_NO_VERSION_REDIRECTION": "true"}
HEADER = "| Work | Against | Times | Ratio | Target |\n|---|---|---|---|---|"


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the process and all its children."""


class Measurable(Protocol):
    def cost(self) -> Cost: ...


class Job(NamedTuple):
    command: list[str]
    folder: Path
    prepare: Callable[[], object] = lambda: None
    statuses: tuple[int, ...] = (0, 1)
    """The exit statuses of a run that did its work."""

    def cost(self) -> Cost:
        self.prepare()
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen(
            self.command, cwd=self.folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in self.statuses:
            sys.exit(f"{self.command} ended with {process.returncode}")
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def compare(
    work: tuple[str, Measurable],
    against: tuple[str, Measurable],
    target: float,
    turns: int,
    clock: str = "cpu",
) -> None:
    costs = [(work[1].cost(), against[1].cost()) for _ in range(turns)]
    mine, other = (min(getattr(cost, clock) for cost in side) for side in zip(*costs, strict=True))
    ratios = (
        f"1/{1 / ratio:.0f}" if target < 0.1 else f"{ratio:.2f}" for ratio in (mine / other, target)
    )
    times = f"{mine:.3g} s, {other:.3g} s {'CPU' if clock == 'cpu' else clock}"
    print("| " + " | ".join((work[0], against[0], times, *ratios)) + " |", flush=True)
