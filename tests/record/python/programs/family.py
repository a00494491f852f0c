"""Starts a child in each way, and then executes itself again."""

import multiprocessing
import os
import subprocess
import sys
import time


def forked() -> None:
    time.sleep(0.6)


def spawned() -> None:
    time.sleep(0.6)


def grandchild() -> None:
    time.sleep(0.6)


def executed() -> None:
    time.sleep(0.4)


def main() -> None:
    children = [
        multiprocessing.get_context("fork").Process(target=forked),
        multiprocessing.get_context("spawn").Process(target=spawned),
    ]
    for child in children:
        child.start()
    subprocess.run(["sh", "-c", '"$@"; true', "sh", sys.executable, __file__, "grandchild"])
    for child in children:
        child.join()
    os.execv(sys.executable, [sys.executable, __file__, "executed"])


if __name__ == "__main__":
    globals()[sys.argv[1]]()
