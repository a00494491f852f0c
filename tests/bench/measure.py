"""Times whole programs."""

import os
import subprocess
import tempfile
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


def fail(command: Command, status: int, complaint: bytes) -> Failure:
    words = complaint.decode(errors="replace").strip()
    return Failure(f"{Path(command[0]).name} exited with {status}: {words}")


def output_of(command: Command) -> str:
    done = subprocess.run(command, capture_output=True)
    if done.returncode != 0:
        raise fail(command, done.returncode, done.stderr)
    return done.stdout.decode()


def cost_of(command: Command) -> Cost:
    with tempfile.TemporaryFile() as complaints:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=complaints)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            complaints.seek(0)
            raise fail(command, process.returncode, complaints.read())
    return Cost(seconds, usage.ru_maxrss * 1024)


def best_costs(*commands: Command) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[cost_of(command) for command in commands] for _ in range(ROUNDS)]
    return [min(costs) for costs in zip(*rounds)]
