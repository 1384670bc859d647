"""Time Yoke beside plain serial loops of the same kernels, and check that they agree.

Runs are interleaved and pinned. A ratio is the median of the rounds' own ratios.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PUBLISHED_RESIDUAL = 1.060114637578e-4  # OP2's, after 1,000 steps on the standard mesh


@dataclass(frozen=True)
class Problem:
    example: str
    steps: int
    settings: tuple[str, ...]
    answer: str  # the printed value to compare
    tolerance: float
    untimed: tuple[
        str, ...
    ]  # loops outside the time steps, which the plain loops don't time either


@dataclass(frozen=True)
class Result:
    answer: float
    seconds: float


@dataclass(frozen=True)
class Finished:
    values: dict[str, str]
    wall: float
    peak_mb: float


class Job:
    """A program that runs pinned to some cores, in a folder of its own."""

    def __init__(self, command: Sequence[str | Path], cores: Sequence[int]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name)
        self.began = time.perf_counter()
        with open(self.path / "out", "w") as out, open(self.path / "err", "w") as err:
            self.child = subprocess.Popen(
                command,
                cwd=self.path,
                stdout=out,
                stderr=err,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )

    def finish(self) -> Finished:
        _, status, usage = os.wait4(self.child.pid, 0)
        wall = time.perf_counter() - self.began
        self.child.returncode = status
        if status != 0:
            sys.exit(f"{self.child.args!r} failed:\n{(self.path / 'err').read_text()}")
        words = (self.path / "out").read_text().split()
        return Finished(dict(word.split("=") for word in words), wall, usage.ru_maxrss * 1024 / 1e6)

    def report(self) -> dict[str, dict[str, float]]:
        whole = json.loads((self.path / "report.json").read_text())
        loops = {loop["name"]: loop["seconds"] for loop in whole["loops"]}
        return {"seconds": whole["seconds"], "loops": loops}


class Bench:
    def __init__(self, build: Path, rounds: int) -> None:
        self.build = build.resolve()
        self.rounds = rounds
        self.cores = sorted(os.sched_getaffinity(0))[:2]

    def mesh(self, *arguments: int) -> Path:
        path = self.build / "bench" / ("airfoil-" + "-".join(map(str, arguments)) + ".su2")
        if not path.exists():
            with open(path.with_suffix(".part"), "w") as out:
                command = [str(self.build / "bin/airfoil-mesh"), *map(str, arguments)]
                subprocess.run(command, stdout=out, check=True)
            path.with_suffix(".part").rename(path)
        return path

    def start_yoke(self, problem: Problem, cores: Sequence[int]) -> Job:
        settings = [*problem.settings, f"constants.steps={problem.steps}"]
        command: list[str | Path] = [self.build / "bin/yoke", "run", "--report", "report.json"]
        command += [EXAMPLES / problem.example / "case.cfg"]
        command += [Path(__file__).resolve().parent / f"{problem.example}.cfg"]
        return Job(command + [word for setting in settings for word in ("--set", setting)], cores)

    def yoke(self, problem: Problem, *core_sets: Sequence[int]) -> Result:
        """Runs one copy on each set of cores, all at once. The time is what one run costs then."""
        jobs = [self.start_yoke(problem, cores) for cores in core_sets]
        answers = [float(job.finish().values[problem.answer]) for job in jobs]
        rate = 0.0
        for report in (job.report() for job in jobs):
            untimed = sum(report["loops"][name] for name in problem.untimed)
            rate += 1 / (report["seconds"]["program"] - untimed)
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
        settings = ("types.real=float", *(f"constants.n{axis}=384" for axis in "xyz"))
        self.compare(Problem("wave", 60, settings, "l2", 1e-4, ("medium", "measure")))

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
            runs = [(job.finish().peak_mb, job.report()["seconds"]["setup"]) for job in jobs]
            peak, seconds = map(statistics.median, zip(*runs))
            print(f"  {name:18}{seconds:7.2f} s to load and lay out, {peak:.0f} MB at the peak")
        small = airfoil(EXAMPLES / "airfoil/small.su2", 1)
        cold, warm = [], []
        for _ in range(self.rounds):
            with tempfile.TemporaryDirectory() as cache:
                os.environ["YOKE_CACHE_DIR"] = cache
                job = self.start_yoke(small, self.cores)
                job.finish()
                cold.append(job.report()["seconds"]["compile"])
                warm.append(self.start_yoke(small, self.cores).finish().wall)
        os.environ["YOKE_CACHE_DIR"] = str(self.build / "cache")
        print(f"  {'nine kernels':18}{statistics.median(cold):7.2f} s to compile, cold")
        print(f"  {'1,800 cells':18}{statistics.median(warm):7.2f} s for a run of one step, warm")

    def residual(self) -> None:
        result = self.yoke(airfoil(self.mesh(400, 600), 1000), self.cores)
        check("Airfoil's published residual", result.answer, PUBLISHED_RESIDUAL, 1e-7)
        error = abs(result.answer / PUBLISHED_RESIDUAL - 1)
        print(f"\nAirfoil, 1,000 steps in {result.seconds:.1f} s")
        print(f"  residual {result.answer:.12e}, {error:.0e} from OP2's")


def airfoil(mesh: Path, steps: int) -> Problem:
    return Problem("airfoil", steps, (f"mesh.file={mesh}",), "rms", 1e-9, ("start",))


def check(what: str, answer: float, expected: float, tolerance: float) -> None:
    if not math.isclose(answer, expected, rel_tol=tolerance):
        sys.exit(f"{what}: the answer is {answer!r}, not {expected!r}")


def spread(slow: Sequence[float], fast: Sequence[float]) -> str:
    ratios = [a / b for a, b in zip(slow, fast)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    parts = ["airfoil", "heat", "wave", "setup", "residual"]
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
    for part in arguments.parts:
        getattr(bench, part)()
        sys.stdout.flush()


if __name__ == "__main__":
    main()
