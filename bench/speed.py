"""Yoke's time a step on the big cases, on one core and on two, beside all that can run them."""

import statistics
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import meshes
import problems
from entrants import Cores, Entrant, Referee, run_plain, run_yoke
from jobs import has_peers
from peers.launch import devito, op2_choices, ops_choices
from problems import Problem, spread
from standings import PLAIN, YOKE, Standing, cores_in_words

SHUFFLED, APART = "Yoke, shuffled mesh", "Yoke, two runs at once"
WARM_UPS = 2

Lineup = dict[str, Entrant]


@dataclass
class SpeedBench:
    build: Path
    rounds: int
    cores: Cores
    settings: Sequence[str]
    op2: Sequence[Path]
    ops: Sequence[Path]
    with_devito: bool
    standings: list[Standing] = field(default_factory=list)

    def airfoil(self) -> None:
        mesh = meshes.converted_airfoil(self.build, 400, 600)
        problem = problems.airfoil(mesh, 40)

        def peers(cores: Cores) -> dict[str, list[Entrant]]:
            if not self.op2:
                return {}
            theirs = meshes.in_op2_form(self.build, mesh)
            return {"OP2": op2_choices(self.op2, theirs, 20, cores)}

        self.compare(problem, 10, peers)

    def euler(self) -> None:
        self.compare(problems.euler(meshes.triangles(self.build), 6), 2)

    def sphere(self) -> None:
        self.compare(problems.sphere(meshes.tetrahedra(self.build), 20), 8)

    def heat(self) -> None:
        with ExitStack() as alive:

            def peers(cores: Cores) -> dict[str, list[Entrant]]:
                return {
                    "Devito": self.start_devito(alive, "heat", 10, cores),
                    "OPS": ops_choices(self.ops, 40, cores),
                }

            self.compare(problems.heat(40), 10, peers)

    def wave(self) -> None:
        with ExitStack() as alive:
            self.compare(
                problems.wave(40),
                10,
                lambda cores: {"Devito": self.start_devito(alive, "wave", 10, cores)},
            )

    def cg(self) -> None:
        self.compare(problems.cg(40), 10)

    def shuffled(self) -> None:
        ordered, shuffled = (
            problems.airfoil(meshes.converted_airfoil(self.build, 400, 600, *seed), 40)
            for seed in ((), (7,))
        )
        one = self.cores[:1]
        lineup = {YOKE: self.yoke(ordered, one), SHUFFLED: self.yoke(shuffled, one)}
        self.beside_itself(ordered, lineup, one)

    def threads(self) -> None:
        """Two cores share their memory's bandwidth, so two threads' yardstick is two runs."""
        if len(self.cores) < 2:
            print("\ntwo threads: skipped, since only one core is allowed")
            return
        airfoil = problems.airfoil(meshes.converted_airfoil(self.build, 400, 600), 100)
        for problem in (airfoil, problems.heat(100), problems.wave(60)):
            apart = self.yoke(problem, self.cores[:1], self.cores[1:])
            lineup = {YOKE: self.yoke(problem, self.cores), APART: apart}
            self.beside_itself(problem, lineup, self.cores)

    def start_devito(self, alive: ExitStack, case: str, steps: int, cores: Cores) -> list[Entrant]:
        if not (self.with_devito and has_peers(self.build)):
            return []
        return [alive.enter_context(devito(self.build, case, steps, cores))]

    def yoke(self, problem: Problem, *places: Cores) -> Entrant:
        return Entrant(partial(run_yoke, self.build, problem, self.settings, *places))

    def plain(self, problem: Problem, steps: int, cores: Cores) -> Entrant:
        """No threads could do better on a mesh than independent runs, which never wait."""
        run = partial(run_plain, self.build, problem, steps)
        if len(cores) == 1:
            return Entrant(partial(run, cores), "serial")
        if problem.mesh:
            return Entrant(partial(run, cores[:1], cores[1:]), "the ideal: two serial runs at once")
        return Entrant(partial(run, cores), "OpenMP")

    def compare(
        self,
        problem: Problem,
        plain_steps: int,
        peers: Callable[[Cores], dict[str, list[Entrant]]] = lambda _: {},
    ) -> None:
        """Those that take one step at a time run fewer than Yoke, since each costs the same."""
        referee = Referee(self.build, problem, self.cores)
        print(f"\n{problem.example}, {problem.steps} steps", flush=True)
        lineups: dict[int, Lineup] = {}
        for count in range(1, len(self.cores) + 1):
            cores = self.cores[:count]
            lineup = {
                name: referee.best(f"{name} on {cores_in_words(count)}", choices)
                for name, choices in peers(cores).items()
                if choices
            }
            lineup[YOKE] = warmed(referee, self.yoke(problem, cores))
            lineups[count] = lineup | {PLAIN: self.plain(problem, plain_steps, cores)}
        for count, times in self.interleave(referee, lineups).items():
            show(count, lineups[count], times)
            self.standings.append(Standing(problem.example, count, times))

    def beside_itself(self, problem: Problem, lineup: Lineup, cores: Cores) -> None:
        referee = Referee(self.build, problem, self.cores)
        print(f"\n{problem.example}, {problem.steps} steps", flush=True)
        lineup = {name: warmed(referee, entrant) for name, entrant in lineup.items()}
        show(len(cores), lineup, self.interleave(referee, {len(cores): lineup})[len(cores)])

    def interleave(
        self, referee: Referee, lineups: dict[int, Lineup]
    ) -> dict[int, dict[str, list[float]]]:
        """Seconds a step, by cores, entrant and round."""
        times: dict[int, dict[str, list[float]]] = {
            count: {name: [] for name in lineup} for count, lineup in lineups.items()
        }
        order = [(count, name) for count, lineup in lineups.items() for name in lineup]
        for round_number in range(self.rounds):
            for count, name in order[:: -1 if round_number % 2 else 1]:
                what = f"{name} on {cores_in_words(count)}"
                times[count][name].append(referee.time(what, lineups[count][name].run))
        return times


def warmed(referee: Referee, yoke: Entrant) -> Entrant:
    """Yoke tunes on live steps and remembers. Like its peers' tuning, that doesn't count."""
    times = [referee.time("a first run of Yoke", yoke.run) for _ in range(WARM_UPS)]
    return Entrant(yoke.run, f"{1e3 * times[0]:.1f} ms in its first, cold run")


def show(cores: int, lineup: Lineup, times: dict[str, list[float]]) -> None:
    print(f"  {cores_in_words(cores):24}ms a step   over Yoke's time")
    for name, seconds in times.items():
        ratio = spread(seconds, times[YOKE]) if name != YOKE else ""
        median = 1e3 * statistics.median(seconds)
        print(f"    {name:22}{median:9.1f}   {ratio:22}{lineup[name].note}".rstrip(), flush=True)
