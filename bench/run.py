"""Time Yoke beside OP2, OPS, Devito and plain loops of the same kernels, and check that they agree.

Runs are interleaved and pinned. A ratio is the median of the rounds' own ratios.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from entrants import run_yoke
from jobs import PUBLISHED_RESIDUAL, Failure, airfoil_mesh, check, peers_python
from overhead import OverheadBench
from problems import airfoil
from ranks import RankBench
from speed import SpeedBench
from standings import TITLES, draw_chart, print_table
from starting import time_starting

OTHER_PARTS = ["shuffled", "threads", "overhead", "setup", "residual", "ranks", "memory", "halos"]


def check_residual(bench: SpeedBench) -> None:
    problem = airfoil(airfoil_mesh(bench.build, 400, 600), 1000)
    result = run_yoke(bench.build, problem, bench.settings, bench.cores)
    rms = float(result.values["rms"])
    check("Airfoil's published residual", rms, PUBLISHED_RESIDUAL, 1e-7)
    print(f"\nAirfoil, 1,000 steps in {problem.steps * result.step_seconds:.1f} s")
    print(f"  residual {rms:.12e}, {abs(rms / PUBLISHED_RESIDUAL - 1):.0e} from OP2's")


def all_parts(speed: SpeedBench) -> dict[str, Callable[[], None]]:
    build, rounds, cores = speed.build, speed.rounds, speed.cores
    ranks = RankBench(build, rounds, speed.settings)
    return {name: getattr(speed, name) for name in (*TITLES, "shuffled", "threads")} | {
        "overhead": OverheadBench(build, rounds, cores, speed.settings).run,
        "setup": partial(time_starting, build, rounds, cores, speed.settings),
        "residual": partial(check_residual, speed),
        "ranks": partial(ranks.speed, cores),
        "memory": ranks.memory,
        "halos": ranks.halos,
    }


def program(text: str) -> Path:
    path = Path(text).absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return path


def chart_file(text: str) -> Path:
    path = Path(text).absolute()
    if path.suffix not in (".svg", ".png") or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not an .svg or .png in a folder that exists")
    return path


def parse_arguments() -> argparse.Namespace:
    parts = [*TITLES, *OTHER_PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "parts",
        nargs="*",
        default=parts,
        help=f"any of {', '.join(parts)}; `cases` is the first six",
    )
    add("--build", type=Path, default=Path("build"))
    add("--rounds", type=int, default=5)
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for Yoke")
    add(
        "--op2",
        action="append",
        default=[],
        type=program,
        metavar="PATH",
        help="a build of OP2's airfoil_hdf5/dp. Of several, the best counts. One with `mpi` in its"
        " name runs on ranks. The runs are shorter if it prints every 10th step, not every 100th",
    )
    add(
        "--ops",
        action="append",
        default=[],
        type=program,
        metavar="PATH",
        help="OPS's tiled build of bench/peers/ops_heat.cpp. Of several, the best counts",
    )
    add("--no-devito", action="store_true", help="leave Devito out, though it is installed")
    add("--chart", type=chart_file, metavar="FILE", help="draw the speed-ups, as .svg or .png")
    arguments = parser.parse_args()
    arguments.parts = [n for p in arguments.parts for n in (TITLES if p == "cases" else [p])]
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.chart and not set(arguments.parts) & set(TITLES):
        parser.error(f"--chart needs one of {', '.join(TITLES)}")
    return arguments


def run(arguments: argparse.Namespace) -> None:
    build, cores = arguments.build.resolve(), sorted(os.sched_getaffinity(0))[:2]
    if arguments.chart:
        peers_python(build)  # fails now, rather than after all the runs
    speed = SpeedBench(
        build,
        arguments.rounds,
        cores,
        arguments.set,
        arguments.op2,
        arguments.ops,
        not arguments.no_devito,
    )
    parts = all_parts(speed)
    for part in arguments.parts:
        parts[part]()
        sys.stdout.flush()
    if speed.standings:
        print_table(speed.standings)
    if arguments.chart:
        draw_chart(build, speed.standings, arguments.chart)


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
