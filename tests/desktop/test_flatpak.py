#!/usr/bin/python3
"""The installed Flatpak, with the desktop's portals. ./try-flatpak runs this."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cases import APP_ID, BUILD, PATIENCE_SECONDS, expect, run, run_cases, wait_for, write
from windows import active_window, find, press, started, wait_for_trace, x_window

FLATPAK = ("flatpak", "--user", "run")
SERVICES = {
    "xdg-permission-store": "org.freedesktop.impl.portal.PermissionStore",
    "xdg-document-portal": "org.freedesktop.portal.Documents",
    "xdg-desktop-portal-gtk": "org.freedesktop.impl.portal.desktop.gtk",
    "xdg-desktop-portal": "org.freedesktop.portal.Desktop",
    "flatpak-session-helper": "org.freedesktop.Flatpak",
}


@contextmanager
def portals() -> Iterator[None]:
    os.environ["XDG_RUNTIME_DIR"] = f"/run/user/{os.getuid()}"
    os.environ["XDG_CURRENT_DESKTOP"] = "GNOME"
    os.mkdir(os.environ["XDG_RUNTIME_DIR"], 0o700)
    with ExitStack() as services:
        for program, name in SERVICES.items():
            services.enter_context(started(f"/usr/libexec/{program}"))
            run("gdbus", "wait", "--session", "--timeout", str(PATIENCE_SECONDS), name)
        yield


@contextmanager
def window(*traces: Path) -> Iterator[None]:
    with started(*FLATPAK, "--die-with-parent", APP_ID, *traces) as process:
        # This leaves the corner free for the source of a drag.
        run("xdotool", "windowsize", active_window(), "1100", "700")
        yield
        press("ctrl+q")
        expect(process.wait(PATIENCE_SECONDS), 0)


def drop(path: Path) -> None:
    """Drag from a program outside the sandbox. A drag needs several steps to be noticed."""
    with started(BUILD / "tests" / "window" / "drag-source", path) as source:
        source_window = x_window("--name", "^Drag Source$")
        run("xdotool", "mousemove", "--window", source_window, "50", "50", "mousedown", "1")
        for _ in range(10):
            time.sleep(0.2)
            run("xdotool", "mousemove_relative", "--", "-40", "-30")
        run("xdotool", "mouseup", "1")
        expect(source.wait(PATIENCE_SECONDS), 0)
    active_window()


def write_folder(folder: Path) -> Path:
    write(folder / "one.json")
    write(folder / "two.json")
    return folder


def count_slices(trace: Path) -> str:
    command = ("query", trace, "SELECT count(*) FROM slice", "--format", "csv")
    return run(*FLATPAK, "--command=tracelane-cli", APP_ID, *command).split()[-1]


def command_line_reads_a_file(folder: Path) -> None:
    expect(count_slices(write(folder / "trace.json")), "2")


def archive_is_unpacked_to_a_temporary_file(folder: Path) -> None:
    archive = shutil.make_archive(str(folder / "traces"), "gztar", write_folder(folder / "traces"))
    expect(count_slices(Path(archive)), "4")


def host_is_written_only_when_allowed(folder: Path) -> None:
    picture = folder / "picture.png"
    trace = write(folder / "trace.json")
    render = ("--command=tracelane-cli", APP_ID, "render", str(trace), "-o", str(picture))
    expect(subprocess.run((*FLATPAK, *render), check=False).returncode, 1)
    assert not picture.exists()
    run(*FLATPAK, f"--filesystem={folder}", *render)
    assert picture.read_bytes().startswith(b"\x89PNG")


def has_no_network(_: Path) -> None:
    assert "network" not in run("flatpak", "--user", "info", "--show-permissions", APP_ID)


def dropped_file_and_folder_open(folder: Path) -> None:
    with window():
        find("button", "Open")
        drop(write(folder / "file.json"))
        wait_for_trace("file.json")
        drop(write_folder(folder / "folder"))
        wait_for_trace("folder")


def hidden_file_is_dropped_through_the_portal(_: Path) -> None:
    with window():
        find("button", "Open")
        drop(write(Path(os.environ["XDG_RUNTIME_DIR"]) / "hidden.json"))
        wait_for_trace("hidden.json")


def second_launch_opens_a_tab(folder: Path) -> None:
    with window(write(folder / "first.json")):
        wait_for_trace("first.json")
        run("timeout", str(PATIENCE_SECONDS), *FLATPAK, APP_ID, write(folder / "second.json"))
        wait_for_trace("second.json")


def table_is_saved_through_the_portal(folder: Path) -> None:
    table = folder / "saved.csv"
    with window(write(folder / "trace.json")):
        wait_for_trace("trace.json")
        press("ctrl+3")
        find("button", "Save as CSV", "sensitive").accessible.queryAction().doAction(0)
        find("file chooser", "Save as CSV", "active")
        press("ctrl+a")
        run("xdotool", "type", table)
        press("Return")
        wait_for("the table", lambda: table.exists() and "compile" in table.read_text())
        active_window()
    expect(sorted(os.listdir(folder)), ["saved.csv", "trace.json"])


if __name__ == "__main__":
    with portals():
        run_cases(
            [
                command_line_reads_a_file,
                archive_is_unpacked_to_a_temporary_file,
                host_is_written_only_when_allowed,
                has_no_network,
                dropped_file_and_folder_open,
                hidden_file_is_dropped_through_the_portal,
                second_launch_opens_a_tab,
                table_is_saved_through_the_portal,
            ]
        )
