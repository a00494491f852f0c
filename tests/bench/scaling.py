"""How the costs grow with the trace, on the shapes that bench-shape writes."""

import tempfile
from pathlib import Path

from measure import best_costs, cost_of, run
from programs import FRAME_TARGET_MS, Programs, report, timings

SHAPES = {
    "threads": "10,000 threads",
    "processes": "10,000 processes",
    "deep": "stacks 5,000 deep",
    "names": "every name distinct",
    "overlapping": "a thread's slices all overlap",
    "async": "async slices all overlap",
    "flows": "a flow for each slice",
    "reversed": "events in reverse order",
    "shuffled": "events in random order",
    "spanned": "one slice spans all the rest",
}
SHAPE_SLICES = 1_000_000
GROWTH_TARGET = 11
PAINTING_TARGET = 1.5
DATA_LIMIT_MIB = 512
SELF_JOIN = "select count(*) from slice child join slice parent on parent.id = child.parent_id"


def shape_file(programs: Programs, shape: str, count: int) -> Path:
    path = programs.inputs / f"{shape}-{count}"
    source = Path(__file__).with_name("shape.c")
    if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            run(programs.helper("shape", shape, str(count)), file.fileno())
        unfinished.rename(path)
    return path


def report_growth(what: str, small: float, large: float, unit: str, target: float | None) -> None:
    report(what, large / small, "x at a tenth", target, f"{large:,.3g} {unit}")


def report_loading(programs: Programs, small: Path, large: Path) -> None:
    few, many = best_costs(programs.cli("info", small), programs.cli("info", large))
    report_growth("load", few.seconds, many.seconds, "s", GROWTH_TARGET)
    report_growth("peak memory", few.peak_bytes / 1e6, many.peak_bytes / 1e6, "MB", GROWTH_TARGET)


def growth(programs: Programs) -> None:
    report_loading(programs, *(shape_file(programs, "usual", n) for n in (1_000_000, 10_000_000)))


def shapes(programs: Programs) -> None:
    """Quadratic work would grow a hundredfold. Sorting and caches make some of it over tenfold."""
    for shape, description in SHAPES.items():
        print(f" {shape}: {description}, {SHAPE_SLICES:,} slices", flush=True)
        traces = [shape_file(programs, shape, n) for n in (SHAPE_SLICES // 10, SHAPE_SLICES)]
        report_loading(programs, *traces)

        few, many = (cost_of(programs.cli("query", trace, SELF_JOIN)) for trace in traces)
        report_growth("load and join to parents", few.seconds, many.seconds, "s", None)
        less, more = (sum(timings(programs.helper("analysis", t)).values()) for t in traces)
        report_growth("search, statistics, flame graphs", less, more, "ms", None)
        frames = timings(programs.helper("frames", traces[1]))
        report("99th percentile frame", frames["99th percentile frame"], "ms", FRAME_TARGET_MS)


def painting(programs: Programs) -> None:
    def frame(shape: str, count: int) -> float:
        command = programs.fed_with(shape, count, programs.helper("frames", "-"))
        return timings(command)["99th percentile frame"]

    base = frame("usual", 400_000)
    report("400,000 slices on 32 threads", base, "ms a frame", FRAME_TARGET_MS)
    for what, ms in (
        ("100 times the events", frame("usual", 40_000_000)),
        ("10,000 threads", frame("threads", 400_000)),
    ):
        report(what, ms / base, "x as long", PAINTING_TARGET, f"{ms:.2f} ms")


def larger_than_memory(programs: Programs) -> None:
    """The time includes the writing of the trace."""
    limited = ["prlimit", f"--data={DATA_LIMIT_MIB << 20}"]
    for what, shape, count in (
        ("50M slices on 32 threads", "usual", 50_000_000),
        ("50M slices on one thread", "one-thread", 50_000_000),
        ("20M context switches", "switches", 20_000_000),
    ):
        with tempfile.TemporaryDirectory() as folder:
            render = programs.cli("render", "-", "-o", Path(folder) / "picture.png")
            cost = cost_of(programs.fed_with(shape, count, [*limited, *render]))
        report(what, cost.seconds, "s", detail=f"opens and draws within {DATA_LIMIT_MIB} MiB: met")
