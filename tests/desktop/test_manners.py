#!/usr/bin/python3
"""What a desktop expects of an application. Run it through ./session."""

from pathlib import Path

from cases import APP, APP_ID, CLI, expect, run, run_cases, wait_for, write
from windows import close_dialog, controls, find, press, tracelane, wait_for_trace


def size_of(window: str) -> str:
    return run("xdotool", "getwindowgeometry", window).split()[-1]


def timeline_height() -> int:
    return int(find("panel", "Timeline").accessible.queryComponent().getSize()[1])


def second_launch_opens_a_tab(folder: Path) -> None:
    write(folder / "elsewhere" / "second.json")
    with tracelane(folder, write(folder / "first.json")):
        wait_for_trace("first.json")
        run("env", "--chdir", folder / "elsewhere", APP, "second.json")
        wait_for_trace("second.json")
        run("env", "--chdir", folder, APP, "--merge", "first.json", "elsewhere/second.json")
        wait_for_trace("first.json + second.json")
        expect(sum(control.role == "frame" for control in controls()), 1)
        press("alt+1")
        wait_for("the first tab", lambda: find("frame", "first.json").name == "first.json")


def size_and_panels_are_remembered(folder: Path) -> None:
    trace = write(folder / "trace.json")
    with tracelane(folder, trace) as window:
        wait_for_trace(trace.name)
        press("ctrl+3")
        find("button", "Statistics", "pressed")
        before = timeline_height()
        # The panel keeps its height, which is then not the one that it would have by default.
        run("xdotool", "windowsize", "--sync", window, "900", "600")
        wait_for("the new size", lambda: timeline_height() < before)
        height = timeline_height()

    with tracelane(folder, trace) as window:
        expect(size_of(window), "900x600")
        find("button", "Statistics", "pressed")
        wait_for("the panel's height", lambda: abs(timeline_height() - height) <= 1)


def about_has_the_version(folder: Path) -> None:
    with tracelane(folder):
        find("button", "Open")
        run("gapplication", "action", APP_ID, "about")
        find("label", run(CLI, "--version").split()[1])
        close_dialog()


def shortcuts_are_listed(folder: Path) -> None:
    with tracelane(folder):
        find("button", "Open")
        press("ctrl+question")
        find("label", "Quit")
        close_dialog()


if __name__ == "__main__":
    run_cases(
        [
            second_launch_opens_a_tab,
            size_and_panels_are_remembered,
            about_has_the_version,
            shortcuts_are_listed,
        ]
    )
