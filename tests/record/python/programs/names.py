"""Parks a thread in each kind of function, and prints what Python itself says of their stacks."""

import asyncio
import ctypes
import functools
import sys
import threading
import time
from types import FrameType
from typing import Callable, Dict, Iterator, List, Optional

SYS_GETTID = 186
tids: Dict[str, int] = {}
closed = threading.Lock()


def park() -> None:
    tids[threading.current_thread().name] = ctypes.CDLL(None).syscall(SYS_GETTID)
    closed.acquire()


def logged(function: Callable[[], None]) -> Callable[[], None]:
    @functools.wraps(function)
    def wrapper() -> None:
        function()

    return wrapper


class Base:
    def __init__(self, waits: bool) -> None:
        self.waits = waits
        if waits:
            (lambda: park() if self.waits else None)()

    def inherited(self) -> None:
        getattr(self, "total")


class Cart(Base):
    @property
    def total(self) -> None:
        Cart.make()

    @classmethod
    def make(cls) -> None:
        cls.helper()

    @staticmethod
    def helper() -> None:
        park()

    @staticmethod
    @logged
    def checked() -> None:
        park()

    def items(self) -> Iterator[int]:
        yield 1
        park()

    async def fetch(self) -> None:
        await asyncio.sleep(0)
        park()


def hot_constructor() -> None:
    for count in range(5000):
        Base(count == 4999)


def generator() -> None:
    for _ in Cart(False).items():
        pass


async def coroutine() -> None:
    await Cart(False).fetch()


def größe() -> None:
    計算()


def 計算() -> None:
    𠀀()


def 𠀀() -> None:
    exec(compile("for i in (0, 1):\n if i: park()" + "\n" * 900 + " pass", "dätei.py", "exec"))


def far_line() -> None:
    exec(compile("x = 1" + "\n" * 70000 + "park()", "far.py", "exec"))


def describe(frame: Optional[FrameType]) -> List[str]:
    if frame is None:
        return []
    name = frame.f_code.co_name
    return [*describe(frame.f_back), f"{name}:{frame.f_code.co_filename}:{frame.f_lineno}"]


def main() -> None:
    closed.acquire()
    targets: Dict[str, Callable[[], object]] = {
        "methods": lambda: Cart(False).inherited(),
        "decorated": Cart.checked,
        "constructor": hot_constructor,
        "generator": generator,
        "coroutine": lambda: asyncio.new_event_loop().run_until_complete(coroutine()),
        "wide é計𠀀": größe,
        "old name": far_line,
    }
    threads = [threading.Thread(target=targets[name], name=name, daemon=True) for name in targets]
    vars(threads[1])  # Gives it a dictionary, which from 3.11 the others lack.
    for thread in threads:
        thread.start()
    while len(tids) < len(threads):
        time.sleep(0.01)
    time.sleep(0.1)
    threads[-1].name = "renamed"
    tids["renamed"] = tids["old name"]
    time.sleep(0.6)

    frames = sys._current_frames()
    for thread in sorted(threads, key=lambda each: each.name):
        stack = ";".join(describe(frames[thread.ident or 0]))
        sys.stdout.buffer.write(f"{thread.name}|{tids[thread.name]}|{stack}\n".encode())
    sys.stdout.flush()
    if "--stay" in sys.argv:
        sys.stdin.read()


main()
