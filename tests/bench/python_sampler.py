"""Measures the CPU time that sampling CPython takes a tick, beside Austin and py-spy."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import ROUNDS, Command, Failure, output_of
from programs import Programs, report

SHORT_SECONDS = 2
LONG_SECONDS = 10
RATE = 100
# Four that compute, and the main thread.
THREADS = 5
TARGET = 0.33


def samplers(programs: Programs, pid: str, output: Path) -> dict[str, Command]:
    austin: Command = ["austin", "-i", f"{1000 // RATE}ms", "-o", output, "-p", pid]
    py_spy: Command = ["py-spy", "record", "-r", str(RATE), "-o", output, "-p", pid]
    every: dict[str, Command] = {
        "ours": programs.cli("record", "--python", "--rate", str(RATE), "-o", output, "--pid", pid),
        "Austin": austin,
        "Austin -b": [*austin, "-b"],
        "py-spy": [*py_spy, "-f", "speedscope", "--idle", "--nonblocking"],
    }
    return {name: command for name, command in every.items() if shutil.which(command[0])}


def sample_for(
    seconds: float, programs: Programs, command: Command, output: Path
) -> tuple[float, float]:
    """Returns the sampler's CPU time, and the ticks that are in what it wrote."""
    output.unlink(missing_ok=True)
    sampler = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(seconds)
    os.kill(sampler.pid, signal.SIGINT)
    usage = os.wait4(sampler.pid, 0)[2]

    count = programs.cli("query", output, "select count(*) from sample", "--format", "csv")
    return usage.ru_utime + usage.ru_stime, int(output_of(count).split()[-1]) / THREADS


def seconds_a_tick(programs: Programs, command: Command, output: Path) -> float:
    """A short run is subtracted from a long one, which leaves out starting and ending."""
    short_time, short_ticks = sample_for(SHORT_SECONDS, programs, command, output)
    long_time, long_ticks = sample_for(LONG_SECONDS, programs, command, output)
    if long_ticks <= short_ticks:
        raise Failure(f"{command[0]} took no samples")
    return (long_time - short_time) / (long_ticks - short_ticks)


def study(programs: Programs) -> None:
    command: Command = [sys.executable, Path(__file__).with_name("python_workload.py")]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as workload,
    ):
        assert workload.stdout
        workload.stdout.readline()
        output = Path(folder, "profile")
        commands = samplers(programs, str(workload.pid), output)
        rounds = [
            [seconds_a_tick(programs, each, output) for each in commands.values()]
            for _ in range(ROUNDS)
        ]

    # The least of several differences would reward a slow short run.
    costs = {name: median(each[index] for each in rounds) for index, name in enumerate(commands)}
    ours = costs.pop("ours")
    report("CPU time a tick", ours * 1e6, "µs")
    for name, cost in costs.items():
        target = TARGET if name == "Austin" else None
        report(f"against {name}", ours / cost, "of its time", target, f"{cost * 1e6:.0f} µs")
    if not costs:
        print("  Put austin and py-spy on PATH to compare with them.")
