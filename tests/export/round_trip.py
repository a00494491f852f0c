#!/usr/bin/env python3
"""Exports each trace of a corpus to Perfetto's format, loads it back, and compares the rows.

Every difference must be one that the export reported, and as often as it reported it. The corpus
is a folder with a *.expect.json file for each trace, whose "trace" names it.
"""

import argparse
import gc
import json
import math
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

Row = tuple[Any, ...]

IDLE_UTID = 0
MAX_KEY_SIZE = 1024
# What is lost outside the rows that are compared here.
UNCHECKED = {"omitted_events", "placed_events"}


@cache
def bare_key(key: str) -> str:
    return re.sub(r"^(args|debug)\.", "", key)


class Tables:
    """A trace's rows, with every id replaced by what it stands for."""

    def __init__(self, database: sqlite3.Connection, shift: int) -> None:
        self.database = database
        self.shift = shift
        # What the export should have reported, by kind.
        self.changes: Counter[str] = Counter()

        # An export describes tasks in this order.
        self.processes = self.query("select upid, pid, name from process order by upid")
        self.threads = self.query(
            "select utid, tid, name, upid from thread where utid > 0"
            " order by upid is not null, utid"
        )
        self.upids = {row[0]: place for place, row in enumerate(self.processes)}
        self.utids = {row[0]: place for place, row in enumerate(self.threads)} | {IDLE_UTID: -1}
        self.tracks = {
            track: (name or None, self.utids.get(utid), self.upids.get(upid), cpu)
            for track, name, utid, upid, cpu in self.query(
                "select id, name, utid, upid, cpu from track"
            )
        }
        self.args: dict[int | None, list[Row]] = defaultdict(list)
        for row in self.query(
            "select * from args where arg_set_id in"
            " (select arg_set_id from slice union select arg_set_id from sample) order by rowid"
        ):
            self.args[row[0]].append(row[1:])
        self.stacks: dict[int | None, int | None] = {None: None}
        for stack, parent, *frame in self.query(
            "select s.id, parent_id, name, nullif(module, ''), nullif(file, ''), line, address"
            " from stack s join frame f on f.id = frame_id order by s.id"
        ):
            self.stacks[stack] = hash((self.stacks[parent], repr(frame)))

    def query(self, sql: str) -> list[Row]:
        return self.database.execute(sql).fetchall()

    def slice_args(self, arg_set: int | None) -> Iterator[Row]:
        for key, *values in self.args[arg_set]:
            written = "debug." + bare_key(key)
            if len(written.encode()) > MAX_KEY_SIZE:
                self.changes["omitted_arguments"] += 1
            else:
                self.changes["prefixed_arguments"] += written != key
                yield (written, *values)

    def slices(self) -> dict[int, Row]:
        rows: dict[int, Row] = {}
        ends: dict[int | None, int | None] = {None: None}
        for key, ts, dur, track, category, name, depth, parent, args, cpu_time, stack in self.query(
            "select id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id,"
            " thread_dur, stack_id from slice order by id"
        ):
            end = ends[key] = ts + dur if dur >= 0 else ends[parent]
            self.changes["ended_slices"] += dur < 0 and end is not None
            if dur < 0 and cpu_time is not None:
                self.changes["omitted_cpu_times"] += 1
                cpu_time = None
            rows[key] = (
                (ts + self.shift, -1 if end is None else end - ts, depth, self.tracks[track]),
                cpu_time,
                (name or None, category or None, self.stacks[stack], *self.slice_args(args)),
            )
        return rows

    def samples(self) -> Iterator[Row]:
        for ts, utid, cpu, weight, unit, stack, arg_set in self.query(
            "select ts, utid, cpu, weight, unit, stack_id, arg_set_id from sample"
        ):
            if ts is None:
                self.changes["untimed_samples"] += 1
                continue
            whole = max(math.floor(weight + 0.5) if isinstance(weight, float) else weight, 0)
            args = [arg for arg in self.args[arg_set] if arg[1] is not None]
            self.changes["rounded_weights"] += whole != weight
            self.changes["omitted_sample_arguments"] += len(self.args[arg_set]) - len(args)
            yield ts + self.shift, self.utids.get(utid), cpu, whole, unit, self.stacks[stack], *args

    def timed(self, sql: str) -> Iterator[Row]:
        """The query gives a time, a utid, and anything else."""
        for ts, utid, *rest in self.query(sql):
            yield ts + self.shift, self.utids.get(utid), *rest

    def compared(self) -> dict[str, Counter[Row]]:
        slices = self.slices()
        flows = self.query("select slice_out, slice_in from flow")
        values = self.query("select ts, track_id, value from counter")
        sched = "select ts, utid, dur, cpu, priority, end_state from sched"
        states = "select ts, utid, dur, state, cpu, waker_utid from thread_state"
        return {
            "slice": Counter(slices.values()),
            "flow": Counter((slices[start], slices[end]) for start, end in flows),
            "counter": Counter(
                (ts + self.shift, self.tracks[track], value) for ts, track, value in values
            ),
            "sample": Counter(self.samples()),
            "sched": Counter(self.timed(sched)),
            "thread_state": Counter(
                (*row[:-1], self.utids.get(row[-1])) for row in self.timed(states)
            ),
        }


