"""A thread of C enters Python, leaves it for a while, and enters it again."""

import ctypes
import threading
import time

libc = ctypes.CDLL(None)
Callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def visit(_: int) -> None:
    threading.current_thread().name = "visitor"
    time.sleep(0.4)


def call_at_thread_exit(function: object, argument: int) -> None:
    key = ctypes.c_uint()
    libc.pthread_key_create(ctypes.byref(key), function)
    libc.pthread_setspecific(key, ctypes.c_void_p(argument))


def start(_: int) -> None:
    call_at_thread_exit(libc.usleep, 200_000)
    call_at_thread_exit(c_visit, 1)
    visit(1)


c_start, c_visit = Callback(start), Callback(visit)
thread = ctypes.c_ulong()
libc.pthread_create(ctypes.byref(thread), None, c_start, None)
libc.pthread_join(thread, None)
