"""Draw Yoke's speed-ups: `chart.py BARS FILE`, where BARS is JSON from standings.py."""

import json
import statistics
import sys
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

PEER, PLAIN, INK = "#2a6fb0", "#a9bfd4", "#222222"
STYLE = {"font.size": 9, "svg.hashsalt": "yoke", "svg.fonttype": "none"}


def draw_panel(axes: Any, bars: list[dict[str, Any]]) -> None:
    """A bar is a median, its whisker the range of the rounds, and a case's bars lie together."""
    cases = list(dict.fromkeys(bar["case"] for bar in bars))
    places = [row + 0.5 * cases.index(bar["case"]) for row, bar in enumerate(bars)]
    for place, bar in zip(places, bars):
        low, middle, high = (pick(bar["ratios"]) for pick in (min, statistics.median, max))
        axes.barh(place, middle, color=PLAIN if bar["rival"] == "plain loops" else PEER)
        axes.plot([low, high], [place, place], color=INK, linewidth=0.8)
        end = max(high, bar["target"] or 0)
        axes.annotate(
            f"{middle:.2f}×", (end, place), (6, 0), textcoords="offset points", va="center"
        )
        if bar["target"]:
            axes.plot(bar["target"], place, "d", color="#e08a1e", markeredgecolor="white")
    axes.set_yticks(places, [f"{bar['case']}: {bar['rival']}" for bar in bars])
    axes.axvline(1, color=INK, linewidth=0.6, linestyle=":")
    axes.set_title(bars[0]["cores"])
    axes.margins(x=0.15)
    axes.tick_params(left=False)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    bars = json.loads(sys.argv[1])
    panels = list(dict.fromkeys(bar["cores"] for bar in bars))
    with rc_context(STYLE):
        figure = Figure((9, 1.2 + 0.3 * len(bars) / len(panels)), dpi=120, layout="constrained")
        row = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
        for axes, cores in zip(row, panels):
            draw_panel(axes, [bar for bar in bars if bar["cores"] == cores])
        row[0].invert_yaxis()
        figure.supxlabel(
            "Yoke's speed-up: the median and range of the rounds. ◆ is the target.", fontsize=9
        )
        figure.savefig(sys.argv[2], metadata={"Date": None})


if __name__ == "__main__":
    main()
