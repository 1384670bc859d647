"""Yoke's speed-ups as an SVG: a row for each case and rival, and a panel for each core count."""

import math
import statistics
from collections.abc import Iterable, Iterator

from standings import PLAIN, SERIAL, Duel, cores_in_words

PEER_BAR, PLAIN_BAR, TARGET, INK, GRID = "#2a6fb0", "#a9bfd4", "#e08a1e", "#222", "#ddd"
RIVALS_AT, PANELS_AT, PANEL, PANEL_GAP = 255, 265, 250, 45
TOP, ROW, CASE_GAP = 42, 20, 10
KEY = "Yoke's speed-up: the median and range of the rounds. ◆ marks a target."

Rows = dict[tuple[str, str], float]  # the height of each case and rival


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{words}</text>'


def line(x: float, y: float, dx: float, dy: float, colour: str, width: int = 1) -> str:
    path = f"M{x:.1f} {y:.1f}l{dx:.1f} {dy:.1f}"
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>'


def place_rows(duels: list[Duel]) -> Rows:
    rows = list(dict.fromkeys((duel.title, duel.rival) for duel in duels))
    cases = list(dict.fromkeys(title for title, _ in rows))
    return {row: TOP + ROW * i + CASE_GAP * cases.index(row[0]) for i, row in enumerate(rows)}


def labels(rows: Rows) -> Iterator[str]:
    firsts = {title: y for (title, _), y in reversed(rows.items())}
    yield from (text(10, y, title) for title, y in firsts.items())
    yield from (text(RIVALS_AT, y, rival, "end") for (_, rival), y in rows.items())


def bar(duel: Duel, left: float, y: float, unit: float) -> Iterator[str]:
    low, middle, high = (pick(duel.speed_ups()) for pick in (min, statistics.median, max))
    yield line(left, y, unit * middle, 0, PLAIN_BAR if duel.rival == PLAIN else PEER_BAR, ROW - 5)
    yield line(left + unit * low, y, unit * (high - low), 0, INK)
    if duel.target:
        corner = f"{left + unit * duel.target:.1f} {y - 6:.1f}"
        yield f'<path d="M{corner}l5 6-5 6-5-6z" fill="{TARGET}" stroke="white"/>'
    yield text(left + unit * max(high, duel.target or 0) + 8, y, f"{middle:.2f}×")


def panel(duels: list[Duel], rows: Rows, left: float, most: int) -> Iterator[str]:
    unit, top, bottom = PANEL / most, TOP - ROW / 2, max(rows.values()) + ROW / 2
    yield text(left + PANEL / 2, top - 14, cores_in_words(duels[0].cores), "middle")
    for tick in range(most + 1):
        yield line(left + unit * tick, top, 0, bottom - top, INK if tick == 1 else GRID)
        yield text(left + unit * tick, bottom + 10, str(tick), "middle")
    for duel in duels:
        yield from bar(duel, left, rows[duel.title, duel.rival], unit)


def chart(all_duels: Iterable[Duel]) -> str:
    duels = [duel for duel in all_duels if duel.rival != SERIAL]
    rows, counts = place_rows(duels), sorted({duel.cores for duel in duels})
    most = math.ceil(max(max(*duel.speed_ups(), duel.target or 0) for duel in duels))
    width, height = PANELS_AT + len(counts) * (PANEL + PANEL_GAP), max(rows.values()) + 58
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        *labels(rows),
        text(width / 2, height - 14, KEY, "middle"),
    ]
    for i, count in enumerate(counts):
        own = [duel for duel in duels if duel.cores == count]
        parts += panel(own, rows, PANELS_AT + i * (PANEL + PANEL_GAP), most)
    return "\n".join([*parts, "</svg>\n"])
