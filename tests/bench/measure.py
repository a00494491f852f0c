"""Times whole programs."""

import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 3

Command = Sequence[str | Path]


class Failure(Exception):
    """A program failed, or gave the wrong answer."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_bytes: int


def run(command: Command, stdout: int = subprocess.PIPE) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, errors="replace")
    if done.returncode != 0:
        raise Failure(f"exit status {done.returncode}: {done.stderr.strip()}")
    return done


def output_of(command: Command) -> str:
    return run(command).stdout


def cost_of(command: Command) -> Cost:
    """GNU time gives the peak memory, since a child of Python's would inherit Python's own."""
    start = time.perf_counter()
    done = run(["time", "--quiet", "--format", "%M", *command], subprocess.DEVNULL)
    return Cost(time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024)


def best_costs(*commands: Command) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[cost_of(command) for command in commands] for _ in range(ROUNDS)]
    return [min(costs) for costs in zip(*rounds)]
