"""The cases that the CPU's benchmarks time, and how their ratios are shown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import BENCH, Command, Report, example_files, yoke_run


@dataclass(frozen=True)
class Problem:
    example: str
    steps: int  # in a lap
    settings: tuple[str, ...]
    answers: tuple[str, ...]  # the printed values to compare
    tolerance: float
    starting: tuple[str, ...]  # loops that run once, before the time steps
    answering: tuple[str, ...]  # and those that run after each lap of them
    mesh: Path | None = None

    def command(self, build: Path, *more: str) -> Command:
        own = BENCH / self.example / "case.cfg"
        files = (own,) if own.exists() else example_files(self.example)
        settings = ["devices.cpu.plugin=cpu", *self.settings, f"constants.steps={self.steps}"]
        mesh = [f"mesh.file={self.mesh}"] if self.mesh else []
        return yoke_run(build, files, [*settings, *mesh, *more])

    def plain_command(self, build: Path, steps: int) -> Command:
        """On a grid, the second argument is the length of a lap, which only wave needs."""
        return [build / f"bench/plain-{self.example}", str(steps), self.mesh or str(self.steps)]

    def seconds(self, report: Report) -> float:
        untimed = (*self.starting, *self.answering)
        return report.seconds["program"] - sum(report.loops[name] for name in untimed)


def airfoil(mesh: Path, steps: int) -> Problem:
    return Problem("airfoil", steps, (), ("rms",), 1e-9, ("start",), (), mesh)


def euler(mesh: Path, steps: int) -> Problem:
    answers, answering = ("residual", "lift", "drag"), ("change", "coefficients")
    return Problem("euler", steps, (), answers, 1e-9, ("start", "fit_matrix"), answering, mesh)


def sphere(mesh: Path, steps: int) -> Problem:
    return Problem("sphere", steps, (), ("unrest",), 1e-9, ("start",), ("measure",), mesh)


def heat(steps: int) -> Problem:
    return Problem("heat", steps, ("constants.n=384",), ("energy",), 1e-9, ("start",), ("measure",))


def wave(steps: int, planes: int = 384) -> Problem:
    settings = (
        "types.real=float",
        f"constants.nx={planes}",
        "constants.ny=384",
        "constants.nz=384",
    )
    return Problem("wave", steps, settings, ("l2", "heard"), 1e-4, ("medium",), ("measure",))


def cg(steps: int) -> Problem:
    starting = ("exact", "load", "begin")
    return Problem(
        "cg", steps, ("constants.n=4096",), ("error", "rr"), 1e-8, starting, ("compare",)
    )


def ratios(slow: Sequence[float], fast: Sequence[float]) -> list[float]:
    return [a / b for a, b in zip(slow, fast)]


def spread(slow: Sequence[float], fast: Sequence[float]) -> str:
    each = ratios(slow, fast)
    return f"{statistics.median(each):.2f} ({min(each):.2f} to {max(each):.2f})"
