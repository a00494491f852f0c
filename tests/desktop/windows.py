"""Drives the application with real keys, and reads it as a screen reader does."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyatspi  # type: ignore

from cases import APP, PATIENCE_SECONDS, expect, run, wait_for


# Roles that have other names in other versions of GTK.
ROLES = {"grouping": "panel", "push button": "button", "toggle button": "button"}


@dataclass(frozen=True)
class Control:
    role: str
    name: str
    description: str
    states: frozenset[str]
    # The names of what it is inside, outermost first.
    place: tuple[str, ...]
    accessible: Any


def walk(accessible: Any, place: tuple[str, ...]) -> Iterator[Control]:
    states = frozenset(map(pyatspi.stateToString, accessible.getState().getStates()))
    name = accessible.name
    role = ROLES.get(accessible.getRoleName(), accessible.getRoleName())
    yield Control(role, name, accessible.description, states, place, accessible)
    for child in accessible:
        if child is not None:
            yield from walk(child, (*place, name))


def controls() -> list[Control]:
    """Everything on the screen, or nothing if that changed while it was being read."""
    try:
        return list(walk(pyatspi.Registry.getDesktop(0), ()))
    except (RuntimeError, IndexError):
        return []


def find(role: str, text: str, state: str = "visible") -> Control:
    """Wait for a control that has the text in its name or its description."""

    def fits(control: Control) -> bool:
        said = f"{control.name}\n{control.description}"
        return control.role == role and text in said and state in control.states

    return wait_for(f"a {state} {role} “{text}”", lambda: list(filter(fits, controls())))[0]


def wait_for_trace(name: str) -> None:
    """A window has the name of a trace that it refused too, but then it has no timeline."""
    find("frame", name)
    find("panel", "Timeline", "focused")


def press(*keys: str) -> None:
    run("xdotool", "key", "--delay", "60", *keys)


def close_dialog() -> None:
    def has_one_window() -> bool:
        return sum(len(control.place) == 2 for control in controls()) == 1

    press("Escape")
    wait_for("the dialog to close", has_one_window)
    active_window()


def x_window(*pattern: str) -> str:
    """xdotool's own waiting fails if any window goes away meanwhile."""

    def search() -> list[str]:
        command = ("xdotool", "search", "--onlyvisible", *pattern)
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()

    return wait_for(f"the window {pattern}", search)[-1]


def active_window() -> str:
    window = x_window("--class", "tracelane")
    run("xdotool", "windowactivate", "--sync", window)
    return window


@contextmanager
def started(*command: str | Path, **environment: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=os.environ | environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def tracelane(home: Path, *arguments: str | Path, **environment: str) -> Iterator[str]:
    """Run with the settings in a folder, give the X window, and quit as a user does."""
    environment |= {"XDG_CONFIG_HOME": str(home), "G_DEBUG": "fatal-warnings"}
    with started(APP, *arguments, **environment) as process:
        yield active_window()
        press("ctrl+q")
        expect(process.wait(PATIENCE_SECONDS), 0)
