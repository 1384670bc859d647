"""Yoke's speed-ups over each rival, beside their targets."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from problems import ratios, spread

YOKE, PLAIN, SERIAL = "Yoke", "plain loops", "serial plain loops"

TITLES = {
    "airfoil": "Airfoil, 720,000 cells",
    "euler": "euler, 970,000 triangles",
    "sphere": "sphere, 990,000 tetrahedra",
    "heat": "heat, 384³ double",
    "wave": "wave, 384³ float",
    "cg": "cg, 4096²",
}
TARGETS = {
    "airfoil": {"OP2": 2.0},
    "euler": {PLAIN: 1.5},
    "heat": {"Devito": 2.0, "OPS": 1.2},
    "wave": {"Devito": 1.5},
    "cg": {PLAIN: 1.2},
}
ABSENCES = {
    "OP2": "OP2 was not run, so the plain loops take its target. --op2 names its builds.",
    "Devito": "Devito was not run, so the plain loops take its target."
    " `make setup bench` installs it.",
    "OPS": "OPS was not run, and nothing here tiles as it does. --ops names its builds.",
}
HEADINGS = ("case", "cores", "against", "Yoke, ms", "its, ms", "speed-up", "target", "its settings")


@dataclass(frozen=True)
class Standing:
    case: str
    cores: int
    times: dict[str, list[float]]  # seconds a step, by entrant and round
    notes: dict[str, str]

    def absent(self) -> list[str]:
        return [name for name in TARGETS.get(self.case, {}) if name not in self.times]

    def target(self, rival: str) -> float | None:
        targets = TARGETS.get(self.case, {})
        inherited = [targets[name] for name in self.absent() if name != "OPS"]
        return inherited[0] if rival == PLAIN and inherited else targets.get(rival)


@dataclass(frozen=True)
class Duel:
    title: str
    cores: int
    rival: str
    ours: list[float]
    theirs: list[float]
    target: float | None = None
    note: str = ""

    def speed_ups(self) -> list[float]:
        return ratios(self.theirs, self.ours)

    def verdict(self) -> str:
        if not self.target:
            return ""
        is_met = statistics.median(self.speed_ups()) >= self.target
        return f"{self.target}, {'met' if is_met else 'missed'}"

    def cells(self) -> tuple[str, ...]:
        medians = (f"{1e3 * statistics.median(times):.1f}" for times in (self.ours, self.theirs))
        ratio = spread(self.theirs, self.ours)
        return self.title, str(self.cores), self.rival, *medians, ratio, self.verdict(), self.note


def cores_in_words(count: int) -> str:
    return {1: "one core", 2: "two cores"}.get(count, f"{count} cores")


def duels(standings: Sequence[Standing]) -> Iterator[Duel]:
    serial = {each.case: each.times[PLAIN] for each in standings if each.cores == 1}
    for each in standings:
        title, ours = TITLES[each.case], each.times[YOKE]
        for name, theirs in each.times.items():
            if name != YOKE:
                yield Duel(
                    title, each.cores, name, ours, theirs, each.target(name), each.notes[name]
                )
        if each.cores > 1 and each.case in serial:
            yield Duel(title, each.cores, SERIAL, ours, serial[each.case])


def table(standings: Sequence[Standing]) -> str:
    """In Markdown, padded so that it reads in a terminal too."""
    rows = [HEADINGS, *(duel.cells() for duel in duels(standings))]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, tuple("-" * width for width in widths))
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    absent = sorted({ABSENCES[name] for each in standings for name in each.absent()})
    return "\n\n".join(["\n".join(lines), *absent])
