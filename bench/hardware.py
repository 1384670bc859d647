"""A description of the machine, to keep beside the figures that it gave."""

import os
import platform
import re
import shlex
import subprocess
from pathlib import Path

from jobs import Command

VECTORS = {"avx512f": "AVX-512", "avx2": "AVX2", "sve": "SVE", "asimd": "Neon"}


def output(command: Command) -> str:
    environment = os.environ | {"LC_ALL": "C"}
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def processor() -> str:
    facts = dict(re.findall(r"^\s*(.+?):[ \t]+(.+)$", output(["lscpu"]), re.MULTILINE))
    details = [f"{key.lower()} {facts[key]}" for key in ("CPU family", "Model") if key in facts]
    details += [name for flag, name in VECTORS.items() if flag in facts["Flags"].split()][:1]
    place = "a virtual machine" if "Hypervisor vendor" in facts else "a machine"
    name = facts.get("Model name", platform.machine())
    return f"{place} with {facts['CPU(s)']} logical cores of {name} ({', '.join(details)})"


def caches(core: int) -> list[str]:
    found = []
    for folder in sorted(Path(f"/sys/devices/system/cpu/cpu{core}/cache").glob("index*")):
        facts = {path.name: path for path in folder.iterdir()}
        if "size" in facts and facts["type"].read_text().strip() != "Instruction":
            kib = int(facts["size"].read_text().strip().removesuffix("K"))
            size = f"{kib / 1024:g} MiB" if kib >= 1024 else f"{kib} KiB"
            found.append(f"{size} of L{facts['level'].read_text().strip()}")
    return found


def huge_pages() -> str:
    path = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    return path.read_text().partition("[")[2].partition("]")[0] if path.exists() else "never"


def describe_machine(core: int) -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    compiler = output([*shlex.split(os.environ.get("CC", "cc")), "--version"]).partition("\n")[0]
    return (
        f"Measured on {processor()} and {memory:.0f} GiB of memory."
        f" A core reaches {', '.join(caches(core)) or 'caches of unknown size'}."
        f" It runs {system} and {compiler}, with transparent huge pages at `{huge_pages()}`."
    )
