"""LTTng's traces: CTF 1.8, and the legacy LTT 2.6 that came before it."""

import struct
from collections.abc import Iterable
from pathlib import Path

from shapes import (
    IDLE,
    PID,
    START,
    TASK_NAMES,
    WAKE_DELAY,
    Switch,
    address_of,
    call_edges,
    switches_by_cpu,
)

EPOCH_SECONDS = 1_700_000_000
SWITCHES_IN_A_PACKET = 9400
CALL_EDGES_IN_A_PACKET = 16000
PRIORITY = 20

INTEGERS = "".join(
    f"typealias integer {{ size = {bits}; align = 8; signed = {signed}; }} := {prefix}{bits}_t;\n"
    for bits in (16, 32, 64)
    for signed, prefix in (("true", "int"), ("false", "uint"))
)

CTF_COMMON = f"""/* CTF 1.8 */
{INTEGERS}
typealias integer {{ size = 8; align = 8; encoding = UTF8; }} := char_t;
trace {{
  major = 1;
  minor = 8;
  byte_order = le;
  packet.header := struct {{ uint32_t magic; uint32_t stream_id; }};
}};
clock {{ name = "monotonic"; freq = 1000000000; offset_s = {EPOCH_SECONDS}; }};
typealias integer {{ size = 32; align = 8; map = clock.monotonic.value; }} := short_time_t;
typealias integer {{ size = 64; align = 8; map = clock.monotonic.value; }} := long_time_t;
struct packet_context {{
  long_time_t timestamp_begin;
  long_time_t timestamp_end;
  uint64_t content_size;
  uint64_t packet_size;
  uint64_t events_discarded;
  uint32_t cpu_id;
}};
struct event_header_large {{
  enum : uint16_t {{ compact = 0 ... 65534, extended = 65535 }} id;
  variant <id> {{
    struct {{ short_time_t timestamp; }} compact;
    struct {{ uint32_t id; long_time_t timestamp; }} extended;
  }} v;
}} align(8);
"""

CTF_KERNEL = """
env {
  domain = "kernel";
  kernel_release = "6.1.0";
  tracer_name = "lttng-modules";
  tracer_major = 2;
  tracer_minor = 13;
  tracer_patchlevel = 9;
};
stream {
  id = 0;
  packet.context := struct packet_context;
  event.header := struct event_header_large;
};
event {
  name = "sched_switch";
  id = 0;
  stream_id = 0;
  fields := struct {
    char_t _prev_comm[16]; int32_t _prev_tid; int32_t _prev_prio; int64_t _prev_state;
    char_t _next_comm[16]; int32_t _next_tid; int32_t _next_prio;
  };
};
event {
  name = "sched_waking";
  id = 1;
  stream_id = 0;
  fields := struct { char_t _comm[16]; int32_t _tid; int32_t _prio; int32_t _target_cpu; };
};
"""

CTF_USER = """
env { domain = "ust"; tracer_name = "lttng-ust"; tracer_major = 2; tracer_minor = 13; };
stream {
  id = 0;
  packet.context := struct packet_context;
  event.header := struct event_header_large;
  event.context := struct { int32_t _vpid; int32_t _vtid; char_t _procname[17]; };
};
""" + "".join(
    f"""event {{
  name = "lttng_ust_cyg_profile:func_{edge}";
  id = {event_id};
  stream_id = 0;
  fields := struct {{ uint64_t _addr; uint64_t _call_site; }};
}};
"""
    for event_id, edge in enumerate(("entry", "exit"))
)

CTF_PACKET = struct.Struct("<II QQQQQI")
CTF_SWITCH = struct.Struct("<HI 16siiq 16sii")
CTF_WAKING = struct.Struct("<HI 16siii")
CTF_CALL = struct.Struct("<HI ii17s QQ")
LOW_32 = 0xFFFFFFFF


def append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)


def append_ctf_packet(
    folder: Path, cpu: int, begin: int, end: int, events: Iterable[bytes]
) -> None:
    body = b"".join(events)
    bits = 8 * (CTF_PACKET.size + len(body))
    append(
        folder / f"channel0_{cpu}",
        CTF_PACKET.pack(0xC1FC1FC1, 0, begin, end, bits, bits, 0, cpu) + body,
    )


