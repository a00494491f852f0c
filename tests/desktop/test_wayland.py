#!/usr/bin/python3
"""The application as a Wayland client. ./try-wayland runs this."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cases import APP, APP_ID, PATIENCE_SECONDS, expect, run, run_cases, wait_for, write
from windows import find, press, started, wait_for_trace

CLIENT = {"GDK_BACKEND": "wayland", "WAYLAND_DISPLAY": "weston", "DISPLAY": ""}


@contextmanager
def under_weston(folder: Path, *options: str) -> Iterator[None]:
    socket = Path(os.environ["XDG_RUNTIME_DIR"]) / CLIENT["WAYLAND_DISPLAY"]
    common = ("--no-config", "--use-pixman", "--width=1280", "--height=800", "--log=/dev/null")
    with started("weston", f"--socket={socket.name}", "--shell=kiosk-shell.so", *common, *options):
        wait_for("Weston", socket.exists)
        with started(APP, write(folder / "first.json"), G_DEBUG="fatal-warnings", **CLIENT) as app:
            find("panel", "Timeline")
            yield
            run("gapplication", "action", APP_ID, "quit")
            expect(app.wait(PATIENCE_SECONDS), 0)


def opens_tabs_under_a_headless_compositor(folder: Path) -> None:
    with under_weston(folder, "--backend=headless-backend.so"):
        run(APP, write(folder / "second.json"), **CLIENT)
        find("frame", "second.json")
        find("label", "Whole trace, 10.0 ms")


def takes_keys_and_clicks(folder: Path) -> None:
    """A headless Weston has no input. One in a window on the virtual screen passes it on."""
    with under_weston(folder, "--backend=x11-backend.so"):
        wait_for_trace("first.json")
        press("Down", "Down", "Down", "Right")
        find("panel", "starts at")
        press("r")
        find("label", "selected on")

        x, y, width, height = (
            find("button", "Deselect Range").accessible.queryComponent().getExtents(1)
        )
        run("xdotool", "mousemove", str(x + width // 2), str(y + height // 2), "click", "1")
        find("label", "Whole trace")


if __name__ == "__main__":
    run_cases([opens_tabs_under_a_headless_compositor, takes_keys_and_clicks])
