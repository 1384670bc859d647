"""The last table of the CPU's benchmark, and its chart."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import BENCH, Job, peers_python
from problems import ratios, spread

YOKE, PLAIN = "Yoke", "plain loops"

TITLES = {
    "airfoil": "Airfoil, 720,000 cells",
    "euler": "euler, 970,000 triangles",
    "sphere": "sphere, 1,000,000 tetrahedra",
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
CURES = {
    "OP2": "--op2 names its binaries",
    "OPS": "--ops names its binary",
    "Devito": "`make setup bench` installs it",
}


@dataclass(frozen=True)
class Standing:
    case: str
    cores: int
    times: dict[str, list[float]]  # seconds a step, by entrant and round


def cores_in_words(count: int) -> str:
    return "one core" if count == 1 else "two cores"


def verdict(standing: Standing, rival: str) -> str:
    target = TARGETS.get(standing.case, {}).get(rival)
    if not target:
        return ""
    reached = statistics.median(ratios(standing.times[rival], standing.times[YOKE]))
    return f"{target}, {'met' if reached >= target else 'missed'}"


def print_row(case: str, cores: str, rival: str, *rest: str) -> None:
    ours, theirs, ratio, target = rest
    print(f"{case:30}{cores:7}{rival:20}{ours:>8}{theirs:>10}   {ratio:22}{target}".rstrip())


def print_table(standings: Sequence[Standing]) -> None:
    print("\nMedians of the rounds, and the range of a speed-up over them\n")
    print_row("case", "cores", "against", "Yoke, ms", "its, ms", "speed-up", "target")
    serial = {each.case: each.times[PLAIN] for each in standings if each.cores == 1}
    for each in standings:
        rivals = {name: times for name, times in each.times.items() if name != YOKE}
        if each.cores > 1:
            rivals["serial plain loops"] = serial[each.case]
        for name, times in rivals.items():
            medians = (f"{1e3 * statistics.median(t):.1f}" for t in (each.times[YOKE], times))
            ratio = spread(times, each.times[YOKE])
            print_row(
                TITLES[each.case], str(each.cores), name, *medians, ratio, verdict(each, name)
            )
    absent = {n for each in standings for n in TARGETS.get(each.case, {}) if n not in each.times}
    for name in sorted(absent):
        print(f"{name} was not run, so the plain loops stand in for it: {CURES[name]}.")


def draw_chart(build: Path, standings: Sequence[Standing], path: Path) -> None:
    bars = [
        {
            "cores": cores_in_words(each.cores),
            "case": TITLES[each.case],
            "rival": name,
            "ratios": ratios(times, each.times[YOKE]),
            "target": TARGETS.get(each.case, {}).get(name),
        }
        for each in standings
        for name, times in each.times.items()
        if name != YOKE
    ]
    Job([peers_python(build), BENCH / "chart.py", json.dumps(bars), path]).finish()
