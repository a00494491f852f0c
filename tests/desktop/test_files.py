#!/usr/bin/env python3
"""The files that are installed beside the programs."""

import configparser
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from cases import APP, APP_ID, BUILD, CLI, SMALL_TRACE, SOURCE, expect, run, run_cases, write

DESKTOP_FILE = BUILD / "resources" / "desktop" / f"{APP_ID}.desktop"
METAINFO = DESKTOP_FILE.with_name(f"{APP_ID}.metainfo.xml")
MIME_TYPES = DESKTOP_FILE.with_name(f"{APP_ID}.xml")

CHROME = "application/x-chrome-trace+json"
TYPES_OF_FILES = [
    ("object.json", SMALL_TRACE, CHROME),
    ("no-suffix", SMALL_TRACE, CHROME),
    ("array.json", '[\r\n {"name": "a", "pid": 1, "ph": "B", "ts": 0}', CHROME),
    (
        "profile.json",
        '{"$schema":"https://www.speedscope.app/file-format-schema.json"}',
        "application/x-speedscope+json",
    ),
    ("node.json", '{"nodes":[{"id":1,"callFrame":{}}]}', "application/x-v8-cpuprofile+json"),
    (
        "export.xml",
        '<?xml version="1.0"?>\n<trace-query-result/>',
        "application/x-instruments-export+xml",
    ),
    ("trace", "# tracer: nop\n", "text/x-ftrace"),
    ("samples", "# austin: 3.7.0\n", "text/x-austin"),
    ("binary", "MOJ\3\1austin\0", "application/x-austin-mojo"),
    ("boot.pftrace", "\n\2\x10\1", "application/x-perfetto-trace"),
    ("stacks.folded", "main;work 3\n", "text/x-folded-stacks"),
    # These belong to other applications.
    ("package.json", '{"name": "a", "nodes": []}', "application/json"),
    ("list.json", '[{"pid": 1}]', "application/json"),
    ("recipe.xml", '<?xml version="1.0"?>\n<project/>', "application/xml"),
    ("bare.xml", "<project/>", "application/xml"),
    ("notes", "MOJITO: rum, lime, mint\n", "text/plain"),
]


def desktop_file_is_valid(_: Path) -> None:
    expect(run("desktop-file-validate", "--no-hints", DESKTOP_FILE), "")


def metainfo_is_valid(_: Path) -> None:
    run("appstreamcli", "validate", "--no-net", "--explain", METAINFO)


def metainfo_has_this_release(_: Path) -> None:
    versions = [release.get("version") for release in ElementTree.parse(METAINFO).iter("release")]
    expect(versions[0], run(CLI, "--version").split()[1])


def desktop_file_opens_every_type(_: Path) -> None:
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(DESKTOP_FILE)
    expect(
        set(entry["Desktop Entry"]["MimeType"].rstrip(";").split(";")),
        {element.get("type") for element in ElementTree.parse(MIME_TYPES).getroot()},
    )


def types_are_told_by_content(folder: Path) -> None:
    packages = folder / "mime" / "packages"
    packages.mkdir(parents=True)
    shutil.copy(MIME_TYPES, packages)
    run("update-mime-database", packages.parent, XDG_DATA_HOME=str(folder))
    for name, text, expected in TYPES_OF_FILES:
        command = ("gio", "info", "--attributes", "standard::content-type")
        facts = run(*command, write(folder / name, text), XDG_DATA_HOME=str(folder))
        expect((name, facts.split()[-1]), (name, expected))


def options_in(help_text: str) -> set[str]:
    return set(re.findall(r"^  (?:-., )?(--[a-z-]+)", help_text, re.MULTILINE))


def manuals_have_every_command_and_option(_: Path) -> None:
    commands = re.findall(r"^  ([a-z]+) ", run(CLI, "--help"), re.MULTILINE)
    assert "query" in commands
    cli_options = options_in("".join(run(CLI, command, "--help") for command in commands))
    app_options = options_in(run(APP, "--help")) - {"--help-all", "--help-gapplication"}

    for program, words in (CLI, cli_options | set(commands)), (APP, app_options):
        page = SOURCE / "resources" / "man" / f"{program.name}.1"
        run("mandoc", "-T", "lint", "-W", "warning", page)
        text = re.sub(".\b", "", run("mandoc", "-T", "ascii", page))
        expect(words - set(re.findall(r"[a-z-]+", text)), set())


def installs_every_file(folder: Path) -> None:
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
    for pattern in (
        "bin/tracelane",
        "bin/tracelane-cli",
        f"applications/{APP_ID}.desktop",
        f"metainfo/{APP_ID}.metainfo.xml",
        f"mime/packages/{APP_ID}.xml",
        f"glib-2.0/schemas/{APP_ID}.gschema.xml",
        f"hicolor/scalable/apps/{APP_ID}.svg",
        f"hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
        "man1/tracelane.1",
        "man1/tracelane-cli.1",
        "bash-completion/completions/tracelane-cli",
        "fish/vendor_completions.d/tracelane-cli.fish",
        "zsh/site-functions/_tracelane",
    ):
        assert any(folder.rglob(pattern)), f"{pattern} was not installed"


if __name__ == "__main__":
    run_cases(
        [
            desktop_file_is_valid,
            metainfo_is_valid,
            metainfo_has_this_release,
            desktop_file_opens_every_type,
            types_are_told_by_content,
            manuals_have_every_command_and_option,
            installs_every_file,
        ]
    )
