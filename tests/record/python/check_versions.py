#!/usr/bin/env python3
"""Check the Python sampler against real interpreters.

For each one: the table of offsets against its headers, the recording tests, a known split of time,
and, if py-spy is on PATH, that both see the same names, files and lines.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from check_offsets import differences, output_of

HERE = Path(__file__).resolve().parent
VERSIONS = "3.6 3.7 3.8 3.9 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t".split()
SPLIT_ROUNDS = "60"
SPLIT_TOLERANCE = 3.0

# Each frame of each sample. The innermost comes first.
FRAMES = """
with recursive frames as (
  select id as sample_id, stack_id, weight from sample union all
  select sample_id, parent_id, weight from frames join stack on stack.id = stack_id)
select sample_id, weight, frame.name, file, line
from frames join stack on stack.id = stack_id join frame on frame.id = frame_id
order by sample_id, depth desc
"""


class Fault(Exception):
    """The sampler is wrong."""


@dataclass(frozen=True)
class Subject:
    python: Path
    build: Path
    trace: Path

    @property
    def cli(self) -> Path:
        return self.build / "app" / "tracelane-cli"

    def recording(self, program: str, *arguments: str) -> list[str | Path]:
        record: list[str | Path] = [self.cli, "record", "--python", "-o", self.trace, "--"]
        return [*record, self.python, HERE / "programs" / program, *arguments]

    def stacks(self) -> list[list[dict[str, Any]]]:
        samples: dict[int, list[dict[str, Any]]] = {}
        for row in json.loads(output_of(self.cli, "query", self.trace, FRAMES, "--format", "json")):
            samples.setdefault(row["sample_id"], []).append(row)
        return list(samples.values())


def check_offsets(subject: Subject) -> str:
    if faults := differences(subject.python):
        raise Fault("; ".join(faults))
    return "ok"


def check_tests(subject: Subject) -> str:
    folder = subject.build / "tests" / "record" / "python"
    environment = os.environ | {
        "G_TEST_BUILDDIR": str(folder),
        "G_TEST_SRCDIR": str(HERE),
        "TRACELANE_CLI": str(subject.cli),
        "TRACELANE_TEST_PYTHON": str(subject.python),
    }
    done = subprocess.run(folder / "test-python-recording", env=environment, capture_output=True)
    if done.returncode != 0:
        raise Fault(done.stderr.decode(errors="replace").strip())
    return "ok"


def check_split(subject: Subject) -> str:
    done = subprocess.run(
        subject.recording("split.py", SPLIT_ROUNDS), capture_output=True, text=True, check=True
    )
    truth = {name: float(share) for name, share in map(str.split, done.stdout.splitlines())}
    frames = [frame for stack in subject.stacks() for frame in stack]
    times = {name: sum(each["weight"] for each in frames if each["name"] == name) for name in truth}
    error = max(abs(100 * times[phase] / sum(times.values()) - truth[phase]) for phase in truth)
    if error > SPLIT_TOLERANCE:
        raise Fault(f"off by {error:.1f} points")
    return f"within {error:.1f} points"


def check_py_spy(subject: Subject) -> str:
    if not shutil.which("py-spy"):
        return "not installed"

    pipe = subprocess.PIPE
    command = subject.recording("names.py", "--stay")
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as recorder:
        assert recorder.stdout
        recorder.stdout.readline()
        pid = Path(f"/proc/{recorder.pid}/task/{recorder.pid}/children").read_text().strip()
        dump = subprocess.run(["py-spy", "dump", "--json", "--pid", pid], capture_output=True)
    threads = json.loads(dump.stdout) if dump.returncode == 0 else []
    # The main thread has moved on between the two.
    parked = [each["frames"] for each in threads if each["os_thread_id"] != int(pid)]
    if not parked or not all(parked):
        return "cannot read this build"

    # py-spy leaves out the class. From 3.13 it also has a frame with no line, which is the
    # interpreter's own and calls a constructor.
    ours = {
        tuple((each["name"].split(".")[-1], each["file"], each["line"]) for each in stack)
        for stack in subject.stacks()
    }
    for frames in parked:
        shown = [each for each in frames if each["line"]]
        theirs = tuple((each["name"], each["filename"], each["line"]) for each in shown)
        if theirs not in ours:
            raise Fault(f"only py-spy has {theirs}")
    return f"agrees on {len(parked)} stacks"


CHECKS: dict[str, Callable[[Subject], str]] = {
    "offsets": check_offsets,
    "tests": check_tests,
    "split": check_split,
    "py-spy": check_py_spy,
}


def install(folder: Path, version: str) -> Path:
    package = "python-freethreading" if version.endswith("t") else "python"
    python = folder / version / "bin" / "python"
    if not python.exists():
        wanted = f"{package}={version.removesuffix('t')}"
        output_of("micromamba", "create", "-qyp", folder / version, "-c", "conda-forge", wanted)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpreters", nargs="*", type=Path, metavar="PYTHON")
    parser.add_argument(
        "--conda",
        type=Path,
        metavar="FOLDER",
        help="check every version from conda-forge, which micromamba installs there if need be",
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    if arguments.conda:
        arguments.interpreters += [install(arguments.conda.absolute(), each) for each in VERSIONS]
    if not arguments.interpreters:
        parser.error("give interpreters, or --conda")

    status = 0
    for python in arguments.interpreters:
        print(python, output_of(python, "--version").strip(), flush=True)
        with tempfile.TemporaryDirectory() as folder:
            subject = Subject(python.absolute(), arguments.build.absolute(), Path(folder, "trace"))
            for name, check in CHECKS.items():
                try:
                    print(f"  {name:<10}{check(subject)}", flush=True)
                except (Fault, subprocess.CalledProcessError) as fault:
                    print(f"  {name:<10}FAILED: {fault}", flush=True)
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
