"""The cases that the CPU's benchmarks time, and how their ratios are shown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import Command, Report, example_files, yoke_run


@dataclass(frozen=True)
class Problem:
    example: str
    steps: int
    settings: tuple[str, ...]
    answer: str  # the printed value to compare
    tolerance: float
    untimed: tuple[str, ...]  # loops outside the time steps

    def command(self, build: Path, *more: str) -> Command:
        settings = ["devices.cpu.plugin=cpu", *self.settings, f"constants.steps={self.steps}"]
        return yoke_run(build, example_files(self.example), [*settings, *more])

    def seconds(self, report: Report) -> float:
        return report.seconds["program"] - sum(report.loops[name] for name in self.untimed)


def airfoil(mesh: Path, steps: int) -> Problem:
    return Problem("airfoil", steps, (f"mesh.file={mesh}",), "rms", 1e-9, ("start",))


def wave(steps: int, planes: int = 384) -> Problem:
    settings = (
        "types.real=float",
        f"constants.nx={planes}",
        "constants.ny=384",
        "constants.nz=384",
    )
    return Problem("wave", steps, settings, "l2", 1e-4, ("medium", "measure"))


def spread(slow: Sequence[float], fast: Sequence[float]) -> str:
    ratios = [a / b for a, b in zip(slow, fast)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
