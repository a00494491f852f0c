#!/usr/bin/python3
"""Records real runtimes, and checks the names and the split of time that each program measures.

Usage: try-clients.py TRACELANE_CLI [PYTHON_WITH_LLVMLITE]

It needs node, and a C compiler with libdnnl-dev. Node's names are also compared with perf's. What
is not installed is skipped, and said to be.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

TOLERANCE = 3

# Each program prints the share of "heavy" in the CPU time of "heavy" and "light".
NODE = """
function heavy(n) { let x = 0; for (let i = 0; i < n; i++) x = (x * 31 + i) % 1000003; return x; }
function light(n) { let x = 0; for (let i = 0; i < n; i++) x = (x * 31 + i) % 1000003; return x; }
function time(work, n) {
  const before = process.cpuUsage();
  work(n);
  const spent = process.cpuUsage(before);
  return spent.user + spent.system;
}
let a = 0, b = 0;
for (let i = 0; i < 40; i++) { a += time(heavy, 6e6); b += time(light, 2e6); }
console.log(100 * a / (a + b));
"""

LLVMLITE = '''
import ctypes, time
import llvmlite.binding as llvm

CODE = """
define void @NAME(i64 %n) {
  %cell = alloca i64
  br label %loop
loop:
  %i = phi i64 [%n, %0], [%next, %loop]
  store volatile i64 %i, ptr %cell
  %next = sub i64 %i, 1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}"""
llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
spent, addresses = {"heavy": 0.0, "light": 0.0}, set()
for name, count in [("heavy", 300_000_000), ("light", 100_000_000)] * 6:
    machine = llvm.Target.from_default_triple().create_target_machine()
    module = llvm.parse_assembly(CODE.replace("NAME", name))
    with llvm.create_mcjit_compiler(module, machine) as engine:
        engine.enable_jit_events()
        engine.finalize_object()
        address = engine.get_function_address(name)
        addresses.add(address)
        start = time.thread_time()
        ctypes.CFUNCTYPE(None, ctypes.c_int64)(address)(count)
        spent[name] += time.thread_time() - start
assert len(addresses) < 12, "no address was reused"
print(100 * spent["heavy"] / sum(spent.values()))
'''

ONEDNN = """
#include <dnnl.h>
static float a[256 * 256], b[256 * 256], c[256 * 256];
int main(void) {
  for (int i = 0; i < 3000; i++)
    dnnl_sgemm('N', 'N', 256, 256, 256, 1, a, 256, b, 256, 0, c, 256);
}
"""

GENERATED_SAMPLES = """
select frame.name, count(*) as samples from sample join stack on stack.id = stack_id
join frame on frame.id = frame_id where module = '[jit]' group by 1
"""


class Skipped(Exception):
    """What the check needs is not installed."""


def run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def record(cli: str, folder: Path, *command: str) -> tuple[str, Counter[str]]:
    """The program's output, and the samples of each generated function."""
    output = run(folder, cli, "record", "--jit", "-o", "out.pftrace", "--", *command)
    rows = json.loads(run(folder, cli, "query", "out.pftrace", GENERATED_SAMPLES, "--format=json"))
    return output, Counter({row["name"]: row["samples"] for row in rows})


def count(samples: Counter[str], pattern: str) -> int:
    return sum(number for name, number in samples.items() if re.search(pattern, name))


def check_split(output: str, samples: Counter[str]) -> str:
    measured = float(output)
    recorded = 100 * count(samples, r"\bheavy\b") / count(samples, r"\b(heavy|light)\b")
    assert abs(recorded - measured) <= TOLERANCE, (recorded, measured)
    return f"heavy has {recorded:.1f}% of the samples and {measured:.1f}% of the time"


def need(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            raise Skipped(f"no {program}")


def node(option: str, cli: str, folder: Path) -> str:
    need("node")
    (folder / "app.js").write_text(NODE)
    return check_split(*record(cli, folder, "node", option, "app.js"))


def node_beside_perf(cli: str, folder: Path) -> str:
    need("node", "perf")
    (folder / "app.js").write_text(NODE)
    command = ("node", "--perf-prof", "app.js")
    run(folder, "perf", "record", "-operf.data", "-N", "-ecpu-clock", "-F999", "-kmono", *command)
    run(folder, "perf", "--buildid-dir", ".", "inject", "--jit", "-iperf.data", "-onamed")
    report = run(folder, "perf", "report", "-i", "named", "--stdio", "-F", "overhead,symbol")
    theirs = [name.strip() for name in re.findall(r"%\s+\[\.\] (JS:.*)", report)[:2]]
    ours = [name for name, _ in record(cli, folder, *command)[1].most_common(2)]
    assert ours == theirs, (ours, theirs)
    return f"both lead with {' and '.join(ours)}"


def llvmlite(python: str | None, cli: str, folder: Path) -> str:
    if not python:
        raise Skipped("no Python with llvmlite was named")
    return check_split(*record(cli, folder, python, "-c", LLVMLITE))


def onednn(setting: str, cli: str, folder: Path) -> str:
    need("cc")
    (folder / "gemm.c").write_text(ONEDNN)
    try:
        run(folder, "cc", "gemm.c", "-ldnnl", "-o", "gemm")
    except subprocess.CalledProcessError as error:
        raise Skipped("no libdnnl-dev") from error
    settings = (f"ONEDNN_JIT_PROFILE={setting}", "OMP_NUM_THREADS=1", f"JITDUMPDIR={folder}")
    samples = record(cli, folder, "env", *settings, "./gemm")[1]
    named, total = count(samples, "^(?!0x)"), sum(samples.values())
    assert named >= 0.99 * total > 0, samples
    return f"{named} of {total} samples are named, most in {samples.most_common(1)[0][0]}"


def main(cli: str, python: str | None = None) -> None:
    checks: dict[str, Callable[[str, Path], str]] = {
        "Node, jitdump": partial(node, "--perf-prof"),
        "Node, perf map": partial(node, "--perf-basic-prof"),
        "Node, beside perf": node_beside_perf,
        "llvmlite, Intel's API": partial(llvmlite, python),
        "oneDNN, Intel's API": partial(onednn, "1"),
        "oneDNN, perf map": partial(onednn, "2"),
        "oneDNN, jitdump": partial(onednn, "4"),
    }
    for name, check in checks.items():
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"{name}: {check(str(Path(cli).resolve()), Path(folder))}")
            except Skipped as reason:
                print(f"{name}: skipped, {reason}")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
