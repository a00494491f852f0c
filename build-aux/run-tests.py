#!/usr/bin/env python3
"""Run `meson test` in a build folder, and end with the totals of the test cases.

Meson's own totals count programs, and each GTest program holds many cases.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path


def count_cases(result: str, output: str) -> Counter[str]:
    """Count one program's cases. One that prints no TAP is a single case."""
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        if line.startswith("ok "):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
        elif line.startswith("not ok "):
            counts["skipped" if "# TODO" in line else "failed"] += 1

    if result not in ("OK", "SKIP", "EXPECTEDFAIL"):
        # A case that aborts never reports itself.
        counts["failed"] = max(counts["failed"], 1)
    elif not counts:
        counts["skipped" if result == "SKIP" else "passed"] = 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed to `meson test`")
    arguments = parser.parse_args()

    log = arguments.build / "meson-logs" / "testlog.json"
    log.unlink(missing_ok=True)
    status = subprocess.call(
        ["meson", "test", "-C", arguments.build, "--print-errorlogs", *arguments.options]
    )

    totals: Counter[str] = Counter()
    for line in log.read_bytes().splitlines() if log.exists() else []:
        program = json.loads(line)
        totals += count_cases(program["result"], program["stdout"])
    if status != 0:
        totals["failed"] = max(totals["failed"], 1)

    if totals["skipped"]:
        print(f"Skipped test cases: {totals['skipped']}")
    print(f"{totals['passed']} passed, {totals['failed']} failed")
    return 1 if totals["failed"] or not totals["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
