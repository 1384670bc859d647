"""Checking each run's answer, and letting each entrant find its best form before it counts."""

import os
from collections.abc import Sequence
from pathlib import Path

from entrants import Entrant, Result, run_plain
from jobs import Cores, check_values
from problems import Problem

MOST_WARM_UPS = 6


class Referee:
    """The right answer is that of the plain loops after as many steps."""

    def __init__(self, build: Path, problem: Problem, cores: Cores) -> None:
        self.build = build
        self.problem = problem
        self.cores = cores
        self.expected: dict[int, dict[str, str]] = {}

    def check(self, name: str, result: Result) -> None:
        problem = self.problem
        if result.steps not in self.expected:
            values = run_plain(self.build, problem, result.steps, self.cores).values
            self.expected[result.steps] = {key: values[key] for key in problem.answers}
        what, tolerance = f"{problem.example}, {name}", max(problem.tolerance, result.tolerance)
        check_values(what, result.values, self.expected[result.steps], tolerance)

    def time(self, name: str, entrant: Entrant) -> float:
        result = entrant.run()
        self.check(f"{name} {entrant.note}".rstrip(), result)
        return result.step_seconds

    def best(self, name: str, choices: Sequence[Entrant]) -> Entrant:
        """Each is tried once, and the quickest two again, since a machine's speed wanders."""
        if len(choices) == 1:
            return choices[0]
        times = {each: self.time(name, each) for each in choices}
        for each in sorted(times, key=times.__getitem__)[:2]:
            times[each] = min(times[each], self.time(name, each))
        for each, seconds in times.items():
            print(f"  trying {name}, {each.note}: {1e3 * seconds:.1f} ms a step", flush=True)
        return min(times, key=times.__getitem__)

    def tuned(self, yoke: Entrant) -> Entrant:
        """Yoke tunes on live steps and remembers, so it runs until it has nothing more to learn."""
        for runs in range(MOST_WARM_UPS):
            before = remembered_tuning()
            self.time("a warm-up of Yoke", yoke)
            if remembered_tuning() == before:
                return Entrant(yoke.run, f"runs spent tuning: {runs}")
        return Entrant(yoke.run, "still tuning")


def remembered_tuning() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path(os.environ["YOKE_CACHE_DIR"]).glob("tiles/*")}
