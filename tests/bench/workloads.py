"""The inputs of the benchmarks, with their targets, and the cache that they are kept in."""

import hashlib
import inspect
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import shapes
import write_instruments
import write_json
import write_lttng
import write_perfetto
import write_text


@dataclass(frozen=True)
class Workload:
    name: str
    write: Callable[[Path, int], None]
    # It must load to this many rows of this table.
    events: int
    table: str
    # A multiple of the time of md5sum, and peak bytes an event.
    time_target: float | None = None
    memory_target: int | None = None
    is_ctf: bool = False
    problems: int = 0
    # The program that compresses it.
    compressor: str | None = None


JSON_CALLS = Workload("json-calls", write_json.calls, 4_000_000, "slice", 1.0, 40)

WORKLOADS = [
    JSON_CALLS,
    Workload("json-args", write_json.arguments, 1_000_000, "slice", 1.0, 120),
    Workload("instruments", write_instruments.export, 400_000, "sample", 3.0, 200),
    Workload("perfetto-calls", write_perfetto.calls, 3_000_000, "slice", 3.6, 40),
    Workload("perfetto-sched", write_perfetto.sched, 4_000_000, "sched", 6.0, 100),
    Workload("ftrace", write_text.ftrace, 1_000_000, "sched", 2.3, 150),
    Workload("ctf-sched", write_lttng.ctf_sched, 4_000_000, "sched", 1.5, 100, is_ctf=True),
    # Its one problem is that no binary is known for its addresses.
    Workload("ust-calls", write_lttng.ctf_calls, 1_000_000, "slice", is_ctf=True, problems=1),
    Workload("ltt", write_lttng.ltt, 1_000_000, "sched"),
    Workload("v8-profile", write_json.v8_profile, 400_000, "sample"),
    Workload("speedscope", write_json.speedscope, 400_000, "sample"),
    Workload("instruments-bundle", write_instruments.bundle, 400_000, "sample"),
    Workload("deep-copy", write_instruments.deep_copy, 400_000, "sample"),
    Workload("perf-script", write_text.perf_script, 100_000, "sample"),
    Workload("folded", write_text.folded, 200_000, "sample"),
    Workload("pyperf", write_text.pyperf, 200_000, "sample"),
    Workload("austin", write_text.austin, 100_000, "sample"),
    Workload("mojo", write_text.mojo, 400_000, "sample"),
    Workload("json-calls-gzip", write_json.calls, JSON_CALLS.events, "slice", compressor="gzip"),
    Workload("json-calls-zstd", write_json.calls, JSON_CALLS.events, "slice", compressor="zstd"),
]


def recipe(workload: Workload) -> str:
    """Changes whenever the input would."""
    code = inspect.getsource(shapes) + Path(inspect.getfile(workload.write)).read_text()
    return f"{workload.events} {hashlib.sha256(code.encode()).hexdigest()}\n"


def make(workload: Workload, folder: Path) -> None:
    path = folder / workload.name
    stamp = folder / f"{workload.name}.recipe"
    if path.exists() and stamp.exists() and stamp.read_text() == recipe(workload):
        return

    print(f"Making {workload.name}\n", end="", flush=True)
    stamp.unlink(missing_ok=True)
    if path.is_dir():
        shutil.rmtree(path)
    if workload.compressor:
        with path.open("wb") as file:
            subprocess.run(
                [workload.compressor, "-c", folder / JSON_CALLS.name], stdout=file, check=True
            )
    else:
        workload.write(path, workload.events)
    stamp.write_text(recipe(workload))


def make_all(workloads: list[Workload], folder: Path) -> None:
    """The compressed inputs go last, as they are made from another."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        for compressed in (False, True):
            jobs = [
                pool.submit(make, each, folder)
                for each in workloads
                if bool(each.compressor) == compressed
            ]
            for job in jobs:
                job.result()
