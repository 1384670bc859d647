"""Judge the policies in modelled time, which repeats exactly. Every time here is simulated."""

import argparse
import itertools
import json
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jobs import (
    BENCH,
    EXAMPLES,
    Command,
    Failure,
    Job,
    airfoil_mesh,
    check,
    example_files,
    yoke_run,
)

CPU = '{ plugin = "sim"; host_memory = true; bandwidth = "100 GB/s"; latency = "1 us"; }'
GPU = (
    '{ plugin = "sim"; bandwidth = "1000 GB/s"; latency = "5 us"; '
    'link = "25 GB/s"; link_latency = "10 us"; }'
)
NODE = (f"devices.cpu={CPU}", f"devices.gpu={GPU}")
SECOND_GPU = f"devices.gpu2={GPU}"
SCOUTING_STEPS = 10
FINALISTS = 3


@dataclass(frozen=True)
class Outcome:
    seconds: float
    answer: float
    events: list[dict[str, Any]]


@dataclass(frozen=True)
class Case:
    title: str
    files: tuple[Path, ...]
    size: str
    steps: int
    answer: str
    repeated: tuple[str, ...]  # the loops of a time step

    def run(self, build: Path, *settings: str, is_traced: bool = False) -> Outcome:
        own = [self.size, f"constants.steps={self.steps}", *settings]
        tracing = ["--trace", "trace.json"] if is_traced else []
        job = Job([*yoke_run(build, self.files, own), *tracing])
        answer = float(job.finish().values[self.answer])
        trace = json.loads((job.path / "trace.json").read_text()) if is_traced else {}
        return Outcome(job.report().seconds["simulated"], answer, trace.get("traceEvents", []))


def airfoil(build: Path, i: int, j: int, steps: int) -> Case:
    loops = ("keep", "radius", "flux", "wall", "farfield", "advance")
    size = f"mesh.file={airfoil_mesh(build, i, j)}"
    return Case(
        f"Airfoil, {3 * i * j:,} cells", example_files("airfoil"), size, steps, "rms", loops
    )


def heat(n: int, steps: int) -> Case:
    return Case(
        f"heat, {n}^3", example_files("heat"), f"constants.n={n}", steps, "energy", ("diffuse",)
    )


def cg(n: int, steps: int) -> Case:
    files = (EXAMPLES / "cg/case.cfg", BENCH / "gpu/cg.cfg")
    loops = ("apply", "length", "descend", "turn")
    return Case(f"cg, {n}^2", files, f"constants.n={n}", steps, "rr", loops)


def hand_placements(case: Case) -> list[str]:
    """Each repeated loop on either device, and all the others on either."""
    patterns = (*case.repeated, "*")
    return [
        "schedule.rules=("
        + ", ".join(f'{{ loops = "{p}"; on = "{d}"; }}' for p, d in zip(patterns, devices))
        + ")"
        for devices in itertools.product(("cpu", "gpu"), repeat=len(patterns))
    ]


def judge_against_hands(build: Path) -> None:
    machine = (*NODE, "devices.gpu.slowdown.wall=100.0")
    cases = [
        airfoil(build, 20, 30, 1000),
        airfoil(build, 60, 90, 200),
        airfoil(build, 100, 150, 200),
        heat(12, 37),
        heat(45, 37),
        heat(128, 100),
        cg(60, 100),
        cg(100, 200),
        cg(512, 200),
    ]
    print("| case | steps | best by hand, simulated ms | auto / best | greedy / best |")
    for case in cases:
        scout = replace(case, steps=SCOUTING_STEPS)
        ranked = sorted(hand_placements(case), key=lambda r: scout.run(build, *machine, r).seconds)
        whole = [f'schedule.rules=({{ loops = "*"; on = "{d}"; }})' for d in ("cpu", "gpu")]
        hands = [case.run(build, *machine, rules) for rules in ranked[:FINALISTS] + whole]
        best = min(hand.seconds for hand in hands)
        others = [case.run(build, *machine, f"schedule.policy={p}") for p in ("auto", "greedy")]
        for other in others:
            check(case.title, other.answer, hands[0].answer, 1e-3)
        ratios = " | ".join(f"{other.seconds / best:.3f}" for other in others)
        print(f"| {case.title} | {case.steps} | {1e3 * best:.4g} | {ratios} |", flush=True)


def judge_random_sequences(build: Path) -> None:
    command: Command = [build / "bench/schedules", build / "bench/by_table.so", "1", "100"]
    rows = [[float(x) for x in row.split(",")] for row in Job(command).finish().values.values()]
    print(f"| {len(rows)} random sequences | mean / best | worst / best |")
    for column, policy in enumerate(("auto", "greedy"), 1):
        ratios = [row[column] / row[0] for row in rows]
        print(f"| {policy} | {statistics.mean(ratios):.4f} | {max(ratios):.4f} |", flush=True)


def passes_to_follow(
    case: Case, events: Sequence[dict[str, Any]], when: float
) -> tuple[int, float]:
    """After the slowdown: the passes until the slow GPU's share of a time step's first loop stays
    within 0.02 of its last one, and that share."""
    tracks = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    launches = [e for e in events if e["name"] == case.repeated[0]]
    # The seam's launches are small, and come beside the large ones.
    whole = 2 * max(e["args"]["bytes"] for e in launches if e["ts"] < 1e6 * when)
    shares = [
        e["args"]["bytes"] / whole
        for e in sorted(launches, key=lambda e: e["ts"])
        if tracks[e["pid"], e["tid"]].startswith("gpu2")
        and e["ts"] >= 1e6 * when
        and e["args"]["bytes"] > whole / 20
    ]
    astray = [i for i, share in enumerate(shares) if abs(share - shares[-1]) > 0.02]
    return max(astray, default=-1) + 1, shares[-1]


def judge_splitting(build: Path) -> None:
    print(
        "| case | steps | one GPU, simulated ms | speed-up on two | passes to follow | slow share |"
    )
    for case in (heat(512, 150), airfoil(build, 800, 1200, 150)):
        one = case.run(build, *NODE, 'schedule.rules=({ loops = "*"; on = "gpu"; })')
        two = case.run(build, *NODE, SECOND_GPU)
        when = two.seconds / 3
        slowing = ("devices.gpu2.slowdown=3.0", f"devices.gpu2.slowdown_after={when:e}")
        slowed = case.run(build, *NODE, SECOND_GPU, *slowing, is_traced=True)
        for split in (two, slowed):
            check(case.title, split.answer, one.answer, 1e-9)
        passes, share = passes_to_follow(case, slowed.events, when)
        times = f"{1e3 * one.seconds:.4g} | {one.seconds / two.seconds:.3f}"
        print(f"| {case.title} | {case.steps} | {times} | {passes} | {share:.3f} |", flush=True)


PARTS: dict[str, Callable[[Path], None]] = {
    "hands": judge_against_hands,
    "random": judge_random_sequences,
    "splitting": judge_splitting,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", choices=PARTS, help="splitting needs 8 GB of memory")
    arguments = parser.parse_args()
    try:
        for name, judge in PARTS.items():
            if arguments.only in (None, name):
                judge(arguments.build.resolve())
                print()
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
