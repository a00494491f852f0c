"""The activity of an imaginary server, which the writers spell in each format.

Everything is seeded, so an input is the same on every machine.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

PID = 100
TIDS = range(101, 133)
CPUS = 16
TASKS = range(1000, 3000)
IDLE = 0
START = 10**9
RUNNABLE, SLEEPING, BLOCKED = range(3)

VERBS = (
    "route render index load verify sign pack split match read write queue retry sort send".split()
)


def invent_functions(count: int) -> list[str]:
    choose = random.Random(1).choice
    return [
        f"{choose(VERBS)}::{choose(VERBS).capitalize()}{n}::{choose(VERBS)}" for n in range(count)
    ]


FUNCTIONS = invent_functions(4000)
TASK_NAMES = {IDLE: "swapper"} | {tid: f"{VERBS[tid % len(VERBS)]}-{tid % 97}" for tid in TASKS}


def address_of(function: int) -> int:
    return 0x100004000 + 64 * function


def source_of(function: int) -> str:
    return f"src/{VERBS[function % len(VERBS)]}/{function % 200}"


# The thread, the function, when it was called, and when it returned (None as it is called).
CallEdge = tuple[int, int, int, int | None]


def call_edges(count: int) -> Iterator[CallEdge]:
    """Yield each of `count` calls twice, as it starts and as it ends, in time order.

    Threads take turns in bursts. Stacks hover about 14 deep. A function has a few usual callees.
    """
    generator = random.Random(2)
    uniform, exponential = generator.random, generator.expovariate
    open_calls: dict[int, list[tuple[int, int]]] = {tid: [] for tid in TIDS}
    clock = START
    unfinished = count

    while unfinished:
        tid = generator.choice(TIDS)
        frames = open_calls[tid]
        for _ in range(generator.randint(1, 199)):
            clock += int(exponential(1.0) * 900) + 1
            if frames and (count == 0 or uniform() > 0.62 - len(frames) / 120):
                function, called = frames.pop()
                unfinished -= 1
                yield tid, function, called, clock
            elif count:
                caller = frames[-1][0] if frames else tid - TIDS[0]
                function = (31 * caller + 1 + int(exponential(0.7))) % len(FUNCTIONS)
                frames.append((function, clock))
                count -= 1
                yield tid, function, clock, None


def backtraces(count: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield a thread and its functions, outermost first, at each of `count` calls."""
    stacks: dict[int, tuple[int, ...]] = dict.fromkeys(TIDS, ())
    for tid, function, _, returned in call_edges(count):
        if returned is None:
            stacks[tid] += (function,)
            yield tid, stacks[tid]
        else:
            stacks[tid] = stacks[tid][:-1]


class Switch(NamedTuple):
    time: int
    cpu: int
    leaving: int
    state: int
    arriving: int


def context_switches(count: int) -> Iterator[Switch]:
    """Yield switches in time order. A task that slept lately is likely to be the next to wake."""
    generator = random.Random(3)
    uniform, exponential = generator.random, generator.expovariate
    on_cpu = [IDLE] * CPUS
    sleepers = list(TASKS)
    clock = START

    for _ in range(count):
        clock += int(exponential(1.0) * 8000) + 200
        cpu = int(uniform() * CPUS)
        leaving, arriving, state = on_cpu[cpu], IDLE, RUNNABLE
        if leaving == IDLE or uniform() >= 0.3:
            arriving = sleepers.pop(max(len(sleepers) - 1 - int(exponential(1.0) * 150), 0))
        if leaving != IDLE:
            sleepers.append(leaving)
            state = BLOCKED if uniform() < 0.25 else SLEEPING
        on_cpu[cpu] = arriving
        yield Switch(clock, cpu, leaving, state, arriving)


def switches_by_cpu(count: int, batch_size: int) -> Iterator[list[Switch]]:
    """Yield the same switches as a tracer does, in batches from one CPU."""
    batches: list[list[Switch]] = [[] for _ in range(CPUS)]
    for switch in context_switches(count):
        batch = batches[switch.cpu]
        batch.append(switch)
        if len(batch) == batch_size:
            yield batch
            batches[switch.cpu] = []
    yield from filter(None, batches)


# How long before its switch a task is woken.
WAKE_DELAY = 100
