"""Chrome JSON, V8 profiles and speedscope files."""

import json
from pathlib import Path

from shapes import FUNCTIONS, PID, START, TIDS, backtraces, call_edges, source_of

PROCESS_NAME = '{"ph":"M","pid":%d,"name":"process_name","args":{"name":"server"}}' % PID


def calls(path: Path, count: int) -> None:
    """Complete events with no spacing, in the order in which they end."""
    with path.open("w") as file:
        file.write('{"traceEvents":[' + PROCESS_NAME)
        file.writelines(
            f',{{"pid":{PID},"tid":{tid},"ph":"X","cat":"call","name":"{FUNCTIONS[function]}",'
            f'"ts":{called / 1000:.3f},"dur":{(returned - called) / 1000:.3f}}}'
            for tid, function, called, returned in call_edges(count)
            if returned is not None
        )
        file.write("]}")


EDGE = """,
  {
    "name": "%s", "cat": "op", "ph": "%s", "pid": %d, "tid": %d, "ts": %.3f%s
  }"""

# The note looks like the end of an event, to catch a scanner that splits the file on text alone.
ARGUMENTS = r""",
    "args": {
      "serial": %d, "dims": [[%d, 128], []], "file": "%s.c", "note": "x \"y\" },{"
    }"""


def arguments(path: Path, count: int) -> None:
    """Indented begin and end events, with nested arguments on each begin."""
    serial = 0
    with path.open("w") as file:
        file.write("[\n  " + PROCESS_NAME)
        for tid, function, called, returned in call_edges(count):
            if returned is None:
                serial += 1
                phase, time, extra = (
                    "B",
                    called,
                    ARGUMENTS % (serial, function % 64, source_of(function)),
                )
            else:
                phase, time, extra = "E", returned, ""
            file.write(EDGE % (FUNCTIONS[function], phase, PID, tid, time / 1000, extra))
        file.write("\n]\n")


def v8_profile(path: Path, count: int) -> None:
    node_ids: dict[tuple[int, ...], int] = {(): 1}
    children: dict[int, list[int]] = {1: []}
    samples = []
    for _, stack in backtraces(count):
        if stack not in node_ids:
            node = node_ids[stack] = len(node_ids) + 1
            children[node] = []
            children[node_ids[stack[:-1]]].append(node)
        samples.append(node_ids[stack])

    def call_frame(stack: tuple[int, ...]) -> dict[str, object]:
        return {
            "functionName": FUNCTIONS[stack[-1]] if stack else "(root)",
            "scriptId": "1",
            "url": f"file:///{source_of(stack[-1])}.js" if stack else "",
            "lineNumber": stack[-1] if stack else -1,
            "columnNumber": 0,
        }

    profile = {
        "nodes": [
            {"id": node, "callFrame": call_frame(stack), "children": children[node]}
            for stack, node in node_ids.items()
        ],
        "startTime": START // 1000,
        "endTime": START // 1000 + 125 * (count + 1),
        "samples": samples,
        "timeDeltas": [125] * count,
    }
    path.write_text(json.dumps(profile, separators=(",", ":")))


def speedscope(path: Path, count: int) -> None:
    stacks: dict[int, list[tuple[int, ...]]] = {tid: [] for tid in TIDS}
    for tid, stack in backtraces(count):
        stacks[tid].append(stack)

    frames = [
        {"name": name, "file": f"{source_of(n)}.py", "line": n + 1}
        for n, name in enumerate(FUNCTIONS)
    ]
    profiles = [
        {
            "type": "sampled",
            "name": f'Thread {tid} "worker"',
            "unit": "seconds",
            "startValue": 0,
            "endValue": len(samples) / 100,
            "samples": samples,
            "weights": [0.01] * len(samples),
        }
        for tid, samples in stacks.items()
    ]
    path.write_text(
        json.dumps({"profiles": profiles, "shared": {"frames": frames}}, separators=(",", ":"))
    )
