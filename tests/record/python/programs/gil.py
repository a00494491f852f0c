"""One thread computes while another sleeps."""

import threading
import time


def compute() -> None:
    end = time.monotonic() + 0.6
    while time.monotonic() < end:
        pass


def rest() -> None:
    time.sleep(0.6)


for work in (rest, compute):
    threading.Thread(target=work, name=work.__name__).start()
