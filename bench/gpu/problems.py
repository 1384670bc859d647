"""What is run: the sizes, and the answers that Yoke and plain CUDA must both give."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from jobs import BENCH, EXAMPLES, PUBLISHED_RESIDUAL, airfoil_mesh, example_files


@dataclass(frozen=True)
class Problem:
    steps: int
    expected: float
    tolerance: float
    answer: str = "answer"  # the value to compare, of those that Yoke prints
    files: tuple[Path, ...] = ()  # Yoke's case
    settings: tuple[str, ...] = ()
    size: str = ""  # what the plain program takes after its steps
    nbytes: int = 0  # the least that a step reads and writes; for Airfoil, the cell fields' size


class Problems:
    """Steps are many enough that what comes before and after them is under 1% of a GPU's time."""

    def __init__(self, build: Path, small: bool) -> None:
        self.build = build
        self.small = small
        self.doubles = 2**20 if small else 2**27
        self.side = 64 if small else 384

    def copy(self) -> Problem:
        return Problem(300, self.doubles, 0, size=str(self.doubles), nbytes=16 * self.doubles)

    def triad(self) -> Problem:
        n, steps = self.doubles, 400
        total = sum_of_remainders(n, 7) + 3 * steps * (sum_of_remainders(n, 5) + n)
        files = (BENCH / "gpu/triad/case.cfg",)
        return Problem(steps, total, 0, "total", files, (f"constants.n={n}",), str(n), 24 * n)

    def heat(self) -> Problem:
        n, steps = self.side, 100 if self.small else 1000
        energy = ((n + 1) / 2) ** 3 * (0.4 + 0.6 * math.cos(math.pi / (n + 1))) ** (2 * steps)
        files, settings = example_files("heat"), (f"constants.n={n}",)
        return Problem(steps, energy, 1e-9, "energy", files, settings, str(n), 16 * n**3)

    def wave(self) -> Problem:
        """The answers are from plain serial loops."""
        steps, l2 = (100, 33.791526) if self.small else (600, 33.680703)
        n = self.side
        settings = ("types.real=float", *(f"constants.n{axis}={n}" for axis in "xyz"))
        return Problem(steps, l2, 1e-4, "l2", example_files("wave"), settings, str(n), 16 * n**3)

    def cg(self) -> Problem:
        """The answers are from the same iterations in NumPy."""
        n, steps, error = (128, 100, 0.50638450231) if self.small else (2048, 2000, 3.64752575383)
        files = (EXAMPLES / "cg/case.cfg", BENCH / "gpu/cg.cfg")
        return Problem(steps, error, 1e-6, "error", files, (f"constants.n={n}",))

    def airfoil(self, steps: int = 1000) -> Problem:
        """The answers are OP2's, but for the standard mesh's first, from plain serial loops."""
        if self.small:
            mesh, cells = EXAMPLES / "airfoil/small.su2", 1800
            rms = {100: 2.074220547521033e-4, 1000: 8.941029039757161e-8}[steps]
        else:
            mesh, cells = airfoil_mesh(self.build, 400, 600), 720_000
            rms = {100: 5.021861249748e-4, 1000: PUBLISHED_RESIDUAL}[steps]
        files, settings = example_files("airfoil"), (f"mesh.file={mesh}",)
        nbytes = 8 * (4 + 4 + 4 + 1) * cells  # q, q0, res and adt
        return Problem(steps, rms, 1e-8, "rms", files, settings, str(mesh), nbytes)

    def mixed(self, steps: int = 1000) -> Problem:
        whole = self.airfoil(steps)
        return replace(whole, files=(*whole.files, BENCH / "gpu/mixed.cfg"))


def sum_of_remainders(count: int, divisor: int) -> int:
    return count // divisor * sum(range(divisor)) + sum(range(count % divisor))
