"""Counts the places in the source that allocate, and lists those at which no sweep made it fail.

Usage: sites.py BUILD. It finds the calls in the machine code, so the build needs line numbers
and no tail calls.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ALLOCATORS = (
    "allocate reserve arena_allocate arena_copy arena_format yoke_stream_open "
    "malloc calloc realloc reallocarray aligned_alloc posix_memalign strdup strndup "
    "asprintf vasprintf getline scandir open_memstream fmemopen mmap"
).split()
CALL = re.compile(
    rf"^ *([0-9a-f]+):\s+(?:call|bl)\s+\S+ <(?:{'|'.join(ALLOCATORS)})(?:@plt)?>\n *([0-9a-f]+):",
    re.MULTILINE,
)


def output_of(*words: str, given: str = "") -> str:
    return subprocess.run(words, input=given, capture_output=True, text=True, check=True).stdout


def find_sites(module: Path) -> dict[int, str]:
    """The source line of each call, by the address that it returns to."""
    code = output_of("objdump", "-d", "--no-show-raw-insn", str(module))
    calls = CALL.findall(code)
    lines = output_of("addr2line", "-e", str(module), given="\n".join(call for call, _ in calls))
    return {
        int(after, 16): line.split(" (")[0].removeprefix(f"{Path.cwd()}/").removeprefix("./")
        for (_, after), line in zip(calls, lines.splitlines(), strict=True)
    }


def read_failures(folder: Path) -> dict[str, set[int]]:
    """The return addresses in the stacks of the allocations that failed, by module."""
    addresses: dict[str, set[int]] = defaultdict(set)
    for log in folder.glob("memory*.log"):
        for line in log.read_text(errors="replace").splitlines():
            for frame in [] if line.startswith("#") else line.split()[1:]:
                module, address = frame.split("+")
                addresses[module].add(int(address, 16))
    return addresses


def main() -> None:
    build = Path(sys.argv[1])
    failures = read_failures(build / "faults")
    sites: set[str] = set()
    reached: set[str] = set()
    for module in [build / "fixtures/sweep", build / "lib/libyoke.so.0", *build.glob("lib/yoke/*")]:
        for address, line in find_sites(module).items():
            if not line.startswith(("tests/", "/", "?")):
                sites.add(line)
                if address in failures[module.name]:
                    reached.add(line)
    for line in sorted(sites - reached):
        print("not reached:", line)
    print(f"An allocation failed at {len(reached)} of {len(sites)} sites.")


if __name__ == "__main__":
    main()
