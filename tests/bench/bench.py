#!/usr/bin/env python3
"""Measure Tracelane, and print each figure beside its target.

Times are wall times, the best of three. Loading is `tracelane-cli info`, and is given as a multiple
of md5sum over the same files. The exit status is 1 if something fails or loads to the wrong rows;
a missed target is only marked.
"""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import python_sampler
import scaling
from measure import Command, Cost, Failure, best_costs, cost_of, output_of
from programs import FRAME_TARGET_MS, Programs, report, timings
from workloads import JSON_CALLS, WORKLOADS, Workload, make_all

HERE = Path(__file__).parent
COMPRESSED_TARGET = 1.3
GROUP_BY = "select name, sum(dur) from slice group by name"
GROUP_BY_TARGET = 2.0
WHY_TARGET = 0.1
ANALYSIS_TARGET = 0.25
# A look-up that took even this much of the time of a scan would not be searching.
LOOK_UP_TARGET_PERCENT = 0.1
PERFETTO_READS = "json-calls json-args instruments perfetto-calls perfetto-sched ftrace".split()


def files_of(trace: Path) -> list[Path]:
    return (
        sorted(path for path in trace.rglob("*") if path.is_file()) if trace.is_dir() else [trace]
    )


@dataclass(frozen=True)
class Bench(Programs):
    perfetto: Path | None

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

    def compare_with_peer(self, name: str, command: Command, load: Cost, md5sum: Cost) -> None:
        peer = cost_of(command)
        detail = (
            f"{peer.seconds:.3f} s, {peer.seconds / load.seconds:.1f} times ours, "
            f"in {peer.peak_bytes / 1e6:,.0f} MB"
        )
        report(name, peer.seconds / md5sum.seconds, "x md5sum", detail=detail)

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

    def look_ups(self, trace: Path) -> None:
        times = timings(self.helper("sql", trace))
        scan = times.pop("scan")
        for name, ms in times.items():
            detail = f"{ms * 1000:.1f} µs"
            report(f"SQL, {name}", ms / scan * 100, "% of a scan", LOOK_UP_TARGET_PERCENT, detail)

    def explore(self, trace: Path, load: Cost, analysis_target: float | None = None) -> None:
        for name, ms in timings(self.helper("frames", trace)).items():
            report(name, ms, "ms", FRAME_TARGET_MS if name.startswith("99") else None)
        for name, ms in timings(self.helper("analysis", trace)).items():
            target = WHY_TARGET if name == "why" else analysis_target
            report(name, ms / 1000 / load.seconds, "of the load", target, f"{ms:.0f} ms")

    def in_window(self, *trace: Path) -> None:
        desktop = HERE.parent / "window" / "on-private-desktop"
        command: Command = [desktop, sys.executable, HERE / "window.py", self.build, *trace]
        print(output_of(command), end="", flush=True)

    def window(self) -> None:
        self.in_window()
        self.in_window(self.inputs / JSON_CALLS.name)

    def shapes_in_window(self) -> None:
        for shape, description in scaling.SHAPES.items():
            print(f" {shape}: {description}", flush=True)
            self.in_window(scaling.shape_file(self, shape, scaling.SHAPE_SLICES))

    def huge_in_window(self) -> None:
        trace = scaling.shape_file(self, "usual", 100_000_000)
        try:
            self.in_window(trace)
        finally:
            trace.unlink()

    def run_workload(self, workload: Workload) -> None:
        trace = self.inputs / workload.name
        rows, problems = self.count_rows(trace, workload.table, "problem")
        if rows != workload.events or problems != workload.problems:
            raise Failure(
                f"{workload.events} rows were written, but {rows} loaded, with {problems} problems"
            )

        load, md5sum = self.load(trace, rows, workload)
        if workload.is_ctf:
            self.compare_with_peer(
                "babeltrace2", ["babeltrace2", "-o", "dummy", trace], load, md5sum
            )
        if self.perfetto and workload.name in PERFETTO_READS:
            command: Command = [self.perfetto, "--query-string", "select 1", trace]
            self.compare_with_peer("Perfetto", command, load, md5sum)
        if workload.compressor:
            self.compare_with_plain(trace, workload.compressor)
        if workload.name == JSON_CALLS.name:
            self.group_by(trace, md5sum)
        if workload.name == "json-args":
            self.look_ups(trace)
        if workload.time_target:
            is_json_calls = workload.name == JSON_CALLS.name
            self.explore(trace, load, ANALYSIS_TARGET if is_json_calls else None)

    def run_trace(self, trace: Path) -> None:
        # Slices, switches and samples often come from a tracer's events, and must not count twice.
        events, *others = self.count_rows(trace, "event", "slice", "sched", "sample", "counter")
        load, _ = self.load(trace, max(events, sum(others)), None)
        self.explore(trace, load)


STUDIES: dict[str, Callable[[Bench], None]] = {
    "growth": scaling.growth,
    "painting": scaling.painting,
    "python-sampler": python_sampler.study,
    "shapes": scaling.shapes,
    "window": Bench.window,
}
# Each takes minutes, or gigabytes of disk.
HEAVY_STUDIES: dict[str, Callable[[Bench], None]] = {
    "larger-than-memory": scaling.larger_than_memory,
    "shapes-in-window": Bench.shapes_in_window,
    "100m-in-window": Bench.huge_in_window,
}


def parse_arguments() -> argparse.Namespace:
    usual = [*(workload.name for workload in WORKLOADS), *STUDIES]
    names = [*usual, *HEAVY_STUDIES]
    parser = argparse.ArgumentParser(
        prog="./run bench",
        description=__doc__,
        epilog=f"The usual names are: {', '.join(usual)}. The heavy: {', '.join(HEAVY_STUDIES)}.",
    )
    parser.add_argument(
        "subjects", nargs="*", metavar="NAME|TRACE", help="the usual ones, if none is given"
    )
    parser.add_argument("--all", action="store_true", help="run the heavy ones too")
    parser.add_argument(
        "--perfetto", type=Path, metavar="PATH", help="a trace_processor_shell to run beside ours"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="multiplies each workload's number of events"
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    for subject in arguments.subjects:
        if subject not in names and not Path(subject).exists():
            parser.error(f"{subject} is neither a benchmark nor a path")
    arguments.subjects = arguments.subjects or (names if arguments.all else usual)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.build.absolute(), arguments.perfetto and arguments.perfetto.absolute())
    studies = STUDIES | HEAVY_STUDIES
    workloads = {
        each.name: replace(each, events=round(each.events * arguments.scale)) for each in WORKLOADS
    }

    needed = {name for name in arguments.subjects if name in workloads}
    if "window" in arguments.subjects or any(workloads[name].compressor for name in needed):
        needed.add(JSON_CALLS.name)
    make_all([workload for name, workload in workloads.items() if name in needed], bench.inputs)

    status = 0
    for subject in arguments.subjects:
        print(subject, flush=True)
        try:
            if subject in workloads:
                bench.run_workload(workloads[subject])
            elif subject in studies:
                studies[subject](bench)
            else:
                bench.run_trace(Path(subject).absolute())
        except Failure as failure:
            print(f"  FAILED: {failure}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
