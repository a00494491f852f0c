#!/usr/bin/python3
"""Both programs in German, which has a decimal comma. Run it through ./session."""

import subprocess
from pathlib import Path

from cases import BUILD, CLI, SMALL_TRACE, expect, run, run_cases, write
from windows import find, press, tracelane


def german(folder: Path) -> dict[str, str]:
    """The environment for a locale that is made here, since few systems have it."""
    run("localedef", "--inputfile", "de_DE", "--charmap", "UTF-8", folder / "de_DE.UTF-8")
    environment = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    expect(run("locale", "decimal_point", **environment), ",\n")
    return environment


def machines_read_the_same_in_german(folder: Path) -> None:
    in_german = german(folder)
    picture = folder / "picture.svg"
    commands: list[tuple[str, ...]] = [
        ("info",),
        ("top", "--from", "0.5ms", "--to", "8.25ms"),
        ("query", "SELECT value, value / 3, printf('%.2f', value), value || '' FROM counter"),
        ("query", "SELECT * FROM args LIMIT 100"),
        ("query", "SELECT * FROM track"),
        ("query", "SELECT * FROM problem"),
    ]

    # The cut makes a problem, whose message has a translation.
    for trace in write(folder / "cut.json", SMALL_TRACE[:-4]), BUILD / "resources/example.json.gz":
        for name, *arguments in commands:
            for output_format in "csv", "json":
                command = [str(CLI), name, str(trace), *arguments, "--format", output_format]
                expect(run(*command, **in_german), run(*command))
        for view in "timeline", "flamegraph":
            run(CLI, "render", trace, "--view", view, "--to", "2.5ms", "-o", picture)
            expected = picture.read_bytes()
            run(CLI, "render", trace, "--view", view, "--to", "2.5ms", "-o", picture, **in_german)
            assert picture.read_bytes() == expected, f"the {view} of {trace.name} differs"


def command_line_speaks_german(folder: Path) -> None:
    in_german = german(folder)
    assert "10,0 ms" in run(CLI, "info", write(folder / "trace.json"), **in_german)
    refusal = subprocess.run(
        (CLI, "info", write(folder / "empty", "")), env=in_german, capture_output=True, check=False
    )
    assert b"kein Trace" in refusal.stderr


def window_speaks_german(folder: Path) -> None:
    with tracelane(folder, write(folder / "trace.json"), **german(folder)):
        find("button", "Hauptmenü")
        find("panel", "Zeitleiste", "focused")
        press("Down", "Down", "Right", "Down", "r")
        find("label", "2,50 ms auf 1 Spur ausgewählt")


if __name__ == "__main__":
    run_cases([machines_read_the_same_in_german, command_line_speaks_german, window_speaks_german])
