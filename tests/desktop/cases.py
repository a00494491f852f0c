"""What the desktop tests share: where things are, running programs, and reporting as TAP."""

import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

APP_ID = "io.github.tracelane.Tracelane"
SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TRACELANE_BUILD", SOURCE / "build")).resolve()
PROGRAMS = Path(os.environ.get("TRACELANE_PROGRAMS", BUILD / "app"))
APP = PROGRAMS / "tracelane"
CLI = PROGRAMS / "tracelane-cli"
PATIENCE_SECONDS = 30

# One thread, on which "parse" takes 2.5 ms inside "compile", and a counter.
SMALL_TRACE = """{"traceEvents": [
{"ph": "M", "pid": 7, "tid": 8, "name": "thread_name", "args": {"name": "worker"}},
{"ph": "X", "pid": 7, "tid": 8, "ts": 0, "dur": 10000, "name": "compile"},
{"ph": "X", "pid": 7, "tid": 8, "ts": 1250, "dur": 2500, "name": "parse", "args": {"ratio": 0.25}},
{"ph": "C", "pid": 7, "ts": 500, "name": "load", "args": {"value": 1234.5}}
]}
"""

Value = TypeVar("Value")


def run(*command: str | Path, **environment: str) -> str:
    """Return the standard output of a command, which must succeed."""
    result = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
    return result.stdout


def write(path: Path, text: str = SMALL_TRACE) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


def wait_for(what: str, probe: Callable[[], Value | None]) -> Value:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def run_cases(cases: Iterable[Callable[[Path], None]]) -> None:
    """Give each case an empty folder, and exit. Names on the command line choose among them."""
    chosen = [case for case in cases if case.__name__ in sys.argv or len(sys.argv) == 1]
    failed = False
    print(f"1..{len(chosen)}")
    for number, case in enumerate(chosen, 1):
        with tempfile.TemporaryDirectory(prefix="tracelane-") as folder:
            try:
                case(Path(folder))
                print(f"ok {number} {case.__name__}", flush=True)
            except (AssertionError, OSError, subprocess.SubprocessError):
                traceback.print_exc()
                print(f"not ok {number} {case.__name__}", flush=True)
                failed = True
    sys.exit(failed)
