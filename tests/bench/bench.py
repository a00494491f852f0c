#!/usr/bin/env python3
"""Measure Tracelane, and print each figure beside its target.

Times are wall times, the best of three. Loading is `tracelane-cli info`, and is given as a multiple
of md5sum over the same files. The exit status is 1 if something fails or loads to the wrong rows;
a missed target is only marked.
"""

import argparse
import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from measure import Command, Cost, Failure, best_costs, output_of
from workloads import JSON_CALLS, WORKLOADS, Workload, make_all

COMPRESSED_TARGET = 1.3
GROUP_BY = "select name, sum(dur) from slice group by name"
GROUP_BY_TARGET = 2.0
FRAME_TARGET_MS = 8.0
ANALYSIS_TARGET = 0.25


def report(
    what: str, figure: float, unit: str, target: float | None = None, detail: str = ""
) -> None:
    verdict = (
        "" if target is None else f"target {target:<5g}{'met' if figure <= target else 'MISSED'}"
    )
    print(f"  {what:<28}{figure:9.2f} {unit:<15}{verdict:<20}{detail}".rstrip(), flush=True)


def files_of(trace: Path) -> list[Path]:
    return (
        sorted(path for path in trace.rglob("*") if path.is_file()) if trace.is_dir() else [trace]
    )


@dataclass(frozen=True)
class Bench:
    build: Path

    @property
    def inputs(self) -> Path:
        return self.build / "bench-inputs"

    def cli(self, *arguments: str | Path) -> Command:
        return [self.build / "app" / "tracelane-cli", *arguments]

    def count_rows(self, trace: Path, *tables: str) -> list[int]:
        sql = "select " + ", ".join(
            f"(select count(*) from {table}) as n_{table}" for table in tables
        )
        return list(
            json.loads(output_of(self.cli("query", trace, sql, "--format", "json")))[0].values()
        )

    def load(self, trace: Path, events: int, workload: Workload | None) -> tuple[Cost, Cost]:
        """Returns the costs of loading and of md5sum."""
        files = files_of(trace)
        load, md5sum = best_costs(self.cli("info", trace), ["md5sum", "--", *files])
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        report(
            "load",
            load.seconds / md5sum.seconds,
            "x md5sum",
            workload.time_target if workload else None,
            f"{load.seconds:.3f} s for {megabytes:,.0f} MB",
        )
        report(
            "peak memory",
            load.peak_bytes / max(events, 1),
            "bytes an event",
            workload.memory_target if workload else None,
            f"{load.peak_bytes / 1e6:,.0f} MB for {events:,} events",
        )
        return load, md5sum

    def compare_with_babeltrace(self, trace: Path, load: Cost, md5sum: Cost) -> None:
        (peer,) = best_costs(["babeltrace2", "-o", "dummy", trace])
        detail = f"{peer.seconds:.3f} s, {peer.seconds / load.seconds:.1f} times ours"
        report("babeltrace2", peer.seconds / md5sum.seconds, "x md5sum", detail=detail)

    def compare_with_plain(self, trace: Path, compressor: str) -> None:
        load, unpack, plain = best_costs(
            self.cli("info", trace),
            [compressor, "-dc", trace],
            self.cli("info", self.inputs / JSON_CALLS.name),
        )
        detail = f"{compressor} -d takes {unpack.seconds:.3f} s, a plain load {plain.seconds:.3f} s"
        report(
            "load, against unpacking",
            load.seconds / max(unpack, plain).seconds,
            "x the longer",
            COMPRESSED_TARGET,
            detail,
        )

    def group_by(self, trace: Path, md5sum: Cost) -> None:
        query, nothing = best_costs(
            self.cli("query", trace, GROUP_BY), self.cli("query", trace, "select 1")
        )
        seconds = query.seconds - nothing.seconds
        detail = f"{seconds:.3f} s after loading"
        report("SQL, group by name", seconds / md5sum.seconds, "x md5sum", GROUP_BY_TARGET, detail)

    def timings(self, program: str, trace: Path) -> list[tuple[str, float]]:
        """Runs a program that prints names and milliseconds, if it has been built."""
        path = self.build / "tests" / program
        lines = output_of([path, trace]).splitlines() if path.exists() else []
        return [(name, float(ms)) for name, ms in (line.rsplit("\t", 1) for line in lines)]

    def explore(self, trace: Path, load: Cost) -> None:
        for name, ms in self.timings("bench-frames", trace):
            report(name, ms, "ms a frame", FRAME_TARGET_MS)
        for name, ms in self.timings("bench-analysis", trace):
            report(name, ms / 1000 / load.seconds, "of the load", ANALYSIS_TARGET, f"{ms:.0f} ms")

    def run_workload(self, workload: Workload) -> None:
        trace = self.inputs / workload.name
        rows, problems = self.count_rows(trace, workload.table, "problem")
        if rows != workload.events or problems:
            raise Failure(
                f"{workload.events} rows were written, but {rows} loaded, with {problems} problems"
            )

        load, md5sum = self.load(trace, rows, workload)
        if workload.is_ctf:
            self.compare_with_babeltrace(trace, load, md5sum)
        if workload.compressor:
            self.compare_with_plain(trace, workload.compressor)
        if workload.name == JSON_CALLS.name:
            self.group_by(trace, md5sum)
        if workload.time_target:
            self.explore(trace, load)

    def run_trace(self, trace: Path) -> None:
        # Slices, switches and samples often come from a tracer's events, and must not count twice.
        events, *others = self.count_rows(trace, "event", "slice", "sched", "sample", "counter")
        load, _ = self.load(trace, max(events, sum(others)), None)
        self.explore(trace, load)


def parse_arguments() -> argparse.Namespace:
    names = [workload.name for workload in WORKLOADS]
    parser = argparse.ArgumentParser(
        prog="./run bench", description=__doc__, epilog=f"The workloads are: {', '.join(names)}."
    )
    parser.add_argument(
        "subjects", nargs="*", metavar="NAME|TRACE", help="every workload, if none is given"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="multiplies each workload's number of events"
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    for subject in arguments.subjects:
        if subject not in names and not Path(subject).exists():
            parser.error(f"{subject} is neither a workload nor a path")
    arguments.subjects = arguments.subjects or names
    return arguments


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.build.absolute())
    workloads = {
        each.name: replace(each, events=round(each.events * arguments.scale)) for each in WORKLOADS
    }

    needed = {name for name in arguments.subjects if name in workloads}
    if any(workloads[name].compressor for name in needed):
        needed.add(JSON_CALLS.name)
    make_all([workload for name, workload in workloads.items() if name in needed], bench.inputs)

    status = 0
    for subject in arguments.subjects:
        print(subject, flush=True)
        try:
            if subject in workloads:
                bench.run_workload(workloads[subject])
            else:
                bench.run_trace(Path(subject).absolute())
        except Failure as failure:
            print(f"  FAILED: {failure}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
