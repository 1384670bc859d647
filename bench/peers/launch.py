"""How Devito, OP2 and OPS are started, and the settings that each may choose from."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from conversation import conversation
from entrants import Entrant, Result, timed_by_itself
from jobs import BENCH, Command, Cores, Job, on_ranks, peers_python, read_values

OP2_PROGRESS = re.compile(r"\s*(\d+)\s+(\d\.\d+e[-+]\d+)\s*")
OP2_TOLERANCE = 1e-5  # it prints six digits
OP2_BLOCK = "OP_PART_SIZE=4096"  # elements that a thread takes at a time; far fewer by default
OPS_TILES = ((1, 10), (1, 20), (2, 20), (4, 20), (4, 40), (8, 20), (16, 40))  # MB, steps deep


def environment(threads: int) -> Command:
    """Yoke asks for huge pages itself. This makes malloc ask, from glibc 2.35 on."""
    huge_pages = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"
    return ["env", f"OMP_NUM_THREADS={threads}", "OMP_PROC_BIND=true", huge_pages]


@contextmanager
def devito(build: Path, case: str, steps: int, cores: Cores) -> Iterator[Entrant]:
    """It stays alive between rounds, asleep, since it takes long to compile and tune."""
    script = [peers_python(build), BENCH / "peers/devito_cases.py"]
    with conversation([*environment(len(cores)), *script, case], cores) as talk:

        def run() -> Result:
            talk.say(str(steps))
            return timed_by_itself(steps, read_values(talk.listen()))

        yield Entrant(run, talk.listen().strip())


def run_op2(command: Command, mesh: Path, steps: int, cores: Cores) -> Result:
    """The time runs from its first printed residual, and so leaves out all its planning."""
    marks: list[tuple[int, float]] = []
    with conversation(command, cores, **{"new_grid.h5": mesh}) as talk:
        while True:
            if match := OP2_PROGRESS.fullmatch(talk.listen()):
                marks.append((int(match[1]), time.perf_counter()))
                (first, began), (last, now) = marks[0], marks[-1]
                if last >= steps and last > first:
                    pace = (now - began) / (last - first)
                    return Result(last, {"rms": match[2]}, pace, OP2_TOLERANCE)


def op2_choices(programs: Iterable[Path], mesh: Path, steps: int, cores: Cores) -> list[Entrant]:
    """OP2 puts "mpi" in the names of the builds that run on ranks."""
    choices = []
    for program in programs:
        command: Command = ["stdbuf", "-oL", program]
        if "mpi" in program.name:
            command = on_ranks([*environment(1), *command], cores)
        else:
            command = [*environment(len(cores)), *command, OP2_BLOCK]
        choices.append(Entrant(partial(run_op2, command, mesh, steps, cores), program.name))
    return choices


def run_ops(program: Path, steps: int, options: Sequence[str], cores: Cores) -> Result:
    job = Job([*environment(len(cores)), program, str(steps), *options], cores)
    return timed_by_itself(steps, job.finish().values)


def ops_choices(programs: Iterable[Path], steps: int, cores: Cores) -> list[Entrant]:
    return [
        Entrant(
            partial(run_ops, program, steps, [str(depth), "OPS_TILING", cache], cores),
            f"{program.name} {cache}, {depth} steps deep",
        )
        for program in programs
        for megabytes, depth in OPS_TILES
        for cache in [f"OPS_CACHE_SIZE={megabytes}"]
    ]
