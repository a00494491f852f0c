#!/usr/bin/env python3
"""Build the fuzzer, seed it with what the tests load, and run each target for a time."""

import argparse
import importlib
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build-fuzz"
FUZZER = WORK / "tests" / "fuzz" / "fuzzer"
STRING_LITERAL = re.compile(r'"(?:[^"\\\n]|\\.){1,40}"')
ENVIRONMENT = {
    **os.environ,
    # GLib's own allocator would hide leaks and stale pointers.
    "G_SLICE": "always-malloc",
    "ASAN_OPTIONS": "malloc_context_size=8:quarantine_size_mb=16",
}


@dataclass
class Target:
    name: str
    tests: str
    sources: str
    example: str

    def path(self, part: str) -> Path:
        return WORK / "targets" / self.name / part


@dataclass
class Outcome:
    cpu_seconds: float
    executions: int
    finding: str | None


def build_fuzzer() -> None:
    if not (WORK / "build.ninja").exists():
        options = ["-Dwindow=false", "-Doptimization=1", "-Db_lundef=false"]
        options += ["-Db_sanitize=address,undefined"]
        options += ["-Dc_args=-fsanitize=fuzzer-no-link"]
        environment = {**os.environ, "CC": "clang"}
        command = ["meson", "setup", str(WORK), str(ROOT), *options]
        subprocess.run(command, env=environment, check=True)
    subprocess.run(["meson", "compile", "-C", WORK, "fuzzer"], check=True)


def list_targets(fuzzer: Path) -> dict[str, Target]:
    lines = subprocess.check_output([fuzzer], env=ENVIRONMENT, text=True).splitlines()
    targets = [Target(*line.split("\t")) for line in lines]
    return {target.name: target for target in targets}


def write_seeds(target: Target, build: Path) -> None:
    """Run the target's tests, which leave their inputs in its corpus."""
    target.path("corpus").mkdir(parents=True, exist_ok=True)
    target.path("corpus/example").write_text(target.example)
    tests = json.loads(subprocess.check_output(["meson", "introspect", "--tests", build]))
    names = [test["name"] for test in tests if re.match(target.tests, test["name"])]
    if target.tests:
        environment = {**os.environ, "TRACELANE_SEEDS": str(target.path("corpus"))}
        command = ["meson", "test", "-C", str(build), *names]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)


def write_common_seeds() -> None:
    """The benchmarks' inputs, a few events long. A target passes over those of other formats."""
    sys.path.append(str(ROOT / "tests" / "bench"))
    (WORK / "seeds").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for workload in importlib.import_module("workloads").WORKLOADS:
            path = Path(folder, workload.name)
            workload.write(path, 24)
            seed = pack_folder(path) if path.is_dir() else path.read_bytes()
            (WORK / "seeds" / workload.name).write_bytes(seed)


def pack_folder(folder: Path) -> bytes:
    """As support/seeds.h says."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    return b"".join(
        f"\n--file--{file.relative_to(folder)}\n".encode() + file.read_bytes() for file in files
    )


def write_dictionary(target: Target) -> None:
    """The words that a parser looks for are the string literals in its source."""
    words: set[bytes] = set()
    for folder in ("app", "model", "tests/fuzz"):
        for source in (ROOT / folder).rglob("*.[ch]"):
            if re.search(target.sources, str(source.relative_to(ROOT))):
                code = re.sub(r'#include.*|\b_\(".*|\'"\'', "", source.read_text())
                words.update(unescape(literal) for literal in STRING_LITERAL.findall(code))
    lines = ['"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in words if word]
    target.path("dictionary").write_text("".join(lines))


def unescape(literal: str) -> bytes:
    return literal[1:-1].encode().decode("unicode_escape").encode("latin-1", "ignore")


def run(fuzzer: Path, target: Target, seconds: int) -> Outcome:
    """Fuzz until the first finding, or for that much processor time."""
    command = [str(fuzzer), str(target.path("corpus")), str(WORK / "seeds")]
    command += [f"-dict={target.path('dictionary')}"]
    command += [f"-artifact_prefix={target.path('finding-')}", "-print_final_stats=1"]
    command += ["-max_len=12000", "-len_control=100", "-malloc_limit_mb=512", "-rss_limit_mb=1024"]
    # In clang 14, the entropic schedule takes four times as long as the parsers do.
    command += ["-entropic=0", "-report_slow_units=1200"]
    with target.path("log").open("w") as log:
        environment = {**ENVIRONMENT, "TRACELANE_FUZZ": target.name}
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
        _, status, usage = os.wait4(process.pid, 0)

    output = target.path("log").read_text(errors="replace")
    executions = re.search(r"number_of_executed_units: (\d+)", output)
    written = re.search(r"Test unit written to (.*)", output)
    return Outcome(
        usage.ru_utime + usage.ru_stime,
        int(executions[1]) if executions else 0,
        None if status == 0 else written[1] if written else str(target.path("log")),
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="targets (default: all)")
    parser.add_argument("--seconds", type=int, default=60, help="processor time for each (60)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    build_fuzzer()
    known = list_targets(FUZZER)
    if not set(arguments.names) <= set(known):
        parser.error("the targets are " + ", ".join(known))
    targets = [known[name] for name in arguments.names or known]
    write_common_seeds()
    for target in targets:
        write_seeds(target, arguments.build)
        write_dictionary(target)

    def run_and_report(target: Target) -> bool:
        outcome = run(FUZZER, target, arguments.seconds)
        figures = f"{outcome.cpu_seconds:5.0f} s {outcome.executions:12,} inputs"
        print(f"{target.name:20}{figures}  {outcome.finding or 'no finding'}", flush=True)
        return outcome.finding is None

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return 0 if all(list(pool.map(run_and_report, targets))) else 1


if __name__ == "__main__":
    sys.exit(main())
