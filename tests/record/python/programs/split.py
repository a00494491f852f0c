"""Splits its time between a loop, deep calls, generators and sleep, and prints the shares."""

import sys
import time
from typing import Callable, Dict, Iterator


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def squares(limit: int) -> Iterator[int]:
    for number in range(limit):
        yield number * number


def looping(end: float) -> None:
    while time.monotonic() < end:
        pass


def calling(end: float) -> None:
    while time.monotonic() < end:
        fibonacci(12)


def yielding(end: float) -> None:
    while time.monotonic() < end:
        sum(square for square in squares(100))


def sleeping(end: float) -> None:
    time.sleep(max(end - time.monotonic(), 0))


def main() -> None:
    seconds: Dict[Callable[[float], None], float] = {
        looping: 0.04,
        calling: 0.03,
        yielding: 0.01,
        sleeping: 0.02,
    }
    spent = dict.fromkeys(seconds, 0.0)
    for _ in range(int(sys.argv[1])):
        for phase in seconds:
            start = time.monotonic()
            phase(start + seconds[phase])
            spent[phase] += time.monotonic() - start
    for phase in spent:
        print(phase.__name__, 100 * spent[phase] / sum(spent.values()))


main()
