#!/usr/bin/env python3
"""Write the bundled example, a synthetic trace of a small shop on a machine with four CPUs.

No program was recorded. Threads are scripts that compute, sleep and wait for each other, and a
toy scheduler runs them. One request is slow because its query waits for the disk while a backup
hogs the CPUs, which gives a new user something to find.

    make-example.py OUT.json.gz
"""
import gzip
import heapq
import json
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

# Times are in microseconds.
START = 1_000_000
END = START + 160_000
N_CPUS = 4
QUANTUM = 3_000
SAMPLE_PERIOD = 250
SLOW_REQUEST = 23
IRQS = {"eth0": 24, "nvme0q1": 27}

rng = random.Random(7)


@dataclass
class Job:
    number: int
    sender: "Thread"


@dataclass
class Step:
    """Compute for `work`; or sleep in `state`, until woken or until `device` interrupts.

    That comes after `pause`. With no device, it is a timer's.
    """

    work: int = 0
    pause: int = 0
    state: str = "S"
    device: str = ""


Script = Iterator[Step]


@dataclass
class Thread:
    pid: int
    tid: int
    name: str
    sampled: bool = False
    script: Script = field(default_factory=lambda: iter(()))
    stack: list[str] = field(default_factory=list)
    inbox: deque[Job] = field(default_factory=deque)
    work_left: int = 0
    waiting: bool = False
    wants_reply: bool = False
    cpu: int = 0
    on_cpu_since: int = 0


IDLE = Thread(0, 0, "swapper")


class Recording:
    """The trace as it is written: JSON events, and the kernel's text beside them."""

    def __init__(self) -> None:
        self.now = START
        self.in_interrupt = False
        self.events: list[dict[str, object]] = []
        self.kernel = ["# tracer: nop"]
        self.samples: list[dict[str, object]] = []
        self.frames: dict[int, dict[str, object]] = {}
        self.frame_ids: dict[tuple[str, ...], int] = {}

    def event(self, thread: Thread, phase: str, name: str, **rest: object) -> None:
        self.events.append(
            {"ph": phase, "name": name, "pid": thread.pid, "tid": thread.tid, "ts": self.now} | rest
        )

    def kernel_event(self, thread: Thread, cpu: int, text: str, early: int = 0) -> None:
        seconds, microseconds = divmod(self.now - early, 10**6)
        flags = "d.h2" if self.in_interrupt else "d..2"
        self.kernel.append(
            f"{thread.name}-{thread.tid} ({thread.pid}) [{cpu:03d}] {flags} "
            f"{seconds}.{microseconds:06d}: {text}"
        )

    def frame(self, stack: list[str], module: str) -> int:
        key = (module, *stack)
        if key not in self.frame_ids:
            frame: dict[str, object] = {"name": stack[-1], "category": module}
            if len(stack) > 1:
                frame["parent"] = self.frame(stack[:-1], module)
            self.frame_ids[key] = len(self.frames) + 1
            self.frames[self.frame_ids[key]] = frame
        return self.frame_ids[key]

    def sample(self, thread: Thread, ts: int) -> None:
        frame = self.frame(thread.stack, thread.name)
        self.samples.append({"ts": ts, "tid": thread.tid, "cpu": thread.cpu, "sf": frame})


