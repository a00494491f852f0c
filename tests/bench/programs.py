"""The programs of a build folder, and the line that each figure is printed on."""

from dataclasses import dataclass
from pathlib import Path

from measure import Command, output_of

FRAME_TARGET_MS = 8.0


def report(
    what: str, figure: float, unit: str, target: float | None = None, detail: str = ""
) -> None:
    verdict = (
        "" if target is None else f"target {target:<5g}{'met' if figure <= target else 'MISSED'}"
    )
    print(f"  {what:<34}{figure:9.2f} {unit:<15}{verdict:<20}{detail}".rstrip(), flush=True)


@dataclass(frozen=True)
class Programs:
    build: Path

    @property
    def inputs(self) -> Path:
        return self.build / "bench-inputs"

    def cli(self, *arguments: str | Path) -> Command:
        return [self.build / "app" / "tracelane-cli", *arguments]

    def helper(self, name: str, *arguments: str | Path) -> Command:
        return [self.build / "tests" / "bench" / f"bench-{name}", *arguments]

    def fed_with(self, shape: str, count: int, command: Command) -> Command:
        """Pipes a trace that is too large to be worth keeping to the command."""
        script = 'writer=$1 shape=$2 count=$3; shift 3; "$writer" "$shape" "$count" | "$@"'
        return ["sh", "-c", script, "sh", *self.helper("shape", shape, str(count)), *command]


def timings(command: Command) -> dict[str, float]:
    """Runs a program that prints names and milliseconds."""
    lines = output_of(command).splitlines()
    return {name: float(ms) for name, ms in (line.rsplit("\t", 1) for line in lines)}
