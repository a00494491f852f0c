"""Perfetto's protobuf."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from shapes import (
    FUNCTIONS,
    IDLE,
    PID,
    TASK_NAMES,
    TIDS,
    WAKE_DELAY,
    Switch,
    call_edges,
    switches_by_cpu,
)

PRIORITY = 120
SWITCHES_IN_A_BUNDLE = 1000


class Packet(IntEnum):
    FTRACE_EVENTS = 1
    TIMESTAMP = 8
    SEQUENCE_ID = 10
    TRACK_EVENT = 11
    INTERNED_DATA = 12
    SEQUENCE_FLAGS = 13
    DEFAULTS = 59
    TRACK_DESCRIPTOR = 60


class CompactSched(IntEnum):
    SWITCH_TIMESTAMP = 1
    SWITCH_PREV_STATE = 2
    SWITCH_NEXT_PID = 3
    SWITCH_NEXT_PRIO = 4
    INTERN_TABLE = 5
    SWITCH_NEXT_COMM = 6
    WAKING_TIMESTAMP = 7
    WAKING_PID = 8
    WAKING_TARGET_CPU = 9
    WAKING_PRIO = 10
    WAKING_COMM = 11
    WAKING_FLAGS = 12


@lru_cache(maxsize=1 << 16)
def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def number(field: int, value: int) -> bytes:
    return varint(field << 3) + varint(value)


def message(field: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return varint(field << 3 | 2) + varint(len(body)) + body


def packed(field: int, values: Iterable[int]) -> bytes:
    return message(field, *map(varint, values))


def packet(*parts: bytes) -> bytes:
    return message(1, *parts)


def thread_descriptor(tid: int) -> bytes:
    """Starts the thread's own sequence, whose events go on its track by default."""
    state_cleared = 1
    thread = message(4, number(1, PID), number(2, tid), message(5, b"worker %d" % tid))
    return packet(
        number(Packet.SEQUENCE_ID, tid),
        number(Packet.SEQUENCE_FLAGS, state_cleared),
        message(Packet.TRACK_DESCRIPTOR, number(1, tid), thread),
        message(Packet.DEFAULTS, message(11, number(11, tid))),
    )


def calls(path: Path, count: int) -> None:
    """Track events. Each sequence interns a name when it first uses it."""
    needs_state = number(Packet.SEQUENCE_FLAGS, 2)
    sequences = {tid: number(Packet.SEQUENCE_ID, tid) + needs_state for tid in TIDS}
    begins = [
        message(Packet.TRACK_EVENT, number(9, 1), number(10, n + 1)) for n in range(len(FUNCTIONS))
    ]
    end = message(Packet.TRACK_EVENT, number(9, 2))
    interned: set[tuple[int, int]] = set()

    with path.open("wb") as file:
        file.writelines(map(thread_descriptor, TIDS))
        for tid, function, called, returned in call_edges(count):
            event = begins[function] if returned is None else end
            if (tid, function) not in interned:
                interned.add((tid, function))
                name = message(2, number(1, function + 1), message(2, FUNCTIONS[function].encode()))
                event = message(Packet.INTERNED_DATA, name) + event
            file.write(packet(number(Packet.TIMESTAMP, returned or called), sequences[tid], event))


def steps(times: Iterable[int]) -> Iterable[int]:
    return (later - earlier for earlier, later in pairwise([0, *times]))


def compact_sched(switches: list[Switch]) -> bytes:
    wakings = [switch for switch in switches if switch.arriving != IDLE]
    names: dict[str, int] = {}
    name_of = {s.arriving: names.setdefault(TASK_NAMES[s.arriving], len(names)) for s in switches}
    return message(
        4,
        *(message(CompactSched.INTERN_TABLE, name.encode()) for name in names),
        packed(CompactSched.SWITCH_TIMESTAMP, steps(s.time for s in switches)),
        packed(CompactSched.SWITCH_PREV_STATE, (s.state for s in switches)),
        packed(CompactSched.SWITCH_NEXT_PID, (s.arriving for s in switches)),
        packed(CompactSched.SWITCH_NEXT_PRIO, [PRIORITY] * len(switches)),
        packed(CompactSched.SWITCH_NEXT_COMM, (name_of[s.arriving] for s in switches)),
        packed(CompactSched.WAKING_TIMESTAMP, steps(s.time - WAKE_DELAY for s in wakings)),
        packed(CompactSched.WAKING_PID, (s.arriving for s in wakings)),
        packed(CompactSched.WAKING_TARGET_CPU, (s.cpu for s in wakings)),
        packed(CompactSched.WAKING_PRIO, [PRIORITY] * len(wakings)),
        packed(CompactSched.WAKING_COMM, (name_of[s.arriving] for s in wakings)),
        packed(CompactSched.WAKING_FLAGS, [1] * len(wakings)),
    )


def sched(path: Path, count: int) -> None:
    with path.open("wb") as file:
        for switches in switches_by_cpu(count, SWITCHES_IN_A_BUNDLE):
            bundle = message(
                Packet.FTRACE_EVENTS, number(1, switches[0].cpu), compact_sched(switches)
            )
            file.write(packet(bundle, number(Packet.SEQUENCE_ID, 1)))