class Machine(Recording):
    """A round-robin scheduler."""

    def __init__(self) -> None:
        super().__init__()
        self.running = [IDLE] * N_CPUS
        self.runnable: deque[Thread] = deque()
        self.timers: list[tuple[int, int, Callable[[], None]]] = []
        self.n_timers = 0

    def after(self, delay: int, action: Callable[[], None]) -> None:
        self.n_timers += 1
        heapq.heappush(self.timers, (self.now + delay, self.n_timers, action))

    def switch(self, cpu: int, state: str) -> None:
        old = self.running[cpu]
        new = self.running[cpu] = self.runnable.popleft() if self.runnable else IDLE
        self.kernel_event(
            old,
            cpu,
            f"sched_switch: prev_comm={old.name} prev_pid={old.tid} prev_prio=120 "
            f"prev_state={state} ==> next_comm={new.name} next_pid={new.tid} next_prio=120",
        )
        if new is not IDLE:
            new.cpu, new.on_cpu_since = cpu, self.now
            self.after(2, lambda: self.resume(new))

    def fill_idle_cpu(self, preferred: int) -> None:
        idle = [cpu for cpu in range(N_CPUS) if self.running[cpu] is IDLE]
        if idle and self.runnable:
            self.switch(preferred if preferred in idle else idle[0], "R")

    def wake(self, thread: Thread, waker_cpu: int) -> None:
        self.kernel_event(
            self.running[waker_cpu],
            waker_cpu,
            f"sched_waking: comm={thread.name} pid={thread.tid} prio=120 target_cpu={thread.cpu}",
        )
        thread.waiting = False
        self.runnable.append(thread)
        self.after(rng.randrange(8, 30), lambda: self.fill_idle_cpu(thread.cpu))

    def interrupt(self, sleeper: Thread, device: str) -> None:
        cpu = sleeper.cpu
        if device:
            irq = f"irq={IRQS[device]}"
            entry, end = f"irq_handler_entry: {irq} name={device}", f"irq_handler_exit: {irq}"
        else:
            entry = "hrtimer_expire_entry: hrtimer=1 function=hrtimer_wakeup"
            end = "hrtimer_expire_exit: hrtimer=1"
        self.in_interrupt = True
        self.kernel_event(self.running[cpu], cpu, entry, early=2)
        self.wake(sleeper, cpu)
        self.kernel_event(self.running[cpu], cpu, end)
        self.in_interrupt = False

    def resume(self, thread: Thread) -> None:
        if not thread.work_left:
            step = next(thread.script)
            if not step.work:
                thread.waiting = not step.pause
                if step.pause:
                    self.after(step.pause, lambda: self.interrupt(thread, step.device))
                self.switch(thread.cpu, step.state)
                return
            thread.work_left = step.work
        if self.runnable and self.now - thread.on_cpu_since >= QUANTUM:
            self.runnable.append(thread)
            self.switch(thread.cpu, "R+")
            return
        stint = min(thread.work_left, QUANTUM // 4)
        thread.work_left -= stint
        if thread.sampled:
            for ts in range(self.now + -self.now % SAMPLE_PERIOD, self.now + stint, SAMPLE_PERIOD):
                self.sample(thread, ts)
        self.after(stint, lambda: self.resume(thread))

    def run(self) -> None:
        while self.timers[0][0] < END:
            self.now, _, action = heapq.heappop(self.timers)
            action()


machine = Machine()
listener = Thread(812, 812, "storefront")
workers = [Thread(812, 813 + i, f"worker-{i + 1}") for i in range(2)]
database = Thread(640, 640, "database")
resizer = Thread(905, 905, "resizer", sampled=True)
backups = [Thread(1190, 1190 + i, "backup", sampled=True) for i in range(3)]
logger = Thread(301, 301, "logger")


@contextmanager
def call(thread: Thread, name: str, **args: object) -> Iterator[None]:
    """A slice with its backtrace; on a sampled thread, only a frame for the sampler to see."""
    thread.stack.append(name)
    if not thread.sampled:
        frame = machine.frame(thread.stack, thread.name.split("-")[0])
        machine.event(thread, "B", name, cat="app", args=args, sf=frame)
    yield
    if not thread.sampled:
        machine.event(thread, "E", name)
    thread.stack.pop()


def compute(thread: Thread, name: str, usual: int) -> Script:
    with call(thread, name):
        yield Step(work=round(usual * rng.uniform(0.6, 1.5)))


def send(sender: Thread, receiver: Thread, number: int) -> None:
    machine.event(sender, "s", "job", cat="flow", id=f"{receiver.tid}:{number}")
    receiver.inbox.append(Job(number, sender))
    if receiver.waiting and not receiver.wants_reply:
        machine.wake(receiver, sender.cpu)


def wait_for_job(thread: Thread) -> Script:
    while not thread.inbox:
        yield Step()


def accept(thread: Thread, job: Job) -> None:
    machine.event(thread, "f", "job", cat="flow", id=f"{thread.tid}:{job.number}", bp="e")


def listen(me: Thread) -> Script:
    for number in range(1, 1000):
        with call(me, "accept_connection"):
            yield from compute(me, "read_headers", 160)
            machine.event(me, "b", "request", cat="http", id=number)
            send(me, min(workers, key=lambda w: len(w.inbox) + (not w.waiting)), number)
            yield Step(work=40)
        queued = sum(len(worker.inbox) for worker in workers)
        machine.event(me, "C", "queued", args={"requests": queued})
        yield Step(pause=rng.randrange(1_500, 6_000), device="eth0")


def serve(me: Thread) -> Script:
    while True:
        yield from wait_for_job(me)
        job = me.inbox.popleft()
        path = "/search?q=lamp" if job.number == SLOW_REQUEST else f"/item/{rng.randrange(900)}"
        with call(me, "handle_request", path=path, request=job.number):
            accept(me, job)
            yield Step(work=30)
            with call(me, "parse_request"):
                yield from compute(me, "decode_url", 120)
                yield from compute(me, "check_session", 260)
            with call(me, "query_database"):
                yield Step(work=60)
                send(me, database, job.number)
                yield from wait_for_reply(me, job.number)
            with call(me, "render_page"):
                for _ in range(rng.randrange(1, 4)):
                    with call(me, "expand_template"):
                        yield from compute(me, "format_price", 150)
                        yield from compute(me, "escape_html", 280)
                yield from compute(me, "compress", 620)
            yield from compute(me, "write_response", 140)
            machine.event(me, "e", "request", cat="http", id=job.number)


answered: set[int] = set()


def wait_for_reply(me: Thread, number: int) -> Script:
    me.wants_reply = True
    while number not in answered:
        yield Step()
    me.wants_reply = False


def answer_queries(me: Thread) -> Script:
    cached = 4_000
    while True:
        yield from wait_for_job(me)
        job = me.inbox.popleft()
        slow = job.number == SLOW_REQUEST
        where = "name LIKE '%lamp%'" if slow else "id = ?"
        with call(me, "execute", sql=f"SELECT * FROM items WHERE {where}"):
            accept(me, job)
            yield Step(work=20)
            yield from compute(me, "plan", 220)
            with call(me, "table_scan" if slow else "index_lookup"):
                for _ in range(5 if slow else 0):
                    with call(me, "read_pages"):
                        yield Step(pause=rng.randrange(1_200, 2_400), state="D", device="nvme0q1")
                    yield from compute(me, "match_rows", 1_100)
                    cached += 900
                    machine.event(me, "C", "cache", args={"pages": cached})
                yield from compute(me, "fetch_rows", 520)
            cached = max(cached + rng.randrange(-260, 160), 3_000)
            machine.event(me, "C", "cache", args={"pages": cached})
        answered.add(job.number)
        if job.sender.waiting:
            machine.wake(job.sender, me.cpu)


def resize_images(me: Thread) -> Script:
    with call(me, "main"):
        while True:
            with call(me, "make_thumbnail"):
                with call(me, "decode_jpeg"):
                    yield from compute(me, "read_huffman", 2_600)
                    yield from compute(me, "inverse_dct", 3_400)
                yield from compute(me, "scale_lanczos", 6_000)
                with call(me, "encode_png"):
                    yield from compute(me, "filter_rows", 1_500)
                    yield from compute(me, "deflate", 4_000)
            yield Step(pause=rng.randrange(4_000, 16_000))


def back_up(me: Thread) -> Script:
    yield Step(pause=78_000 + rng.randrange(3_000))
    with call(me, "main"), call(me, "archive_folder"):
        for _ in range(4):
            yield from compute(me, "checksum", 1_800)
            yield from compute(me, "deflate", 4_200)
    yield Step()


def write_logs(me: Thread) -> Script:
    while True:
        yield Step(work=rng.randrange(80, 300))
        yield Step(pause=rng.randrange(6_000, 20_000))


def main() -> None:
    scripts = [(listener, listen), (database, answer_queries), (resizer, resize_images)]
    scripts += [(logger, write_logs)] + [(worker, serve) for worker in workers]
    scripts += [(thread, back_up) for thread in backups]
    for thread, script in scripts:
        thread.script = script(thread)
        machine.event(thread, "M", "thread_name", args={"name": thread.name})
        if thread.tid == thread.pid:
            machine.event(thread, "M", "process_name", args={"name": thread.name})
        machine.wake(thread, 0)
    machine.run()

    trace = {
        "otherData": {"note": "Synthetic: written by make-example.py, not recorded."},
        "traceEvents": machine.events,
        "stackFrames": machine.frames,
        "samples": machine.samples,
        "systemTraceEvents": "\n".join(machine.kernel) + "\n",
    }
    with open(sys.argv[1], "wb") as file:
        file.write(gzip.compress(json.dumps(trace).encode(), mtime=0))


if __name__ == "__main__":
    main()
