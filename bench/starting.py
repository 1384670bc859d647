"""What comes before a run's first step: loading, laying out and compiling."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jobs import EXAMPLES, Job, airfoil_mesh
from problems import airfoil

MESHES = {
    "720,000 cells": (400, 600),
    "shuffled": (400, 600, 7),
    "7,200,000 cells": (1250, 1920),
}


def time_starting(build: Path, rounds: int, cores: Sequence[int], settings: Sequence[str]) -> None:
    print("\nstarting Airfoil, on all the cores above")
    for name, arguments in MESHES.items():
        command = airfoil(airfoil_mesh(build, *arguments), 1).command(build, *settings)
        jobs = (Job(command, cores) for _ in range(3))
        runs = [(job.finish().peak_mb, job.report().seconds["setup"]) for job in jobs]
        peak, seconds = map(statistics.median, zip(*runs))
        print(f"  {name:18}{seconds:7.2f} s to load and lay out, {peak:.0f} MB at the peak")
    small = airfoil(EXAMPLES / "airfoil/small.su2", 1).command(build, *settings)
    cold, warm = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as cache:
            command = ["env", f"YOKE_CACHE_DIR={cache}", *small]
            job = Job(command, cores)
            job.finish()
            cold.append(job.report().seconds["compile"])
            warm.append(Job(command, cores).finish().wall)
    print(f"  {'its kernels':18}{statistics.median(cold):7.2f} s to compile, cold")
    print(f"  {'1,800 cells':18}{statistics.median(warm):7.2f} s for a run of one step, warm")
