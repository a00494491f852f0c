#!/usr/bin/env python3
"""Completion, by pressing Tab in each shell."""

import os
import pty
import select
import shutil
import subprocess
from pathlib import Path

from cases import CLI, PATIENCE_SECONDS, SOURCE, expect, run, run_cases, write

COMPLETIONS = SOURCE / "resources" / "completion"
PATH = f"{CLI.parent}:{os.environ['PATH']}"
LINES = {
    "tracelane-cli que": "tracelane-cli query",
    "tracelane-cli top --form": "tracelane-cli top --format",
    "tracelane-cli top --format j": "tracelane-cli top --format json",
    "tracelane-cli render --view f": "tracelane-cli render --view flamegraph",
    "tracelane-cli render --out": "tracelane-cli render --output",
    "tracelane-cli info bui": "tracelane-cli info build.json",
    "tracelane --mer": "tracelane --merge",
    "tracelane bui": "tracelane build.json",
}


def check_in_terminal(folder: Path, shell: list[str], set_up: str) -> None:
    """Complete each line, then go to its start and make it the arguments of echo."""
    write(folder / "build.json")
    typed = "".join(f"{line}\t\x01echo >>lines \n" for line in LINES)
    terminal, shell_side = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", "--wait", *shell],
        stdin=shell_side,
        stdout=shell_side,
        stderr=shell_side,
        cwd=folder,
        env=os.environ | {"PATH": PATH, "HOME": str(folder), "TERM": "dumb"},
    ) as process:
        os.write(terminal, f"{set_up}\n{typed}exit\n".encode())
        for _ in range(PATIENCE_SECONDS * 100):
            if process.poll() is None and select.select([terminal], [], [], 0.01)[0]:
                os.read(terminal, 65536)
        process.kill()
    completed = (folder / "lines").read_text().splitlines()
    expect([line.rstrip("=") for line in completed], list(LINES.values()))


def bash_completes(folder: Path) -> None:
    library = "/usr/share/bash-completion/bash_completion"
    check_in_terminal(folder, ["bash", "--norc"], f". {library}; . '{COMPLETIONS}/tracelane.bash'")


def zsh_completes(folder: Path) -> None:
    shutil.copy(COMPLETIONS / "tracelane.zsh", folder / "_tracelane")
    set_up = "bindkey -e; fpath+=$PWD; autoload compinit; compinit -u -D"
    check_in_terminal(folder, ["zsh", "--no-rcs"], set_up)


def fish_completes(folder: Path) -> None:
    write(folder / "build.json")
    for line, expected in LINES.items():
        script = f"cd '{folder}'; source '{COMPLETIONS}/tracelane.fish'; complete -C '{line}'"
        offers = run("fish", "--no-config", "-c", script, PATH=PATH, HOME=str(folder))
        expect([offer.split("\t")[0] for offer in offers.splitlines()], expected.split()[-1:])


if __name__ == "__main__":
    run_cases([bash_completes, zsh_completes, fish_completes])
