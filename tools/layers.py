"""Checks that includes point one way, as the tables of folders in docs/architecture.md say."""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from graphlib import CycleError, TopologicalSorter
from os.path import normpath
from pathlib import Path

PAGE = Path("docs/architecture.md")
LIBRARY = ("api", "core", "scheduler")
FOLDERS = (*LIBRARY, "cli", "plugins", "examples")
SEARCHED = (".", "api", "plugins/kit")
PUBLIC = "api/yoke*.h"
RUNTIME_HEADER = re.compile(r"(cuda|nvrtc|nvtx|hip/|CL/|omp\.h)")
MPI_HEADER = re.compile(r"(.*/)?(mpi|ptscotch)\.h")
MPI_USERS = ("api/yoke_mpi.h", "api/*.c", "core/ranks/*", "examples/*")
SUFFIXES = (".c", ".h", ".cl", ".cu", ".cuh", ".cpp", ".hpp", ".inc")

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)', re.MULTILINE)
TEXT_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|//[^\n]*""", re.S)

Layers = dict[str, set[str]]
Codes = dict[Path, str]


def read_table(page: str, heading: str) -> list[list[str]]:
    """The cells of the table whose first column has this heading."""
    rows = page.split(f"\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [row.split("|")[1:-1] for row in rows]


def paths_in(cell: str) -> list[str]:
    return re.findall(r"`([^`]+)`", cell)


def read_layers() -> Layers:
    """Each layer, and the others that it may include."""
    page = PAGE.read_text(encoding="utf-8")
    layers: Layers = {}
    for row in reversed(read_table(page, "layer")):
        layers |= dict.fromkeys(paths_in(row[0]), set(layers))
    for row in read_table(page, "client"):
        layers |= dict.fromkeys(paths_in(row[0]), set(paths_in(row[-1])))
    return layers


def layer_of(file: Path, layers: Layers) -> str | None:
    """The row that names the file, its folder, or all folders beside that one."""
    names = (str(file), str(file.parent), f"{file.parent.parent}/*")
    return next((name for name in names if name in layers), None)


@cache
def resolve(name: str, includer: Path) -> Path | None:
    """None for a header from outside the tree."""
    places = (Path(normpath(Path(folder, name))) for folder in (includer.parent, *SEARCHED))
    return next((place for place in places if place.is_file()), None)


def may_include(file: Path, header: Path, layers: Layers) -> bool:
    if fnmatchcase(str(header), PUBLIC):
        return True
    if fnmatchcase(str(file), PUBLIC):
        return False
    seen = layers.get(layer_of(file, layers) or "", set())
    return header.parent == file.parent or layer_of(header, layers) in seen


def read_code(file: Path) -> str:
    """Without its comments, and with each line in its place."""
    return TEXT_OR_COMMENT.sub(
        lambda part: "\n" * part[0].count("\n") if part[0].startswith("/") else part[0],
        file.read_text(encoding="utf-8"),
    )


def place_of(file: Path, match: re.Match[str]) -> str:
    line = match.string.count("\n", 0, match.start()) + 1
    return f"{file}:{line}"


def reaches_mpi(name: str, includer: Path, codes: Codes) -> bool:
    """Whether it is one of MPI's headers, or leads to one."""
    pending, seen = [(name, includer)], set()
    while pending:
        name, includer = pending.pop()
        header = resolve(name, includer)
        if not header and MPI_HEADER.fullmatch(name):
            return True
        if header and header not in seen:
            seen.add(header)
            pending += [(inner, header) for inner in INCLUDE.findall(codes.get(header, ""))]
    return False


def check_includes(file: Path, codes: Codes, layers: Layers) -> Iterator[str]:
    may_use_mpi = any(fnmatchcase(str(file), user) for user in MPI_USERS)
    for include in INCLUDE.finditer(codes[file]):
        name, place = include[1], place_of(file, include)
        header = resolve(name, file)
        if header and not may_include(file, header, layers):
            yield f"{place}: it may not include {header}"
        elif file.parts[0] in LIBRARY and RUNTIME_HEADER.match(name):
            yield f"{place}: the library may not include a backend's {name}"
        elif not may_use_mpi and reaches_mpi(name, file, codes):
            yield f"{place}: only core/ranks talks to MPI, so it may not include {name}"


def check_names(file: Path, code: str, backends: list[str]) -> Iterator[str]:
    """Finds a backend's name as a text, or at the start of a function's."""
    names = "|".join(backends)
    for found in re.finditer(rf'"({names})(\.so)?"|\b({names})_\w+(?=\()', code):
        yield f"{place_of(file, found)}: the library may not name a backend, as {found[0]} does"


def check_cycles(codes: Codes) -> Iterator[str]:
    graph = {
        file: [header for name in INCLUDE.findall(code) if (header := resolve(name, file))]
        for file, code in codes.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "a cycle: " + " includes ".join(map(str, reversed(error.args[1])))


def check_tree() -> Iterator[str]:
    layers = read_layers()
    backends = [folder.name for folder in Path("plugins").iterdir() if folder.is_dir()]
    files = (file for folder in FOLDERS for file in sorted(Path(folder).rglob("*")))
    codes = {file: read_code(file) for file in files if file.suffix in SUFFIXES}
    yield from (f"{PAGE}: there is no {name}" for name in layers if not any(Path().glob(name)))
    for file, code in codes.items():
        if not layer_of(file, layers):
            yield f"{file.parent}: this folder has no row"
        yield from check_includes(file, codes, layers)
        if file.parts[0] in LIBRARY:
            yield from check_names(file, code, backends)
    yield from check_cycles(codes)


if __name__ == "__main__":
    faults = dict.fromkeys(check_tree())
    if faults:
        sys.exit("\n".join([*faults, f"The rules are under 'Layers' in {PAGE}."]))
