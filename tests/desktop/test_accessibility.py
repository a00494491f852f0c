#!/usr/bin/python3
"""What a screen reader is told, with the keyboard alone. Run it through ./session."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyatspi  # type: ignore
from gi.repository import GLib  # type: ignore

from cases import expect, run_cases, wait_for, write
from windows import find, press, tracelane, wait_for_trace

PANELS = ("Selection", "Flame Graph", "Statistics", "Events", "SQL")


def timeline_tells_the_track_and_the_item(folder: Path) -> None:
    with tracelane(folder, write(folder / "trace.json")):
        wait_for_trace("trace.json")
        press("Down", "Down")
        expect(find("panel", "worker", "focused").name, "Timeline, track worker 8")
        press("Right", "Down")
        timeline = find("panel", "parse", "focused")
        expect(timeline.description, "parse, starts at 1.250 000 ms, lasts 2.50 ms")
        press("Escape")
        wait_for("no selection", lambda: not find("panel", "Timeline").description)


@contextmanager
def listening(kind: str) -> Iterator[Callable[[], list[Any]]]:
    """Give a function that returns the events of a kind so far."""
    events: list[Any] = []

    def listen(event: Any) -> None:
        events.append(event)

    def heard() -> list[Any]:
        while GLib.MainContext.default().iteration(False):
            pass
        return events

    pyatspi.Registry.registerEventListener(listen, kind)
    try:
        yield heard
    finally:
        pyatspi.Registry.deregisterEventListener(listen, kind)


def changes_are_sent_as_events(folder: Path) -> None:
    trace = write(folder / "trace.json")
    with listening("object:property-change") as heard, tracelane(folder, trace):
        wait_for_trace(trace.name)
        press("Down", "Down", "Right")
        wait_for("the track", lambda: any("track worker" in str(each.any_data) for each in heard()))
        wait_for(
            "the item", lambda: any("compile, starts" in str(each.any_data) for each in heard())
        )


def panels_tell_what_is_selected(folder: Path) -> None:
    with tracelane(folder, write(folder / "trace.json")):
        wait_for_trace("trace.json")
        for key, panel in ("ctrl+2", "Flame graph"), ("ctrl+3", "Statistics"):
            press(key)
            find("panel", panel, "focused")

            def select_something(name: str = panel) -> bool:
                press("Down")
                return " ms" in find("panel", name, "focused").description

            wait_for(f"a selection in {panel}", select_something)


def go_round(key: str) -> list[Any]:
    """The controls that a key gives the focus to, until it comes to one for the second time."""
    visited: list[Any] = []
    with listening("object:state-changed:focused") as heard:

        def newly_focused() -> list[Any]:
            focused = [event.source for event in heard() if event.detail1]
            return focused[-1:] if focused[-1:] != visited[-1:] else []

        while True:
            press(key)
            [control] = wait_for(f"{key} to move the focus", newly_focused)
            if control in visited:
                return visited
            visited.append(control)


def has_label(control: Any) -> bool:
    """GTK 4.8 names an unlabelled control after its type. A drop-down is around its button."""
    texts = (control.name, control.description, control.parent.name)
    return any(text and not re.fullmatch(r"(Gtk|Adw|Tl)\w+", text) for text in texts)


def tab_visits_labelled_controls_both_ways(folder: Path) -> None:
    landmarks = {"Main Menu", "Filter tracks", "Timeline", "Close Panel", *PANELS}
    with tracelane(folder, "--example"):
        wait_for_trace("Example")
        for number, panel in enumerate(PANELS, 1):
            press(f"ctrl+{number}")
            find("button", panel, "pressed")
            for key in "Tab", "shift+Tab":
                visited = go_round(key)
                expect(landmarks - {control.name for control in visited}, set())
                expect([f"{panel}: {each}" for each in visited if not has_label(each)], [])


def keys_work_from_the_header_bar(folder: Path) -> None:
    with tracelane(folder, write(folder / "trace.json")):
        wait_for_trace("trace.json")
        press("shift+Tab", "shift+Tab")
        find("button", "Main Menu", "focused")
        press("ctrl+5")
        find("text", "SQL query", "focused")


if __name__ == "__main__":
    run_cases(
        [
            timeline_tells_the_track_and_the_item,
            panels_tell_what_is_selected,
            tab_visits_labelled_controls_both_ways,
            keys_work_from_the_header_bar,
            changes_are_sent_as_events,
        ]
    )
