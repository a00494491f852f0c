"""Runs functions that are freed at once, so that the next gets the same addresses. Each is called
from the line of its own number."""

import time
from typing import Any, Dict

addresses = set()
for number in range(100, 300):
    scope: Dict[str, Any] = {"sleep": time.sleep}
    exec(f"def made_{number}(): sleep(0.003)", scope)
    function = scope.pop(f"made_{number}")
    addresses.add(id(function.__code__))
    exec(compile("\n" * (number - 1) + "function()", "caller", "exec"))
    del function
print(len(addresses))
