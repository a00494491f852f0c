"""The formats that are lines of text, and Austin's binary twin of one."""

from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from shapes import (
    FUNCTIONS,
    IDLE,
    PID,
    TASK_NAMES,
    address_of,
    backtraces,
    context_switches,
    source_of,
)

INTERVAL_US = 1000


def ftrace(path: Path, count: int) -> None:
    task_columns = {tid: f"{name:>16}-{tid:<7}" for tid, name in TASK_NAMES.items()}
    with path.open("w") as file:
        file.write("# tracer: nop\n#\n")
        for time, cpu, leaving, state, arriving in context_switches(count):
            # Slowed tenfold, so that switches stay apart at a microsecond's precision.
            start = f"{task_columns[leaving]} [{cpu:03}] d..2. {time // 100 / 1e6:12.6f}: sched"
            name = TASK_NAMES[arriving]
            if arriving != IDLE:
                file.write(
                    f"{start}_waking: comm={name} pid={arriving} prio=120 target_cpu={cpu:03}\n"
                )
            file.write(
                f"{start}_switch: prev_comm={TASK_NAMES[leaving]} prev_pid={leaving} prev_prio=120 "
                f"prev_state={'RSD'[state]} ==> "
                f"next_comm={name} next_pid={arriving} next_prio=120\n"
            )


def spelled_stacks(count: int, frames: list[str]) -> Iterator[tuple[int, list[str]]]:
    return ((tid, [frames[function] for function in stack]) for tid, stack in backtraces(count))


def perf_script(path: Path, count: int) -> None:
    frames = [
        f"\t{address_of(n):16x} {name}+0x1c (/usr/bin/server)\n" for n, name in enumerate(FUNCTIONS)
    ]
    with path.open("w") as file:
        for serial, (tid, stack) in enumerate(spelled_stacks(count, frames)):
            file.write(
                f"server {PID}/{tid} [{tid % 8:03}] {1 + serial / 8000:12.6f}: 125000 cycles:\n"
            )
            file.write("".join(reversed(stack)) + "\n")


def folded(path: Path, count: int) -> None:
    with path.open("w") as file:
        for serial, (_, stack) in enumerate(spelled_stacks(count, FUNCTIONS)):
            file.write(f"{';'.join(stack)} {1 + serial % 9}\n")


def pyperf(path: Path, count: int) -> None:
    frames = [f"    {name.replace('::', '.')}\n" for name in FUNCTIONS]
    with path.open("w") as file:
        for tid, stack in spelled_stacks(count, frames):
            file.write("".join(reversed(stack)))
            file.write(f"PID: {PID} TID: {tid} (python3)\nGIL State: GIL on This Thread\n\n")
        file.write(f"{count} samples collected\n0 samples lost\n")


def python_frames() -> list[tuple[str, str, int]]:
    return [
        (f"{source_of(n)}.py", name.replace("::", "."), n + 1) for n, name in enumerate(FUNCTIONS)
    ]


AUSTIN_METADATA = {"austin": "3.7.0", "interval": str(INTERVAL_US), "mode": "wall"}


def austin(path: Path, count: int) -> None:
    frames = [f"{source}:{name}:{line}" for source, name, line in python_frames()]
    with path.open("w") as file:
        file.writelines(f"# {key}: {value}\n" for key, value in AUSTIN_METADATA.items())
        for tid, stack in spelled_stacks(count, frames):
            file.write(f"P{PID};T0:{tid};{';'.join(stack)} {INTERVAL_US}\n")


class Mojo(IntEnum):
    METADATA = 1
    SAMPLE = 2
    DEFINE_FRAME = 3
    FRAME = 5
    TIME = 9
    DEFINE_STRING = 11


def mojo_number(value: int) -> bytes:
    """The first byte has only six bits of the value, since it also holds the sign."""
    digits = [value & 0x3F]
    value >>= 6
    while value:
        digits[-1] |= 0x80
        digits.append(value & 0x7F)
        value >>= 7
    return bytes(digits)


def mojo_event(kind: Mojo, *fields: int | str) -> bytes:
    return bytes([kind]) + b"".join(
        mojo_number(field) if isinstance(field, int) else field.encode() + b"\0" for field in fields
    )


def mojo_definition(function: int, source: str, name: str, line: int) -> bytes:
    source_key, name_key = 2 + 2 * function, 3 + 2 * function
    return (
        mojo_event(Mojo.DEFINE_STRING, source_key, source)
        + mojo_event(Mojo.DEFINE_STRING, name_key, name)
        + mojo_event(Mojo.DEFINE_FRAME, function, source_key, name_key, line, line, 1, 20)
    )


def mojo(path: Path, count: int) -> None:
    undefined = {n: mojo_definition(n, *frame) for n, frame in enumerate(python_frames())}
    references = [mojo_event(Mojo.FRAME, n) for n in range(len(FUNCTIONS))]
    with path.open("wb") as file:
        file.write(b"MOJ" + mojo_number(3))
        file.writelines(mojo_event(Mojo.METADATA, *item) for item in AUSTIN_METADATA.items())
        for tid, stack in backtraces(count):
            file.write(mojo_event(Mojo.SAMPLE, PID, 0, f"{tid:x}") + undefined.pop(stack[-1], b""))
            file.write(b"".join([references[function] for function in stack]))
            file.write(mojo_event(Mojo.TIME, INTERVAL_US))
