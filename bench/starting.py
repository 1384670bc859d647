"""What comes before a run's first step: loading, laying out and compiling."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jobs import EXAMPLES, Cores, Job, airfoil_mesh
from problems import airfoil

MESHES = {
    "720,000 cells": (400, 600),
    "shuffled": (400, 600, 7),
    "7,200,000 cells": (1250, 1920),
}


def time_loading(build: Path, cores: Cores, settings: Sequence[str]) -> None:
    print("\nstarting Airfoil on big meshes")
    for name, arguments in MESHES.items():
        command = airfoil(airfoil_mesh(build, *arguments), 1).command(build, *settings)
        jobs = (Job(command, cores) for _ in range(3))
        runs = [(job.finish().peak_mb, job.report().seconds["setup"]) for job in jobs]
        peak, seconds = map(statistics.median, zip(*runs))
        print(f"  {name:18}{seconds:7.2f} s to load and lay out, {peak:.0f} MB at the peak")


def time_starting(build: Path, rounds: int, cores: Cores, settings: Sequence[str]) -> None:
    small = airfoil(EXAMPLES / "airfoil/small.su2", 1).command(build, *settings)
    cold, warm = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as cache:
            command = ["env", f"YOKE_CACHE_DIR={cache}", *small]
            job = Job(command, cores)
            job.finish()
            cold.append(job.report().seconds["compile"])
            warm.append(Job(command, cores).finish().wall)
    print("\nstarting Airfoil on 1,800 cells")
    print(f"  {statistics.median(cold):5.2f} s to compile its kernels, cold")
    print(f"  {statistics.median(warm):5.2f} s for a whole run of one step, warm")
