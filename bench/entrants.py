"""Who runs a case, and the two that need nothing more installed: Yoke and the plain loops."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jobs import Command, Job, check_values
from problems import Problem

Cores = Sequence[int]


@dataclass(frozen=True)
class Result:
    steps: int  # that the values are from
    values: dict[str, str]
    step_seconds: float
    tolerance: float = 0  # if it prints too few digits for the problem's own


@dataclass(frozen=True)
class Entrant:
    run: Callable[[], Result]
    note: str = ""  # the settings that it runs with


def timed_by_itself(steps: int, values: dict[str, str]) -> Result:
    return Result(steps, values, float(values["seconds"]) / steps)


def together(results: Sequence[Result]) -> Result:
    """What one run costs, when these ran at once."""
    mean = statistics.harmonic_mean([result.step_seconds for result in results])
    return replace(results[0], step_seconds=mean / len(results))


def run_yoke(build: Path, problem: Problem, settings: Sequence[str], *places: Cores) -> Result:
    """Runs a copy on each set of cores, all at once."""
    jobs = [Job(problem.command(build, *settings), cores) for cores in places]
    return together(
        [
            Result(
                problem.steps, job.finish().values, problem.seconds(job.report()) / problem.steps
            )
            for job in jobs
        ]
    )


def run_plain(build: Path, problem: Problem, steps: int, *places: Cores) -> Result:
    mesh = [problem.mesh] if problem.mesh else []
    command: Command = [build / "bench" / f"plain-{problem.example}", str(steps), *mesh]
    jobs = [Job(command, cores) for cores in places]
    return together([timed_by_itself(steps, job.finish().values) for job in jobs])


class Referee:
    """Checks answers against those of the plain loops after as many steps."""

    def __init__(self, build: Path, problem: Problem, cores: Cores) -> None:
        self.build = build
        self.problem = problem
        self.cores = cores
        self.expected: dict[int, dict[str, str]] = {}

    def time(self, name: str, run: Callable[[], Result]) -> float:
        problem, result = self.problem, run()
        if result.steps not in self.expected:
            plain = run_plain(self.build, problem, result.steps, self.cores)
            self.expected[result.steps] = plain.values
        expected = {key: self.expected[result.steps][key] for key in problem.answers}
        tolerance = max(problem.tolerance, result.tolerance)
        check_values(f"{problem.example}, {name}", result.values, expected, tolerance)
        return result.step_seconds

    def best(self, name: str, choices: Sequence[Entrant]) -> Entrant:
        """Each is tried once, and the quickest three again, since a machine's speed wanders."""
        if len(choices) == 1:
            return choices[0]
        times = {each: self.time(f"{name}, {each.note}", each.run) for each in choices}
        for each in sorted(times, key=times.__getitem__)[:3]:
            times[each] = min(times[each], self.time(f"{name}, {each.note}", each.run))
        for each, seconds in times.items():
            print(f"  trying {name}, {each.note}: {1e3 * seconds:.1f} ms a step", flush=True)
        return min(times, key=times.__getitem__)
