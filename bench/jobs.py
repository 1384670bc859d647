"""Starting programs and reading what they leave, for all the benchmarks."""

import json
import math
import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
EXAMPLES = BENCH.parent / "examples"
PUBLISHED_RESIDUAL = 1.060114637578e-4  # OP2's, after 1,000 steps on the standard mesh
LAUNCHER = "mpirun --allow-run-as-root --oversubscribe --bind-to none"

Command = Sequence[str | Path]
Cores = Sequence[int]


class Failure(Exception):
    """A program failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Finished:
    values: dict[str, str]
    wall: float
    peak_mb: float


@dataclass(frozen=True)
class Report:
    seconds: dict[str, float]
    loops: dict[str, float]  # seconds in all calls, on all devices
    calls: dict[str, int]
    bytes_moved: float
    halos: list[dict[str, float]]  # by rank


class Job:
    """A program that runs in a folder of its own, perhaps pinned to cores or limited in seconds."""

    def __init__(self, command: Command, cores: Cores = (), limit: int = 0) -> None:
        def confine() -> None:
            signal.alarm(limit)  # lasts through exec
            if cores:
                os.sched_setaffinity(0, cores)

        self.name = shlex.join(map(str, command))
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name)
        self.began = time.perf_counter()
        with open(self.path / "out", "w") as out, open(self.path / "err", "w") as err:
            self.child = subprocess.Popen(
                command, cwd=self.path, stdout=out, stderr=err, preexec_fn=confine
            )

    def finish(self) -> Finished:
        _, status, usage = os.wait4(self.child.pid, 0)
        wall = time.perf_counter() - self.began
        self.child.returncode = code = os.waitstatus_to_exitcode(status)
        if code == -signal.SIGALRM:
            raise Failure(f"{self.name} ran past its time limit")
        if code != 0:
            errors = (self.path / "err").read_text(errors="replace").rstrip()
            raise Failure(f"{self.name} failed with status {code}:\n{errors}")
        values = read_values((self.path / "out").read_text())
        return Finished(values, wall, usage.ru_maxrss * 1024 / 1e6)

    def report(self) -> Report:
        return read_report(self.path)


def read_report(folder: Path) -> Report:
    whole = json.loads((folder / "report.json").read_text())
    loops: dict[str, float] = {}
    calls: dict[str, int] = {}
    for row in whole["loops"]:
        loops[row["name"]] = loops.get(row["name"], 0) + row["seconds"]
        calls[row["name"]] = calls.get(row["name"], 0) + row["calls"]
    moved = sum(transfer["bytes"] for transfer in whole["transfers"])
    halos = [rank["halos"] for rank in whole.get("by_rank", [])]
    return Report(whole["seconds"], loops, calls, moved, halos)


def read_values(text: str) -> dict[str, str]:
    return dict(word.split("=", 1) for word in text.split() if "=" in word)


def launcher() -> list[str]:
    return shlex.split(os.environ.get("MPIRUN", LAUNCHER))


def pinned(command: Command, cores: Cores) -> Command:
    return ["taskset", "-c", ",".join(map(str, cores)), *command]


def on_ranks(command: Command, cores: Cores) -> Command:
    """A rank on each of the cores."""
    ranks = [[":", "-n", "1", *pinned(command, [core])] for core in cores]
    return [*launcher(), *[word for words in ranks for word in words][1:]]


def has_peers(build: Path) -> bool:
    return (build / "peers/installed").exists()


def peers_python(build: Path) -> Path:
    """The Python that has Devito, Gmsh and h5py."""
    if not has_peers(build):
        raise Failure(
            f"This needs the packages in {build}/peers. `make setup bench` installs them."
        )
    return build / "peers/bin/python"


def yoke_run(build: Path, files: Sequence[Path], settings: Sequence[str]) -> Command:
    options = [word for setting in settings for word in ("--set", setting)]
    return [build / "bin/yoke", "run", "--report", "report.json", *files, *options]


def example_files(name: str) -> tuple[Path, ...]:
    return EXAMPLES / name / "case.cfg", BENCH / f"{name}.cfg"


def airfoil_mesh(build: Path, *arguments: int) -> Path:
    path = build / "bench" / ("airfoil-" + "-".join(map(str, arguments)) + ".su2")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with open(path.with_suffix(".part"), "w") as out:
            command = [str(build / "bin/airfoil-mesh"), *map(str, arguments)]
            subprocess.run(command, stdout=out, check=True)
        path.with_suffix(".part").rename(path)
    return path


def check(what: str, answer: float, expected: float, tolerance: float) -> None:
    if not math.isclose(answer, expected, rel_tol=tolerance):
        raise Failure(f"{what}: the answer is {answer!r}, not {expected!r}")


def check_values(
    what: str, got: dict[str, str], expected: dict[str, str], tolerance: float
) -> None:
    """A list of numbers is judged by its distance from the right one."""
    for name, text in expected.items():
        if name not in got:
            raise Failure(f"{what}: it printed no {name}")
        ours, right = ([float(word) for word in each.split(",")] for each in (got[name], text))
        if len(ours) != len(right) or not math.dist(ours, right) <= tolerance * math.hypot(*right):
            raise Failure(f"{what}: {name} is {got[name]}, not {text}")
