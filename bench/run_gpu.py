"""Time Yoke on a GPU beside a device-to-device copy and plain CUDA, and check every answer.

Runs are interleaved, and each figure is the median of the rounds. The exit status is 1 if a run
failed or gave a wrong answer. A missed target is only shown, since the targets are for an H100.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from gpu.problems import Problems
from gpu.runs import PARTS, Figures, Run, Runs
from gpu.table import Table
from jobs import Failure


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--plugin", default="cuda", help="a name or a path (default: cuda)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", action="extend", help=f"any of {', '.join(PARTS)}")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="passed on to Yoke, where the device is devices.gpu",
    )
    parser.add_argument("--small", action="store_true", help="small sizes, to see that all works")
    parser.add_argument("--limit", type=int, default=60, help="seconds that one run may take")
    arguments = parser.parse_args()
    wanted = ",".join(arguments.only or PARTS).split(",")
    if unknown := set(wanted) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments.only = [part for part in PARTS if part in wanted]
    if "/" in arguments.plugin or arguments.plugin.endswith(".so"):
        arguments.plugin = os.path.abspath(arguments.plugin)  # runs have folders of their own
    return arguments


def device_name(build: Path, plugin: Path) -> str:
    """Exits if the plugin has no device."""
    folder = {"YOKE_PLUGIN_PATH": str(plugin.parent)} if plugin.is_absolute() else {}
    command = [str(build / "bin/yoke"), "devices"]
    try:
        listing = subprocess.check_output(command, env=os.environ | folder, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot list the devices: {error}")
    for line in listing.splitlines():
        name, _, description = line.partition(" ")
        if name == plugin.stem and not description.strip().startswith("unusable"):
            return description.strip()
    sys.exit(f"There is no GPU for the plugin '{plugin}'. `yoke devices` says:\n{listing.rstrip()}")


def describe(figures: Figures) -> str:
    return " ".join(f"{k}={v if isinstance(v, str) else f'{v:.4g}'}" for k, v in figures.items())


def interleave(runs: dict[str, Run], rounds: int) -> dict[str, list[Figures]]:
    """A run that fails is left out from then on, and has no results."""
    results: dict[str, list[Figures]] = {name: [] for name in runs}
    for number in range(rounds):
        for name in list(results)[:: -1 if number % 2 else 1]:
            try:
                results[name].append(runs[name]())
                print(f"{number + 1} {name:28}{describe(results[name][-1])}", file=sys.stderr)
            except (Failure, OSError, LookupError, ValueError, subprocess.SubprocessError) as error:
                reason = error if isinstance(error, Failure) else repr(error)
                print(f"{number + 1} {name:28}FAILED: {reason}", file=sys.stderr)
                del results[name]
    return results


def main() -> None:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    os.environ.setdefault("YOKE_CACHE_DIR", str(build / "cache"))
    device = device_name(build, Path(arguments.plugin))
    problems = Problems(build, arguments.small)
    settings = [f"devices.gpu.plugin={arguments.plugin}", *arguments.set]
    runs = Runs(build, problems, settings, arguments.limit).of_parts(arguments.only)
    results = interleave(runs, arguments.rounds)
    sizes = "small" if arguments.small else "full"
    print(f"\n{device}\n{sizes} sizes, rounds: {arguments.rounds}\n")
    print(Table(problems, results).text(arguments.only), flush=True)
    if failed := [name for name in runs if name not in results]:
        sys.exit(f"\nFailed, for the reasons above: {', '.join(failed)}")


if __name__ == "__main__":
    main()
