"""Time Yoke beside plain serial loops of the same kernels, and check that they agree.

Runs are interleaved and pinned. A ratio is the median of the rounds' own ratios.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import (
    EXAMPLES,
    PUBLISHED_RESIDUAL,
    Failure,
    Job,
    airfoil_mesh,
    check,
)
from overhead import OverheadBench
from problems import Problem, airfoil, spread, wave
from ranks import RankBench


@dataclass(frozen=True)
class Result:
    answer: float
    seconds: float


class Bench:
    def __init__(self, build: Path, rounds: int) -> None:
        self.build = build.resolve()
        self.rounds = rounds
        self.cores = sorted(os.sched_getaffinity(0))[:2]

    def mesh(self, *arguments: int) -> Path:
        return airfoil_mesh(self.build, *arguments)

    def start_yoke(self, problem: Problem, cores: Sequence[int]) -> Job:
        return Job(problem.command(self.build), cores)

    def yoke(self, problem: Problem, *core_sets: Sequence[int]) -> Result:
        """Runs one copy on each set of cores, all at once. The time is what one run costs then."""
        jobs = [self.start_yoke(problem, cores) for cores in core_sets]
        answers = [float(job.finish().values[problem.answer]) for job in jobs]
        rate = sum(1 / problem.seconds(job.report()) for job in jobs)
        return Result(answers[0], 1 / rate)

    def plain(self, problem: Problem, *arguments: Path) -> Result:
        program = self.build / "bench" / f"plain-{problem.example}"
        values = Job([program, str(problem.steps), *arguments], self.cores[:1]).finish().values
        return Result(float(values["answer"]), float(values["seconds"]))

    def interleave(
        self, problem: Problem, runs: dict[str, Callable[[], Result]]
    ) -> dict[str, list[float]]:
        times: dict[str, list[float]] = {name: [] for name in runs}
        for round_number in range(self.rounds):
            order = list(runs)[:: -1 if round_number % 2 else 1]
            results = {name: runs[name]() for name in order}
            for name, result in results.items():
                check(
                    f"{problem.example}, {name}",
                    result.answer,
                    results["plain"].answer,
                    problem.tolerance,
                )
                times[name].append(result.seconds / problem.steps)
        return times

    def compare(
        self,
        problem: Problem,
        plain_arguments: Sequence[Path] = (),
        shuffled: Problem | None = None,
    ) -> None:
        one, both = self.cores[:1], self.cores
        runs: dict[str, Callable[[], Result]] = {
            "plain": lambda: self.plain(problem, *plain_arguments),
            "one thread": lambda: self.yoke(problem, one),
        }
        if shuffled:
            runs["shuffled mesh"] = lambda: self.yoke(shuffled, one)
        if len(both) == 2:
            runs["two threads"] = lambda: self.yoke(problem, both)
            runs["two runs at once"] = lambda: self.yoke(problem, both[:1], both[1:])
        times = self.interleave(problem, runs)
        print(f"\n{problem.example}, {problem.steps} steps")
        for name, seconds in times.items():
            ratio = f"{spread(times['plain'], seconds)} x plain" if name != "plain" else ""
            print(f"  {name:18}{1e3 * statistics.median(seconds):7.1f} ms a step   {ratio}")
        if len(both) == 2:
            share = spread(times["two runs at once"], times["two threads"])
            print(f"  two threads reach {share} of two runs at once")
        else:
            print("  two threads: skipped, since only one core is allowed")

    def airfoil(self) -> None:
        ordered, shuffled = self.mesh(400, 600), self.mesh(400, 600, 7)
        self.compare(airfoil(ordered, 100), [ordered], airfoil(shuffled, 100))

    def heat(self) -> None:
        self.compare(
            Problem("heat", 100, ("constants.n=384",), "energy", 1e-9, ("start", "measure"))
        )

    def wave(self) -> None:
        self.compare(wave(60))

    def setup(self) -> None:
        print("\nstarting Airfoil, on all the cores above")
        meshes = {
            "720,000 cells": (400, 600),
            "shuffled": (400, 600, 7),
            "7,200,000 cells": (1250, 1920),
        }
        for name, arguments in meshes.items():
            jobs = (
                self.start_yoke(airfoil(self.mesh(*arguments), 1), self.cores) for _ in range(3)
            )
            runs = [(job.finish().peak_mb, job.report().seconds["setup"]) for job in jobs]
            peak, seconds = map(statistics.median, zip(*runs))
            print(f"  {name:18}{seconds:7.2f} s to load and lay out, {peak:.0f} MB at the peak")
        small = airfoil(EXAMPLES / "airfoil/small.su2", 1)
        cold, warm = [], []
        for _ in range(self.rounds):
            with tempfile.TemporaryDirectory() as cache:
                os.environ["YOKE_CACHE_DIR"] = cache
                job = self.start_yoke(small, self.cores)
                job.finish()
                cold.append(job.report().seconds["compile"])
                warm.append(self.start_yoke(small, self.cores).finish().wall)
        os.environ["YOKE_CACHE_DIR"] = str(self.build / "cache")
        print(f"  {'nine kernels':18}{statistics.median(cold):7.2f} s to compile, cold")
        print(f"  {'1,800 cells':18}{statistics.median(warm):7.2f} s for a run of one step, warm")

    def ranks(self) -> None:
        RankBench(self.build, self.rounds).speed(self.cores)

    def memory(self) -> None:
        RankBench(self.build, self.rounds).memory()

    def halos(self) -> None:
        RankBench(self.build, self.rounds).halos()

    def overhead(self) -> None:
        OverheadBench(self.build, self.rounds, self.cores).run()

    def residual(self) -> None:
        result = self.yoke(airfoil(self.mesh(400, 600), 1000), self.cores)
        check("Airfoil's published residual", result.answer, PUBLISHED_RESIDUAL, 1e-7)
        error = abs(result.answer / PUBLISHED_RESIDUAL - 1)
        print(f"\nAirfoil, 1,000 steps in {result.seconds:.1f} s")
        print(f"  residual {result.answer:.12e}, {error:.0e} from OP2's")


def main() -> None:
    parts = ["airfoil", "heat", "wave", "overhead", "setup", "residual", "ranks", "memory", "halos"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    os.environ.pop("OMP_NUM_THREADS", None)
    os.environ["YOKE_CACHE_DIR"] = str(arguments.build.resolve() / "cache")
    bench = Bench(arguments.build, arguments.rounds)
    try:
        for part in arguments.parts:
            getattr(bench, part)()
            sys.stdout.flush()
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