def ctf_sched(path: Path, count: int) -> None:
    names = {tid: name.encode() for tid, name in TASK_NAMES.items()}

    def events(switches: list[Switch]) -> Iterable[bytes]:
        for time, cpu, leaving, state, arriving in switches:
            task = names[arriving], arriving, PRIORITY
            if arriving != IDLE:
                yield CTF_WAKING.pack(1, time - WAKE_DELAY & LOW_32, *task, cpu)
            yield CTF_SWITCH.pack(0, time & LOW_32, names[leaving], leaving, PRIORITY, state, *task)

    path.mkdir()
    (path / "metadata").write_text(CTF_COMMON + CTF_KERNEL)
    for batch in switches_by_cpu(count, SWITCHES_IN_A_PACKET):
        append_ctf_packet(
            path, batch[0].cpu, batch[0].time - WAKE_DELAY, batch[-1].time, events(batch)
        )


def ctf_calls(path: Path, count: int) -> None:
    """What lttng-ust records of a program built with -finstrument-functions."""
    packets: list[list[tuple[int, bytes]]] = [[] for _ in range(4)]

    def flush(cpu: int) -> None:
        if packet := packets[cpu]:
            append_ctf_packet(
                path, cpu, packet[0][0], packet[-1][0], (event for _, event in packet)
            )
            packet.clear()

    path.mkdir()
    (path / "metadata").write_text(CTF_COMMON + CTF_USER)
    for tid, function, called, returned in call_edges(count):
        time, cpu, address = returned or called, tid % len(packets), address_of(function)
        event = CTF_CALL.pack(
            returned is not None, time & LOW_32, PID, tid, b"server", address, address + 28
        )
        packets[cpu].append((time, event))
        if len(packets[cpu]) == CALL_EDGES_IN_A_PACKET:
            flush(cpu)
    for cpu in range(len(packets)):
        flush(cpu)


LTT_BLOCK = struct.Struct("<QQ IBBBB QQQI IIII")
LTT_TIME_BITS = 27
LTT_PAGE = 4096
LTT_MARKERS = {
    "sched_schedule": "prev_pid %d next_pid %d prev_state #2d%ld",
    "sched_try_wakeup": "pid %d state %ld cpu_id %u",
}


def ltt_header(event_id: int, time: int) -> bytes:
    return struct.pack("<I", event_id << LTT_TIME_BITS | time % (1 << LTT_TIME_BITS))


def ltt_block(begin: int, end: int, events: Iterable[bytes]) -> bytes:
    """A block of a packed 64-bit trace whose counter ticks once a nanosecond."""
    body = b"".join(events)
    used = LTT_BLOCK.size + len(body)
    size = used + -used % LTT_PAGE
    header = LTT_BLOCK.pack(
        begin, end, 0x00D6B7ED, 2, 6, 8, 0, EPOCH_SECONDS, 0, 10**9, 1, used, size, 0, 0
    )
    return (header + body).ljust(size, b"\0")


def ltt_definitions() -> Iterable[bytes]:
    for event_id, (name, layout) in enumerate(LTT_MARKERS.items()):
        marker = f"kernel\0{name}\0".encode()
        yield ltt_header(0, START) + marker + struct.pack("<H5B", event_id, 4, 8, 8, 8, 0)
        yield ltt_header(1, START) + marker + f"{layout}\0".encode()


def ltt(path: Path, count: int) -> None:
    def events(switches: list[Switch]) -> Iterable[bytes]:
        for time, cpu, leaving, state, arriving in switches:
            if arriving != IDLE:
                yield ltt_header(1, time - WAKE_DELAY) + struct.pack("<iqI", arriving, 1, cpu)
            yield ltt_header(0, time) + struct.pack("<iih", leaving, arriving, state)

    path.mkdir()
    (path / "metadata_0").write_bytes(ltt_block(START, START, ltt_definitions()))
    for batch in switches_by_cpu(count, SWITCHES_IN_A_PACKET):
        block = ltt_block(batch[0].time - WAKE_DELAY, batch[-1].time, events(batch))
        append(path / f"kernel_{batch[0].cpu}", block)
