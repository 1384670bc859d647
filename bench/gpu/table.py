"""The medians, beside their targets. A figure that is missing is a NaN, and is shown as "-"."""

import math
import statistics
from collections.abc import Sequence

from gpu.problems import Problems
from gpu.runs import AIRFOIL_LOOPS, SWITCHES, Figures

SHARE_OF_COPY = {"triad": 0.9, "heat": 0.8}

Row = tuple[str, ...]


class Table:
    def __init__(self, problems: Problems, results: dict[str, list[Figures]]) -> None:
        self.problems = problems
        self.results = results

    def median(self, run: str, key: str = "seconds") -> float:
        values = [float(figures[key]) for figures in self.results.get(run, []) if key in figures]
        return statistics.median(values) if values else math.nan

    def both(self, part: str, key: str = "seconds") -> tuple[float, float]:
        return self.median(f"yoke {part}", key), self.median(f"plain {part}", key)

    def times(self, label: str, part: str, scale: float, key: str = "seconds") -> Row:
        return label, *(show(scale * seconds, ".4g") for seconds in self.both(part, key))

    def copy_rate(self) -> float:
        return self.problems.copy().nbytes / self.median("plain copy")

    def streaming(self, part: str) -> list[Row]:
        nbytes: int = getattr(self.problems, part)().nbytes
        yoke, plain = (nbytes / seconds / self.copy_rate() for seconds in self.both(part))
        row: Row = ("  of the copy's bandwidth", show(yoke, ".1%"), show(plain, ".1%"))
        if least := SHARE_OF_COPY.get(part):
            row += verdict(f"at least {least:.0%}", yoke, yoke >= least)
        return [self.times(f"{part}, ms a step", part, 1e3), row]

    def airfoil(self) -> list[Row]:
        yoke, plain = self.both("airfoil")
        ratio = plain / yoke
        rows = [
            self.times("Airfoil, ms a step", "airfoil", 1e3),
            ("  speed-up", show(ratio, ".3f"), "", *verdict("at least 1", ratio, ratio >= 1)),
        ]
        for name, loops in AIRFOIL_LOOPS.items():
            yoke = 1e6 * sum(self.median("yoke airfoil", loop) for loop in loops)
            plain = 1e6 * self.median("plain airfoil", name)
            rows.append((f"  {' + '.join(loops)}, us", show(yoke, ".1f"), show(plain, ".1f")))
        return rows

    def mixed(self) -> list[Row]:
        share = self.median("yoke mixed", "share")
        target = verdict("at most 2%", share, share <= 0.02)
        return [
            ("mixed Airfoil, ms a step", show(1e3 * self.median("yoke mixed"), ".4g")),
            ("  bytes moved a step", show(self.median("yoke mixed", "moved"), ",.0f")),
            ("  of the cell fields", show(share, ".2%"), "", *target),
        ]

    def cg(self) -> list[Row]:
        return [("cg, ms an iteration", show(1e3 * self.median("yoke cg"), ".4g"))]

    def launch(self) -> list[Row]:
        host = self.median("yoke launch")
        return [
            self.times("launch, us on the host", "launch", 1e6)
            + verdict("under 5", host, host < 5e-6),
            self.times("  sustained, us", "launch", 1e6, "sustained"),
        ]

    def on_and_off(self, label: str, run: str, key: str = "seconds") -> Row:
        times = (1e6 * self.median(f"{run}={value}", key) for value in ("true", "false"))
        return label, *(show(time, ".1f") for time in times)

    def switch(self, part: str) -> list[Row]:
        key, names = SWITCHES[part]
        rows = [self.on_and_off(f"  {name}, us a step", f"{name} {key}") for name in names]
        return [("",), (key, "on", "off"), *rows]

    def graphs(self) -> list[Row]:
        return self.switch("graphs")

    def atomics(self) -> list[Row]:
        flux = self.on_and_off("  its flux, us", "airfoil group_atomics", "flux")
        return [*self.switch("atomics"), flux]

    def text(self, parts: Sequence[str]) -> str:
        rows: list[Row] = [("", "Yoke", "plain CUDA", "target on an H100")]
        if "plain copy" in self.results:
            rows.append(("copy, GB/s", "", show(self.copy_rate() / 1e9, ",.0f")))
        for part in parts:
            is_streaming = part in ("triad", "heat", "wave")
            rows += self.streaming(part) if is_streaming else getattr(self, part)()
        line = "{:27}{:>10}{:>12}   {:14}{}"
        return "\n".join(line.format(*row, "", "", "", "").rstrip() for row in rows)


def show(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def verdict(target: str, value: float, is_met: bool) -> Row:
    return target, "" if math.isnan(value) else "met" if is_met else "MISSED"
