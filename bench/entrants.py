"""Who runs a case, and the two that need nothing more installed: Yoke and the plain loops."""

import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from conversation import conversation
from jobs import Cores, Job, read_report, read_values
from problems import Problem

# The first lap takes the page faults, and the second plans the tiles that the third uses again.
# A lap of 32 steps on a grid holds a whole number of the deepest tiles.
LAPS = 3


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


def last_lap(build: Path, problem: Problem, settings: Sequence[str], cores: Cores) -> Result:
    """Timed between printed lines, less the loops that only work out the answer."""
    command = problem.command(build, f"constants.laps={LAPS}", *settings)
    with conversation(command, cores) as talk:
        *_, (_, began), (line, ended) = [(talk.listen(), time.perf_counter()) for _ in range(LAPS)]
        talk.finish()
        report = read_report(talk.path)
    answering = sum(report.loops[name] for name in problem.answering) / LAPS
    pace = (ended - began - answering) / problem.steps
    return Result(LAPS * problem.steps, read_values(line), pace)


def run_yoke(build: Path, problem: Problem, settings: Sequence[str], *places: Cores) -> Result:
    """Runs a copy on each set of cores, all at once."""
    with ThreadPoolExecutor(len(places)) as pool:
        return together(list(pool.map(lambda on: last_lap(build, problem, settings, on), places)))


def run_plain(build: Path, problem: Problem, steps: int, *places: Cores) -> Result:
    jobs = [Job(problem.plain_command(build, steps), cores) for cores in places]
    return together([timed_by_itself(steps, job.finish().values) for job in jobs])
