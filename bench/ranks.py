"""Yoke on MPI ranks: speed beside independent runs, memory, and what the halos carry."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from jobs import Job, check, check_values, launcher, on_ranks
from meshes import converted_airfoil
from problems import Problem, airfoil, spread, wave


class RankBench:
    def __init__(self, build: Path, rounds: int, settings: Sequence[str]) -> None:
        self.build = build
        self.rounds = rounds
        self.settings = settings

    def start(self, problem: Problem, ranks: int, cores: Sequence[int] = ()) -> Job:
        """Each rank has one thread, and one of the cores if any are given."""
        command = problem.command(self.build, "devices.cpu.threads=1", *self.settings)
        return Job(on_ranks(command, cores) if cores else [*launcher(), "-n", str(ranks), *command])

    def two_ranks(self, whole: Problem, cores: Sequence[int], answers: dict[str, str]) -> float:
        job = self.start(whole, 2, cores)
        check_values(f"{whole.example} on two ranks", job.finish().values, answers, whole.tolerance)
        return whole.seconds(job.report())

    def two_halves(self, half: Problem, cores: Sequence[int]) -> list[float]:
        jobs = [Job(half.command(self.build, *self.settings), [core]) for core in cores]
        for job in jobs:
            job.finish()
        return [half.seconds(job.report()) for job in jobs]

    def compare(self, whole: Problem, half: Problem, cores: Sequence[int]) -> None:
        """The halves' time is that in which their rates together would do the whole."""
        values = Job(whole.command(self.build, *self.settings), cores).finish().values
        answers = {name: values[name] for name in whole.answers}
        ranks, pairs = [], []
        for round_number in range(self.rounds):
            if round_number % 2:
                pairs.append(self.two_halves(half, cores))
            ranks.append(self.two_ranks(whole, cores, answers))
            if not round_number % 2:
                pairs.append(self.two_halves(half, cores))
        halves = [statistics.harmonic_mean(pair) for pair in pairs]
        print(f"\n{whole.example}, {whole.steps} steps")
        for name, seconds in {"two ranks": ranks, "two half-size runs": halves}.items():
            print(f"  {name:20}{1e3 * statistics.median(seconds) / whole.steps:7.1f} ms a step")
        print(f"  two ranks reach {spread(halves, ranks)} of two half-size runs at once")
        print(f"  and {spread([max(pair) for pair in pairs], ranks)} of the slower of those")

    def speed(self, cores: Sequence[int]) -> None:
        if len(cores) < 2:
            print("\ntwo ranks: skipped, since only one core is allowed")
            return
        self.compare(
            airfoil(converted_airfoil(self.build, 400, 600), 200),
            airfoil(converted_airfoil(self.build, 400, 300), 200),
            cores,
        )
        self.compare(wave(100), wave(100, planes=192), cores)

    def memory(self) -> None:
        """A launcher's peak is that of its largest rank."""
        problem = airfoil(converted_airfoil(self.build, 1000, 1400), 1)
        one, eight = (self.start(problem, ranks).finish() for ranks in (1, 8))
        check("Airfoil on 8 ranks", float(eight.values["rms"]), float(one.values["rms"]), 1e-9)
        print("\nAirfoil from HDF5, 4,200,000 cells: the largest rank's peak")
        print(f"  {one.peak_mb:.0f} MB on one rank, and {eight.peak_mb:.0f} MB on eight")
        print(f"  that is {eight.peak_mb / one.peak_mb:.2f} of it")

    def sent_in_a_step(self, problems: Sequence[Problem], ranks: int) -> list[list[float]]:
        """Each rank's messages and bytes: a run of two steps, less a run of one."""
        rows = []
        for problem in problems:
            job = self.start(problem, ranks)
            job.finish()
            rows.append(job.report().halos)
        return [[two[key] - one[key] for one, two in zip(*rows)] for key in ("messages", "bytes")]

    def halos(self) -> None:
        mesh = converted_airfoil(self.build, 400, 600)
        for problems in ([airfoil(mesh, 1), airfoil(mesh, 2)], [wave(1), wave(2)]):
            print(f"\n{problems[0].example}: what a rank sends in a step, mean and most")
            for ranks in (2, 4, 8, 16, 32):
                messages, sent = self.sent_in_a_step(problems, ranks)
                print(
                    f"  {ranks:2} ranks"
                    f" {statistics.mean(messages):6.1f} {max(messages):3.0f} messages"
                    f" {statistics.mean(sent) / 1e3:8.1f} {max(sent) / 1e3:8.1f} kB",
                    flush=True,
                )
