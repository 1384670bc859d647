"""The heat and wave examples on 384^3 nodes, in Devito: `devito_cases.py heat|wave`.

It compiles and tunes once, and prints the blocks that it chose. Then for each line of input, which
is a number of steps, it runs the case from its start and prints the answers and the seconds.
"""

import sys
from typing import Any

import numpy as np
from devito import (
    Buffer,
    Eq,
    Function,
    Grid,
    Operator,
    SparseTimeFunction,
    TimeFunction,
    configuration,
)

SIDE = 384
MOST_STEPS = 1000
TUNING_STEPS = 500  # more than the tuner needs to try all its blocks


def sum_of_squares(planes: Any) -> float:
    return sum(float(np.square(np.asarray(plane), dtype=np.float64).sum()) for plane in planes)


class Heat:
    """Devito's halo stays zero, and so serves as the walls."""

    def __init__(self) -> None:
        grid = Grid(shape=(SIDE,) * 3, extent=(SIDE - 1.0,) * 3, dtype=np.float64)
        self.u = u = TimeFunction(name="u", grid=grid, space_order=2)
        around = sum(u.shift(d, side * d.spacing) for d in grid.dimensions for side in (-1, 1))
        self.operator = Operator(Eq(u.forward, 0.4 * u + 0.1 * around), subs=grid.spacing_map)

    def start(self) -> None:
        mode = np.sin(np.pi * np.arange(1, SIDE + 1) / (SIDE + 1))
        for i, plane in enumerate(np.asarray(self.u.data[0])):
            plane[:] = mode[i] * np.outer(mode, mode)
        self.u.data[1] = 0

    def answers(self, steps: int) -> str:
        return f"energy={sum_of_squares(self.u.data[steps % 2])!r}"


class Wave:
    """The new level overwrites the oldest, as in the example, which saves Devito a third array."""

    H, DT = 10.0, 0.0015
    SHOT = [(203.3, 177.4, 131.7)]
    EARS = [
        (171.3, 183.9, 122.4),
        (236.8, 151.2, 143.7),
        (208.1, 194.6, 187.2),
        (152.5, 228.3, 158.9),
        (197.7, 169.4, 4.6),
    ]

    def __init__(self) -> None:
        grid = Grid(shape=(SIDE,) * 3, extent=(self.H * (SIDE - 1),) * 3, dtype=np.float32)
        self.u = u = TimeFunction(name="u", grid=grid, space_order=8, time_order=2, save=Buffer(2))
        m = Function(name="m", grid=grid, space_order=1)
        m.data[:, :, : SIDE // 2] = (self.DT * 1500) ** 2
        m.data[:, :, SIDE // 2 :] = (self.DT * 2500) ** 2
        shot, self.ears = (
            SparseTimeFunction(name=name, grid=grid, npoint=len(at), nt=MOST_STEPS, coordinates=at)
            for name, at in (("shot", self.SHOT), ("ears", self.EARS))
        )
        a = (np.pi * 25 * (np.arange(MOST_STEPS) * self.DT - 0.04)) ** 2
        shot.data[:, 0] = (1 - 2 * a) * np.exp(-a)
        equations = [
            Eq(u.forward, 2 * u - u.backward + m * u.laplace),
            shot.inject(field=u.forward, expr=shot * m),
            self.ears.interpolate(expr=u.forward),
        ]
        self.operator = Operator(equations, subs=grid.spacing_map)

    def start(self) -> None:
        self.u.data_with_halo[:] = 0

    def answers(self, steps: int) -> str:
        heard = ",".join(str(float(value)) for value in self.ears.data[steps - 1])
        return f"l2={sum_of_squares(self.u.data[steps % 2]) ** 0.5!r} heard={heard}"


def tune(case: Heat | Wave) -> dict[str, int]:
    case.start()
    arguments = case.operator.arguments(
        time_m=0, time_M=TUNING_STEPS, autotune=("aggressive", "destructive")
    )
    return {
        name: int(value)
        for name, value in arguments.items()
        if "_blk" in name and name.endswith("_size")
    }


def main() -> None:
    configuration["language"] = "openmp"
    configuration["log-level"] = "WARNING"
    case = Heat() if sys.argv[1] == "heat" else Wave()
    blocks = tune(case)
    print("blocks=" + "x".join(map(str, blocks.values())), flush=True)
    for line in sys.stdin:
        steps = int(line)
        case.start()
        sections = case.operator.apply(time_m=0, time_M=steps - 1, **blocks)
        seconds = sum(section.time for section in sections.values())
        print(f"{case.answers(steps)} seconds={seconds}", flush=True)


if __name__ == "__main__":
    main()
