"""Instruments' XML exports, bundles and deep copies."""

import plistlib
import struct
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import count as serial_numbers
from pathlib import Path

from shapes import FUNCTIONS, PID, TIDS, address_of, backtraces

PERIOD = 125_000
WEIGHT = 1_000_000
CORES = 8

# The time profile's columns: the mnemonic, and the type in an export and in a bundle.
COLUMNS = [
    ("time", "sample-time", "XRSampleTimestampTypeID"),
    ("thread", "thread", "XRThreadTypeID"),
    ("process", "process", "XRProcessTypeID"),
    ("core", "core", "XRCPUCoreTypeID"),
    ("thread-state", "thread-state", "XRThreadStateTypeID"),
    ("weight", "weight", "XRTimeSampleWeightTypeID"),
    ("stack", "backtrace", "XRBacktraceTypeID"),
]

BINARY = (
    ' name="server" UUID="6F1D2A90-3B4C-4D5E-8F60-718293A4B5C6" arch="arm64"'
    ' load-addr="0x100000000" path="/Applications/Server.app/Contents/MacOS/server"'
)


class Rows:
    """Spells the rows of an export, in which an element is written once and then referred to."""

    def __init__(self) -> None:
        self.ids = serial_numbers(1)
        self.references: dict[tuple[str, Hashable], str] = {}

    def define(self, tag: str, key: Hashable, attributes: str, content: str) -> str:
        number = next(self.ids)
        self.references[tag, key] = f'<{tag} ref="{number}"/>'
        return f'<{tag} id="{number}"{attributes}>{content}</{tag}>'

    def value(self, tag: str, value: int | str, label: str = "") -> str:
        return self.references.get((tag, value)) or self.define(
            tag, value, f' fmt="{label or value}"', str(value)
        )

    def process(self) -> str:
        return self.references.get(("process", PID)) or self.define(
            "process", PID, f' fmt="server ({PID})"', self.value("pid", PID)
        )

    def thread(self, tid: int) -> str:
        return self.references.get(("thread", tid)) or self.define(
            "thread",
            tid,
            f' fmt="worker {tid:#x} (server, pid: {PID})"',
            self.value("tid", tid, hex(tid)) + self.process(),
        )

    def frame(self, function: int) -> str:
        return self.references.get(("frame", function)) or self.define(
            "frame",
            function,
            f' name="{FUNCTIONS[function]}" addr="{address_of(function):#x}"',
            self.references.get(("binary", 0)) or self.define("binary", 0, BINARY, ""),
        )

    def backtrace(self, stack: tuple[int, ...]) -> str:
        return self.references.get(("backtrace", stack)) or self.define(
            "backtrace", stack, "", "".join([self.frame(function) for function in reversed(stack)])
        )

    def row(self, time: int, tid: int, stack: tuple[int, ...]) -> str:
        cells = [
            self.value("sample-time", time),
            self.thread(tid),
            self.process(),
            self.value("core", tid % CORES, f"CPU {tid % CORES} (P Core)"),
            self.value("thread-state", "Running"),
            self.value("weight", WEIGHT, "1.00 ms"),
            self.backtrace(stack),
        ]
        return f"<row>{''.join(cells)}</row>\n"


def export(path: Path, count: int) -> None:
    rows = Rows()
    columns = "".join(
        f"<col><mnemonic>{mnemonic}</mnemonic><engineering-type>{kind}</engineering-type></col>"
        for mnemonic, kind, _ in COLUMNS
    )
    with path.open("w") as file:
        file.write('<?xml version="1.0"?>\n<trace-query-result>\n')
        file.write('<node xpath="//trace-toc[1]/run[1]/data[1]/table[1]">')
        file.write(f'<schema name="time-profile">{columns}</schema>')
        file.writelines(
            rows.row(n * PERIOD, *sample) for n, sample in enumerate(backtraces(count), 1)
        )
        file.write("</node></trace-query-result>\n")


def deep_copy(path: Path, count: int) -> None:
    """A call tree of `count` nodes, each with some time of its own."""
    own: Counter[tuple[int, ...]] = Counter()
    for _, stack in backtraces(100 * count):
        own[stack] += 1
        if len(own) == count:
            break

    nodes = sorted(own)
    total = own.copy()
    for stack in reversed(nodes):
        total[stack[:-1]] += total[stack]

    with path.open("w") as file:
        file.write("Weight\tSelf Weight\t\tSymbol Name\n")
        for stack in nodes:
            share = total[stack] / total[()]
            name = " " * (len(stack) - 1) + FUNCTIONS[stack[-1]]
            file.write(f"{total[stack]}.00 ms {share:7.1%}\t{own[stack]}.00 ms\t \t{name}\n")


