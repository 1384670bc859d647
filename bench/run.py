"""Time Yoke beside OP2, OPS, Devito and plain loops of the same kernels, and check that they agree.

Runs are interleaved and pinned. A ratio is the median of the rounds' own ratios.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from chart import chart
from hardware import describe_machine
from jobs import PUBLISHED_RESIDUAL, Cores, Failure, Job, airfoil_mesh, check
from overhead import OverheadBench
from problems import airfoil
from ranks import RankBench
from speed import SpeedBench
from standings import TITLES, duels, table
from starting import time_loading, time_starting

USUAL_PARTS = [*TITLES, "overhead", "start"]
BESIDE_ITSELF = ["shuffled", "threads", "reproducible"]
PARTS = [*USUAL_PARTS, *BESIDE_ITSELF, "setup", "residual", "ranks", "memory", "halos"]
GROUPS = {"cases": list(TITLES), "all": PARTS}


def check_residual(build: Path, cores: Cores, settings: Sequence[str]) -> None:
    problem = airfoil(airfoil_mesh(build, 400, 600), 1000)
    job = Job(problem.command(build, *settings), cores)
    rms = float(job.finish().values["rms"])
    check("Airfoil's published residual", rms, PUBLISHED_RESIDUAL, 1e-7)
    print(f"\nAirfoil, 1,000 steps in {problem.seconds(job.report()):.1f} s")
    print(f"  residual {rms:.12e}, {abs(rms / PUBLISHED_RESIDUAL - 1):.0e} from OP2's")


def all_parts(speed: SpeedBench) -> dict[str, Callable[[], None]]:
    build, rounds, two, settings = speed.build, speed.rounds, speed.cores[:2], speed.settings
    ranks = RankBench(build, rounds, settings)
    return {name: getattr(speed, name) for name in (*TITLES, *BESIDE_ITSELF)} | {
        "overhead": OverheadBench(build, rounds, two, settings).run,
        "start": partial(time_starting, build, rounds, two, settings),
        "setup": partial(time_loading, build, two, settings),
        "residual": partial(check_residual, build, two, settings),
        "ranks": partial(ranks.speed, two),
        "memory": ranks.memory,
        "halos": ranks.halos,
    }


def allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def core_counts(text: str) -> list[int]:
    most = len(allowed_cores())
    if not all(word.isdecimal() and 1 <= int(word) <= most for word in text.split(",")):
        raise argparse.ArgumentTypeError(f"give counts from 1 to {most}, with commas between")
    return sorted(set(map(int, text.split(","))))


def program(text: str) -> Path:
    path = Path(text).absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return path


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, epilog="bench/README.md has the method.")
    add, counts = parser.add_argument, [1, 2][: len(allowed_cores())]
    parts = f"any of {', '.join(PARTS)}; the first eight by default, six as `cases`, or `all`"
    add("parts", nargs="*", default=USUAL_PARTS, help=parts)
    add("--build", type=Path, default=Path("build"))
    add("--rounds", type=int, default=5)
    add("--cores", type=core_counts, default=counts, metavar="N,...", help="1,2 by default")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for Yoke")
    for option, what in (("--op2", "OP2's airfoil_hdf5/dp"), ("--ops", "bench/peers/ops_heat.cpp")):
        words = f"a build of {what}; of several, the best counts"
        add(option, action="append", default=[], type=program, metavar="PATH", help=words)
    add("--no-devito", action="store_true", help="leave Devito out, though it is installed")
    return parser


def parse_arguments() -> argparse.Namespace:
    parser = make_parser()
    arguments = parser.parse_intermixed_args()
    names = (name for part in arguments.parts for name in GROUPS.get(part, [part]))
    arguments.parts = list(dict.fromkeys(names))
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def sum_up(speed: SpeedBench) -> None:
    method = f"Times are for a step, and figures the median of {speed.rounds}, with its range."
    if speed.settings:
        method += f" Yoke had `{'`, `'.join(speed.settings)}`."
    page = f"{describe_machine(speed.cores[0])}\n\n{method}\n\n{table(speed.standings)}\n"
    folder = speed.build / "bench"
    (folder / "speed.md").write_text(page, encoding="utf-8")
    (folder / "speed.svg").write_text(chart(duels(speed.standings)), encoding="utf-8")
    print(f"\n{page}\nThis is in {folder}/speed.md, and its chart in speed.svg beside it.")


def run(arguments: argparse.Namespace) -> None:
    speed = SpeedBench(
        build=arguments.build.resolve(),
        rounds=arguments.rounds,
        cores=allowed_cores(),
        counts=arguments.cores,
        settings=arguments.set,
        op2=arguments.op2,
        ops=arguments.ops,
        with_devito=not arguments.no_devito,
    )
    parts = all_parts(speed)
    for part in arguments.parts:
        parts[part]()
        sys.stdout.flush()
    if speed.standings:
        sum_up(speed)


def main() -> None:
    arguments = parse_arguments()
    os.environ.pop("OMP_NUM_THREADS", None)
    try:
        with tempfile.TemporaryDirectory(dir=arguments.build.resolve()) as cache:
            os.environ["YOKE_CACHE_DIR"] = cache  # so that no earlier tuning counts
            run(arguments)
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
