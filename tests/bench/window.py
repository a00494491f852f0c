#!/usr/bin/env python3
"""Works the window with real input, and prints how it keeps up. It needs a desktop of its own."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import Failure, run
from programs import Programs, report

STALL_TARGET_MS = 50
START_TARGET_MS = 100
STARTS = 5
QUIET_SECONDS = 0.3
IDLE_SECONDS = 2
PATIENCE_SECONDS = 600

# Each step is commands of xdotool. The window comes to rest after each command.
STEPS = {
    "zooming": ["mousemove 700 300 keydown w sleep 1 keyup w", "key 0"],
    "searching": ["key ctrl+f", "key e Return"],
    "zooming to a match": ["key Return Escape", "key f"],
    "arrow keys": ["key 0", "key Right Right Down Down Up Left Up Up", "key Escape Escape"],
    "folding": ["key Down space", "key space", "key Down space", "key space"],
    "filtering": ["key ctrl+l r e", "key BackSpace BackSpace Return"],
    "selecting a range": [
        "mousemove 400 240 mousedown 1 mousemove 700 260 sleep 0.1 mousemove 1000 300 mouseup 1",
        "key Escape Escape",
    ],
    "each panel": [f"key ctrl+{number}" for number in range(1, 6)],
    "closing the tab": ["key ctrl+w"],
}


@dataclass(frozen=True)
class Entry:
    when: float
    length: float
    cpu: float


@dataclass(frozen=True)
class Window:
    process: subprocess.Popen[bytes]
    log: Path
    started: float

    def logged(self, kind: str, since: float = 0) -> list[Entry]:
        """Reads bench-window's log, whose last line may be unfinished."""
        lines = [line.split() for line in self.log.read_text().split("\n")[:-1]]
        entries = [Entry(*map(float, numbers)) for word, *numbers in lines if word == kind]
        return [entry for entry in entries if entry.when > since]

    def first_frame(self) -> float:
        while not (frames := self.logged("frame")):
            self.pause(0.05)
        return frames[0].when

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)
        if self.process.poll() is not None or time.monotonic() > self.started + PATIENCE_SECONDS:
            raise Failure("the window has ended, or never comes to rest")

    def cpu_seconds(self) -> float:
        """It includes threads that have ended. The number is that of clock_getcpuclockid()."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def share_of_cpu(self, seconds: float) -> float:
        before = self.cpu_seconds()
        self.pause(seconds)
        return (self.cpu_seconds() - before) / seconds

    def come_to_rest(self) -> None:
        while self.share_of_cpu(QUIET_SECONDS) > 0.005:
            continue

    def megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6

    def report_stall(self, what: str, since: float, detail: str) -> None:
        """A turn also lasts while it waits for the X server, which a busy machine slows."""
        turns = self.logged("turn", since)
        stall = max((turn.length for turn in turns), default=0)
        cpu = max((turn.cpu for turn in turns), default=0)
        detail = f"at most {cpu * 1000:.0f} ms of CPU a turn; {detail}"
        report(what, stall * 1000, "ms blocked", STALL_TARGET_MS, detail)


@contextmanager
def open_window(programs: Programs, *arguments: str | Path) -> Iterator[Window]:
    with tempfile.NamedTemporaryFile() as log:
        started = time.monotonic()
        with subprocess.Popen(programs.helper("window", *arguments), stdout=log) as process:
            try:
                yield Window(process, Path(log.name), started)
            finally:
                process.kill()


def measure_start(programs: Programs) -> None:
    def milliseconds(*arguments: str) -> float:
        with open_window(programs, *arguments) as window:
            return (window.first_frame() - window.started) * 1000

    rounds = [(milliseconds(), milliseconds("--example")) for _ in range(STARTS)]
    empty, example = (min(times) for times in zip(*rounds))
    detail = f"{example:.0f} ms, and an empty libadwaita window {empty:.0f} ms"
    report("first frame of the example", example - empty, "ms more", START_TARGET_MS, detail)


def work(window: Window) -> None:
    shown = window.first_frame()
    window.come_to_rest()
    # Before its first frame, the window is GTK's to set up.
    appeared = min([shown, *(entry.when for entry in window.logged("blank"))])
    detail = f"drawn after {shown - window.started:.2f} s, in {window.megabytes('VmRSS'):,.0f} MB"
    window.report_stall("loading", appeared + 0.01, detail)

    for step, commands in STEPS.items():
        since = time.monotonic()
        cpu = window.cpu_seconds()
        for command in commands:
            run(["xdotool", *command.split()])
            window.come_to_rest()
        window.report_stall(step, since, f"{window.cpu_seconds() - cpu:.2f} s in all")
        if step == "zooming":
            window.pause(IDLE_SECONDS)
            report("idle", round(window.share_of_cpu(IDLE_SECONDS) * 100, 2), "% of a CPU", 0)
    report("peak memory", window.megabytes("VmHWM"), "MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("trace", type=Path, nargs="?", help="without one, it times the start")
    arguments = parser.parse_args()

    if arguments.trace:
        with open_window(Programs(arguments.build), arguments.trace) as window:
            work(window)
    else:
        measure_start(Programs(arguments.build))


if __name__ == "__main__":
    main()
