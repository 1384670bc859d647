"""Yoke's time a step on the big cases, beside all else that can run them."""

import statistics
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import meshes
import problems
from entrants import Entrant, run_plain, run_yoke
from jobs import Cores, has_peers
from peers.launch import devito, op2_choices, ops_choices
from problems import Problem, spread
from referee import Referee
from standings import PLAIN, YOKE, Standing, cores_in_words

Lineup = dict[str, Entrant]
Times = dict[str, list[float]]  # seconds a step, by entrant and round
Peer = Callable[[Cores], list[Entrant]]  # its forms to choose from, if it is here at all


@dataclass
class SpeedBench:
    build: Path
    rounds: int
    cores: Cores
    counts: Sequence[int]  # of the cores, to run each case on
    settings: Sequence[str]
    op2: Sequence[Path]
    ops: Sequence[Path]
    with_devito: bool
    standings: list[Standing] = field(default_factory=list)

    def airfoil(self) -> None:
        mesh = meshes.converted_airfoil(self.build, 400, 600)
        peers: dict[str, Peer] = {}
        if self.op2:
            peers["OP2"] = partial(op2_choices, self.op2, meshes.in_op2_form(self.build, mesh), 20)
        self.compare(problems.airfoil(mesh, 24), 10, **peers)

    def euler(self) -> None:
        if self.can_mesh("euler"):
            self.compare(problems.euler(meshes.triangles(self.build), 6), 4)

    def sphere(self) -> None:
        if self.can_mesh("sphere"):
            self.compare(problems.sphere(meshes.tetrahedra(self.build), 24), 12)

    def heat(self) -> None:
        with ExitStack() as alive:
            ops = partial(ops_choices, self.ops, 40)
            self.compare(problems.heat(32), 10, Devito=partial(self.devito, alive, "heat"), OPS=ops)

    def wave(self) -> None:
        with ExitStack() as alive:
            self.compare(problems.wave(32), 10, Devito=partial(self.devito, alive, "wave"))

    def cg(self) -> None:
        self.compare(problems.cg(12), 12)

    def shuffled(self) -> None:
        ordered, shuffled = (
            problems.airfoil(meshes.converted_airfoil(self.build, 400, 600, *seed), 24)
            for seed in ((), (7,))
        )
        one = self.cores[:1]
        self.beside_itself(ordered, one, "shuffled mesh", self.yoke(shuffled, one))

    def reproducible(self) -> None:
        airfoil = problems.airfoil(meshes.converted_airfoil(self.build, 400, 600), 24)
        for problem in (airfoil, problems.cg(12)):
            same_bits = replace(problem, settings=(*problem.settings, "reproducible=true"))
            for cores in (self.cores[:count] for count in self.counts):
                self.beside_itself(problem, cores, "reproducible", self.yoke(same_bits, cores))

    def threads(self) -> None:
        """Two cores share their memory's bandwidth, so two threads' yardstick is two runs."""
        if len(self.cores) < 2:
            print("\ntwo threads: skipped, since only one core is allowed")
            return
        two = self.cores[:2]
        airfoil = problems.airfoil(meshes.converted_airfoil(self.build, 400, 600), 48)
        for problem in (airfoil, problems.heat(32), problems.wave(32)):
            self.beside_itself(problem, two, "two runs at once", self.yoke(problem, *apart(two)))

    def can_mesh(self, case: str) -> bool:
        if not has_peers(self.build):
            print(f"\n{case}: skipped, since there is no Gmsh. `make setup bench` installs it")
        return has_peers(self.build)

    def devito(self, alive: ExitStack, case: str, cores: Cores) -> list[Entrant]:
        if not (self.with_devito and has_peers(self.build)):
            return []
        return [alive.enter_context(devito(self.build, case, 10, cores))]

    def yoke(self, problem: Problem, *places: Cores) -> Entrant:
        return Entrant(partial(run_yoke, self.build, problem, self.settings, *places))

    def plain(self, problem: Problem, steps: int, cores: Cores) -> Entrant:
        """Independent runs never wait, which is the most that threads could hope for on a mesh."""
        run = partial(run_plain, self.build, problem, steps)
        if len(cores) == 1:
            return Entrant(partial(run, cores), "serial")
        if problem.mesh:
            return Entrant(partial(run, *apart(cores)), "the ideal: a serial run on each core")
        return Entrant(partial(run, cores), "OpenMP")

    def compare(self, problem: Problem, plain_steps: int, **peers: Peer) -> None:
        """Those that take one step at a time run fewer than Yoke, since each costs the same."""
        referee = self.begin(problem)
        lineups: dict[int, Lineup] = {}
        for count in self.counts:
            cores = self.cores[:count]
            lineups[count] = {YOKE: referee.tuned(self.yoke(problem, cores))}
            for name, peer in peers.items():
                if choices := peer(cores):
                    what = f"{name} on {cores_in_words(count)}"
                    lineups[count][name] = referee.best(what, choices)
            lineups[count][PLAIN] = self.plain(problem, plain_steps, cores)
        for count, times in self.race(referee, lineups).items():
            notes = {name: entrant.note for name, entrant in lineups[count].items()}
            self.standings.append(Standing(problem.example, count, times, notes))

    def beside_itself(self, problem: Problem, cores: Cores, name: str, other: Entrant) -> None:
        referee = self.begin(problem)
        lineup = {YOKE: referee.tuned(self.yoke(problem, cores)), name: referee.tuned(other)}
        self.race(referee, {len(cores): lineup})

    def begin(self, problem: Problem) -> Referee:
        print(f"\n{problem.example}", flush=True)
        return Referee(self.build, problem, self.cores[: max(self.counts)])

    def race(self, referee: Referee, lineups: dict[int, Lineup]) -> dict[int, Times]:
        """Every other round runs backwards, so that a drift in speed favours nobody."""
        times: dict[int, Times] = {count: {} for count in lineups}
        order = [(count, name) for count, lineup in lineups.items() for name in lineup]
        for round_number in range(self.rounds):
            for count, name in order[:: -1 if round_number % 2 else 1]:
                seconds = referee.time(f"{name} on {cores_in_words(count)}", lineups[count][name])
                times[count].setdefault(name, []).append(seconds)
        for count, lineup in lineups.items():
            show(count, lineup, times[count])
        return times


def apart(cores: Cores) -> list[Cores]:
    return [[core] for core in cores]


def show(cores: int, lineup: Lineup, times: Times) -> None:
    print(f"  {cores_in_words(cores):24}ms a step   over Yoke's time")
    for name, seconds in times.items():
        ratio = spread(seconds, times[YOKE]) if name != YOKE else ""
        median = 1e3 * statistics.median(seconds)
        print(f"    {name:22}{median:9.1f}   {ratio:22}{lineup[name].note}".rstrip(), flush=True)
