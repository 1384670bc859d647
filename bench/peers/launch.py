"""How Devito, OP2 and OPS are started, and the settings that each may choose from."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from entrants import Cores, Entrant, Result, timed_by_itself
from jobs import BENCH, Command, Failure, Job, on_ranks, peers_python, read_values

OP2_PROGRESS = re.compile(r"\s*(\d+)\s+(\d\.\d+e[-+]\d+)\s*")
OP2_TOLERANCE = 1e-5  # it prints six digits
OPS_CACHE_MB = (1, 2, 4, 8, 16)
OPS_DEPTHS = (8, 20)


def threads(count: int) -> Command:
    return ["env", f"OMP_NUM_THREADS={count}", "OMP_PROC_BIND=true"]


class Conversation:
    """A pinned program whose lines are read as they come."""

    def __init__(self, command: Command, cores: Cores, folder: Path) -> None:
        self.name = shlex.join(map(str, command))
        self.errors = folder / "err"
        with open(self.errors, "w") as err:
            self.child = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=err,
                text=True,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )

    def say(self, line: str) -> None:
        with suppress(BrokenPipeError):  # `listen` then tells why
            print(line, file=self.child.stdin, flush=True)

    def listen(self) -> str:
        if self.child.stdout and (line := self.child.stdout.readline()):
            return str(line)
        status, errors = self.child.wait(), self.errors.read_text(errors="replace").rstrip()
        raise Failure(f"{self.name} ended early, with status {status}:\n{errors}")


@contextmanager
def conversation(command: Command, cores: Cores, **links: Path) -> Iterator[Conversation]:
    with tempfile.TemporaryDirectory() as folder:
        for name, target in links.items():
            Path(folder, name).symlink_to(target)
        talk = Conversation(command, cores, Path(folder))
        try:
            yield talk
        finally:
            talk.child.terminate()
            talk.child.communicate()


@contextmanager
def devito(build: Path, case: str, steps: int, cores: Cores) -> Iterator[Entrant]:
    """It stays alive between rounds, asleep, since it takes long to compile and tune."""
    script = [peers_python(build), BENCH / "peers/devito_cases.py"]
    with conversation([*threads(len(cores)), *script, case], cores) as talk:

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
            command = on_ranks([*threads(1), *command], cores)
        else:
            command = [*threads(len(cores)), *command]
        choices.append(Entrant(partial(run_op2, command, mesh, steps, cores), program.name))
    return choices


def run_ops(program: Path, steps: int, options: Sequence[str], cores: Cores) -> Result:
    job = Job([*threads(len(cores)), program, str(steps), *options], cores)
    return timed_by_itself(steps, job.finish().values)


def ops_choices(programs: Iterable[Path], steps: int, cores: Cores) -> list[Entrant]:
    return [
        Entrant(
            partial(run_ops, program, steps, [str(depth), "OPS_TILING", cache], cores),
            f"{program.name} {cache}, {depth} steps deep",
        )
        for program in programs
        for cache in (f"OPS_CACHE_SIZE={size}" for size in OPS_CACHE_MB)
        for depth in OPS_DEPTHS
    ]