class KeyedArchive:
    """An NSKeyedArchiver graph."""

    def __init__(self) -> None:
        self.objects: list[object] = ["$null"]

    def add(self, value: object) -> plistlib.UID:
        self.objects.append(value)
        return plistlib.UID(len(self.objects) - 1)

    def instance(self, *fields: object) -> plistlib.UID:
        return self.add({f"${n}": field for n, field in enumerate(fields)})

    def dictionary(self, items: dict[int | str, plistlib.UID]) -> plistlib.UID:
        return self.add(
            {"NS.keys": [self.add(key) for key in items], "NS.objects": list(items.values())}
        )

    def dumps(self, top: dict[str, plistlib.UID]) -> bytes:
        root = {
            "$archiver": "NSKeyedArchiver",
            "$version": 100000,
            "$top": top,
            "$objects": self.objects,
        }
        return plistlib.dumps(root, fmt=plistlib.FMT_BINARY)


def form_template() -> bytes:
    archive = KeyedArchive()
    null = plistlib.UID(0)
    module = archive.instance(archive.add("server"))
    symbols = [
        archive.instance(archive.add(name), null, module, null, 0, address_of(n), 64)
        for n, name in enumerate(FUNCTIONS)
    ]
    symbol_list = archive.instance(null, null, null, null, len(symbols), *symbols)
    run = archive.dictionary({"symbolsByPid": archive.instance(1, PID, symbol_list)})
    runs = archive.instance(
        archive.add({"NS.objects": [archive.add(1)]}), archive.dictionary({1: run})
    )
    return archive.dumps({"com.apple.xray.run.data": runs})


class Arrays:
    """A bundle's numbered arrays of integers. None lies across the edge of a block."""

    BLOCK_SIZE = 1 << 20

    def __init__(self) -> None:
        self.numbers: dict[tuple[int, ...], int] = {}
        self.index = bytearray(struct.pack("<I24xI8x", 0x01234567, self.BLOCK_SIZE))
        # Position 0 stands for no array.
        self.data = bytearray(32)

    def add(self, *items: int) -> int:
        if items not in self.numbers:
            self.numbers[items] = len(self.numbers)
            array = struct.pack(f"<I{len(items)}Q", len(items), *items)
            room = -len(self.data) % self.BLOCK_SIZE
            if len(array) > room:
                self.data += bytes(room)
            block, offset = divmod(len(self.data), self.BLOCK_SIZE)
            self.index += struct.pack("<II", offset, block)
            self.data += array
        return self.numbers[items]


def store_schema() -> str:
    topology = {"time": "XRTraceRelativeTimestampFieldID", "thread": "XRCategory1FieldID"}
    columns = "".join(
        f'<column mnemonic="{mnemonic}" engineeringType="{kind}"'
        + (f' topologyField="{topology[mnemonic]}"/>' if mnemonic in topology else "/>")
        for mnemonic, _, kind in COLUMNS
    )
    return f'<schema name="time-profile" topology="XRT50_C22_TypeID">{columns}</schema>'


def store_rows(count: int, arrays: Arrays) -> Iterator[bytes]:
    topology_size, time_bits, first_row = 9, 50, 4096
    cells = struct.Struct("<IIIQI")
    process = arrays.add(PID)
    threads = {tid: arrays.add(tid, process) for tid in TIDS}

    yield struct.pack("<5I", 0x12340A0A, 3, 40, first_row, topology_size + cells.size).ljust(
        first_row, b"\0"
    )
    for n, (tid, stack) in enumerate(backtraces(count), 1):
        fragment = process << 32 | arrays.add(*map(address_of, reversed(stack)))
        yield (threads[tid] << time_bits | n * PERIOD).to_bytes(topology_size, "little")
        yield cells.pack(process, tid % CORES, 0, WEIGHT, arrays.add(fragment))


def bundle(path: Path, count: int) -> None:
    """The layout of Instruments 8, with its symbols in form.template."""
    arrays = Arrays()
    core = "corespace/run1/core"
    files = {
        "form.template": form_template(),
        f"{core}/stores/indexed-store-0/schema.xml": store_schema().encode(),
        f"{core}/stores/indexed-store-0/bulkstore": b"".join(store_rows(count, arrays)),
        f"{core}/uniquing/strings": plistlib.dumps(["Running"]),
        f"{core}/uniquing/arrayUniquer/integeruniquer.index": bytes(arrays.index),
        f"{core}/uniquing/arrayUniquer/integeruniquer.data": bytes(arrays.data),
    }
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
