"""The engine's own time for a loop over one element, beside StarPU's for a task."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from jobs import Command, Job, check

TARGET_SECONDS = 0.5e-6
CPU = (
    "devices.cpu.plugin=cpu",
    "schedule.policy=auto",
    "cache.load_costs=false",
    "cache.save_costs=false",
)
SIM = 'devices.sim={ plugin = "sim"; latency = "5 us"; link_latency = "10 us"; }'


class OverheadBench:
    def __init__(
        self, build: Path, rounds: int, cores: Sequence[int], settings: Sequence[str]
    ) -> None:
        self.build = build
        self.rounds = rounds
        self.cores = cores
        self.settings = settings

    def yoke_commands(self) -> dict[str, Command]:
        program = self.build / "bench/yoke-launch"
        machines = {"cpu": CPU, "cpu and sim": (*CPU, SIM)}
        ways = {"repeat": "a repeat step", "single": "a yoke_run each"}
        return {
            f"Yoke, {machine}, {words}": [program, "1", way, *settings, *self.settings]
            for machine, settings in machines.items()
            for way, words in ways.items()
        }

    def starpu_commands(self) -> dict[str, Command]:
        program = self.build / "bench/starpu-task"
        home = f"STARPU_HOME={self.build / 'bench/starpu'}"
        return {
            f"StarPU, {scheduler}": ["env", home, f"STARPU_SCHED={scheduler}", program]
            for scheduler in ("eager", "lws", "dmda")
            if program.exists()
        }

    def run(self) -> None:
        """All times are wall time to the last result, with the kernel's own few nanoseconds."""
        ours, theirs = self.yoke_commands(), self.starpu_commands()
        commands = ours | theirs
        rows: dict[str, list[dict[str, str]]] = {name: [] for name in commands}
        for round_number in range(self.rounds):
            for name in list(commands)[:: -1 if round_number % 2 else 1]:
                values = Job(commands[name], self.cores).finish().values
                check(f"{name}: the share that took effect", float(values["answer"]), 1, 0)
                rows[name].append(values)
        print(f"\na loop over one element, or a task (Yoke's target: {1e6 * TARGET_SECONDS} us)")
        for name, values_by_round in rows.items():
            print(f"  {name:36}{describe(values_by_round)}")
        if not theirs:
            print("  StarPU: skipped, since it is not installed. `make setup bench` installs it")


def describe(rounds: Sequence[dict[str, str]]) -> str:
    times = [1e6 * float(values["sustained"]) for values in rounds]
    devices = sorted({values["device"] for values in rounds if "device" in values})
    place = f" on {' or '.join(devices)}" if devices else ""
    return f"{statistics.median(times):7.3f} us ({min(times):.3f} to {max(times):.3f}){place}"
