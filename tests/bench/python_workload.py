"""Four threads that compute 50 frames deep, each frame in a function of its own. It prints a line
once they do, and ends with its input."""

import ctypes
import os
import sys
import threading
from typing import Any

THREADS = 4
DEPTH = 50
# Thread.run() and its two callers.
THREADING_FRAMES = 3
PR_SET_PTRACER = 0x59616D61

ready = threading.Barrier(THREADS + 1)


def spin() -> None:
    ready.wait()
    total = 0
    while True:
        total = (total * 31 + 7) % 1009


scope: dict[str, Any] = {"level_1": spin}
outermost = DEPTH - THREADING_FRAMES
for level in range(2, outermost + 1):
    exec(compile(f"def level_{level}():\n level_{level - 1}()", f"level{level}.py", "exec"), scope)
for _ in range(THREADS):
    threading.Thread(target=scope[f"level_{outermost}"], daemon=True).start()
ready.wait()
# The samplers are siblings, which some systems let in only when asked.
ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(os.getppid()))
print(flush=True)
sys.stdin.read()