def compare_tasks(before: Tables, after: Tables) -> Iterator[str]:
    if (len(before.processes), len(before.threads)) != (len(after.processes), len(after.threads)):
        yield "the numbers of processes or threads differ"
    for old, new in zip(before.processes, after.processes):
        before.changes["mapped_pids"] += old[1] != new[1]
        if old[2] and old[2] != new[2]:
            yield f"process {old} became {new}"
    for old, new in zip(before.threads, after.threads):
        before.changes["mapped_tids"] += old[1] != new[1]
        if (old[2] or None, before.upids.get(old[3])) != (new[2], after.upids.get(new[3])):
            yield f"thread {old} became {new}"


def excuse(missing: Counter[Row], added: Counter[Row], kept: int) -> int:
    """Pairs off the rows that agree in their first columns, and returns how many there are."""
    spare: dict[Row, list[Row]] = defaultdict(list)
    for row in added.elements():
        spare[row[:kept]].append(row)
    pairs = [(row, spare[row[:kept]].pop()) for row in missing.elements() if spare[row[:kept]]]
    missing.subtract(old for old, _ in pairs)
    added.subtract(new for _, new in pairs)
    return len(pairs)


def excuse_table(
    table: str, missing: Counter[Row], added: Counter[Row], found: Counter[str]
) -> None:
    if table == "flow":
        found["omitted_flows"] = missing.total()
        missing.clear()
    elif table == "sched":
        found["omitted_end_states"] = excuse(missing, added, 5)
        idle = Counter({row: count for row, count in added.items() if row[1] == -1})
        found["added_idle"] = idle.total()
        added.subtract(idle)
    elif table == "thread_state":
        found["omitted_state_details"] = excuse(missing, added, 4)


def compare(before: Tables, after: Tables, reported: Counter[str]) -> Iterator[str]:
    yield from compare_tasks(before, after)
    copies = after.compared()
    for table, rows in before.compared().items():
        missing, added = rows - copies[table], copies[table] - rows
        excuse_table(table, missing, added, before.changes)
        for word, rest in (("lacks", +missing), ("adds", +added)):
            if rest:
                yield f"{table} {word} {rest.total()} rows, such as {next(iter(rest))}"
    for kind in sorted((reported.keys() | before.changes.keys()) - UNCHECKED):
        if reported[kind] != before.changes[kind]:
            yield f"{kind} was reported {reported[kind]} times, and found {before.changes[kind]}"


def export(cli: str, trace: Path, output: Path, kind: str) -> str:
    command = [cli, "export", str(trace), "-o", str(output), "--as", kind]
    return subprocess.run(command, capture_output=True, check=True, text=True).stderr


def find_faults(cli: str, trace: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        copy, old, new = (Path(name) / file for file in ("copy", "old", "new"))
        try:
            report = export(cli, trace, copy, "perfetto")
            export(cli, trace, old, "sqlite")
            warnings = export(cli, copy, new, "sqlite")
        except subprocess.CalledProcessError as error:
            return [f"{error} {error.stderr}"]

        changes = re.findall(r": export: .* \((\w+): (\d+)\)$", report, re.MULTILINE)
        reported = Counter({kind: int(count) for kind, count in changes})
        faults = [line for line in warnings.splitlines() if "(lost_" not in line]
        with closing(sqlite3.connect(old)) as first, closing(sqlite3.connect(new)) as second:
            before = Tables(first, reported.pop("shifted_times", 0))
            return faults + list(compare(before, Tables(second, 0), reported))


def list_traces(corpus: Path) -> list[Path]:
    cases = {file: json.loads(file.read_text()) for file in corpus.rglob("*.expect.json")}
    return sorted(
        {file.parent / case["trace"] for file, case in cases.items() if "refuse" not in case}
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", required=True, help="the path of tracelane-cli")
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()

    traces = list_traces(arguments.corpus)
    n_failed = 0
    # Rows form no cycles, and looking for some would take half the time.
    with ProcessPoolExecutor(initializer=gc.disable) as pool:
        for trace, faults in zip(traces, pool.map(partial(find_faults, arguments.cli), traces)):
            n_failed += bool(faults)
            for fault in faults:
                print(f"{trace}: {fault}")
    print(f"{len(traces) - n_failed} passed, {n_failed} failed")
    return 1 if n_failed or not traces else 0


if __name__ == "__main__":
    sys.exit(main())
