"""The cases that the CPU's benchmarks time, and how their ratios are shown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import BENCH, Command, Report, example_files, yoke_run


@dataclass(frozen=True)
class Problem:
    example: str
    steps: int
    settings: tuple[str, ...]
    answers: tuple[str, ...]  # the printed values to compare
    tolerance: float
    untimed: tuple[str, ...]  # loops that run once, outside the time steps
    mesh: Path | None = None

    def command(self, build: Path, *more: str) -> Command:
        own = BENCH / self.example / "case.cfg"
        files = (own,) if own.exists() else example_files(self.example)
        settings = ["devices.cpu.plugin=cpu", *self.settings, f"constants.steps={self.steps}"]
        mesh = [f"mesh.file={self.mesh}"] if self.mesh else []
        return yoke_run(build, files, [*settings, *mesh, *more])

    def seconds(self, report: Report) -> float:
        return report.seconds["program"] - sum(report.loops[name] for name in self.untimed)


def airfoil(mesh: Path, steps: int) -> Problem:
    return Problem("airfoil", steps, (), ("rms",), 1e-9, ("start",), mesh)


def euler(mesh: Path, steps: int) -> Problem:
    answers = ("residual", "lift", "drag")
    return Problem("euler", steps, (), answers, 1e-9, ("start", "fit_matrix"), mesh)


def sphere(mesh: Path, steps: int) -> Problem:
    return Problem("sphere", steps, (), ("unrest",), 1e-9, ("start", "measure"), mesh)


def heat(steps: int) -> Problem:
    return Problem("heat", steps, ("constants.n=384",), ("energy",), 1e-9, ("start", "measure"))


def wave(steps: int, planes: int = 384) -> Problem:
    settings = (
        "types.real=float",
        f"constants.nx={planes}",
        "constants.ny=384",
        "constants.nz=384",
    )
    return Problem("wave", steps, settings, ("l2", "heard"), 1e-4, ("medium", "measure"))


def cg(steps: int) -> Problem:
    untimed = ("exact", "load", "begin", "compare")
    return Problem("cg", steps, ("constants.n=4096",), ("error", "rr"), 1e-8, untimed)


def ratios(slow: Sequence[float], fast: Sequence[float]) -> list[float]:
    return [a / b for a, b in zip(slow, fast)]


def spread(slow: Sequence[float], fast: Sequence[float]) -> str:
    each = ratios(slow, fast)
    return f"{statistics.median(each):.2f} ({min(each):.2f} to {max(each):.2f})"
