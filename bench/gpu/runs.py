"""Single runs of Yoke and of plain CUDA, each checked and turned into figures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from jobs import Job, Report, check, yoke_run

from gpu.problems import Problem, Problems

PARTS = ("triad", "heat", "wave", "airfoil", "mixed", "cg", "launch", "graphs", "atomics")

# The parts that time Yoke with a device key on and off: the key, and the problems.
SWITCHES = {
    "graphs": (
        "graphs",
        ("small heat", "small wave", "small airfoil", "small cg", "airfoil", "cg"),
    ),
    "atomics": ("group_atomics", ("airfoil",)),
}

# The plain program's loops, and Yoke's that do the same.
AIRFOIL_LOOPS = {
    "keep": ["keep"],
    "radius": ["radius"],
    "flux": ["flux"],
    "boundary": ["wall", "farfield"],
    "advance": ["advance"],
}

# "seconds" is for one step or launch, and a loop's name for one call. Text tells what tuning chose.
Figures = dict[str, float | str]
Run = Callable[[], Figures]


class Runs:
    def __init__(
        self, build: Path, problems: Problems, settings: Sequence[str], limit: int
    ) -> None:
        self.build = build
        self.problems = problems
        self.settings = settings
        self.limit = limit
        self.cached_report = cache(self.report)

    def of_parts(self, parts: Sequence[str]) -> dict[str, Run]:
        """Each is named as "yoke heat" or "plain heat"."""
        runs: dict[str, Run] = {}
        if {"triad", "heat", "wave"} & set(parts):
            runs["plain copy"] = lambda: self.plain("copy", self.problems.copy())
        for part in parts:
            runs |= self.of_part(part)
        return runs

    def of_part(self, part: str) -> dict[str, Run]:
        if part == "launch":
            return {"yoke launch": self.yoke_launch, "plain launch": self.plain_launch}
        if part in SWITCHES:
            key, names = SWITCHES[part]
            return {
                f"{name} {key}={value}": partial(self.switched, name, f"{key}={value}")
                for name in names
                for value in ("true", "false")
            }
        if part == "mixed":
            return {"yoke mixed": self.mixed}
        problem = getattr(self.problems, part)
        runs: dict[str, Run] = {f"yoke {part}": lambda: self.yoke(problem())}
        if part != "cg":
            runs[f"plain {part}"] = lambda: self.plain(part, problem())
        return runs

    def report(self, problem: Problem) -> Report:
        settings = [*problem.settings, f"constants.steps={problem.steps}", *self.settings]
        job = Job(yoke_run(self.build, problem.files, settings), limit=self.limit)
        answer = float(job.finish().values[problem.answer])
        report = job.report()
        what = f"{problem.steps} steps in {report.seconds['program']:.4g} s"
        check(what, answer, problem.expected, problem.tolerance)
        return report

    def yoke(self, problem: Problem) -> Figures:
        return figures_of(self.report(problem), problem)

    def switched(self, name: str, setting: str) -> Figures:
        problems = Problems(self.build, True) if name.startswith("small ") else self.problems
        problem: Problem = getattr(problems, name.removeprefix("small "))()
        return self.yoke(replace(problem, settings=(*problem.settings, f"devices.gpu.{setting}")))

    def mixed(self) -> Figures:
        """What moves at the start and the end is the same in a shorter run, which is made once."""
        short, long = self.problems.mixed(100), self.problems.mixed()
        before, report = self.cached_report(short), self.report(long)
        moved = (report.bytes_moved - before.bytes_moved) / (long.steps - short.steps)
        return figures_of(report, long) | {"moved": moved, "share": moved / long.nbytes}

    def program(self, name: str, *arguments: str) -> Figures:
        job = Job([self.build / "bench" / name, *arguments], limit=self.limit)
        return {key: number_or_text(word) for key, word in job.finish().values.items()}

    def plain(self, name: str, problem: Problem) -> Figures:
        figures = self.program(f"cuda-{name}", str(problem.steps), problem.size)
        answer, seconds = float(figures.pop("answer")), float(figures.pop("seconds"))
        what = f"{problem.steps} steps in {seconds:.4g} s"
        check(what, answer, problem.expected, problem.tolerance)
        return {"seconds": seconds / problem.steps, **figures}

    def yoke_launch(self) -> Figures:
        """One by one, as plain CUDA does them."""
        settings = ["devices.gpu.graphs=false", *self.settings]
        figures = self.program("yoke-launch", "32", "repeat", *settings)
        del figures["device"]
        check("the share of launches that took effect", float(figures.pop("answer")), 1, 0)
        return figures

    def plain_launch(self) -> Figures:
        return self.program("cuda-launch")


def figures_of(report: Report, problem: Problem) -> Figures:
    figures: Figures = {"seconds": report.seconds["program"] / problem.steps}
    for name, calls in report.calls.items():
        if calls >= problem.steps:
            figures[name] = report.loops[name] / calls
    return figures


def number_or_text(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word
