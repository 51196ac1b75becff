"""Draws the README's chart."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

import corpora
from library import Times

OURS, PALER, PEER = "#1f6fd0", "#7fb2f0", "#8c959f"
PANELS = {
    "library": {
        "tokenize": ("pylex, lexing", OURS),
        "words": ("with keywords told apart", PALER),
        "ruff": ("Ruff's lexer", PEER),
    },
    "parser": {
        "parse": ("pylex, parsing", OURS),
        "check": ("with all that compile() checks", PALER),
        "ruff-parse": ("Ruff's parser", PEER),
    },
}


def draw_panel(axes: Any, series: dict[str, tuple[str, str]], times: dict[str, Times]) -> None:
    width = 0.28
    for index, (case, (label, colour)) in enumerate(series.items()):
        rates = [corpora.pack(name).stat().st_size / it[case] / 1e6 for name, it in times.items()]
        places = [place + (index - 1) * width for place in range(len(times))]
        bars = axes.bar(places, rates, width, label=label, color=colour)
        axes.bar_label(bars, fmt="%.0f", size=7)
    axes.set_xticks(range(len(times)), list(times))
    axes.set_ylabel("MB/s on one core")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False)


def draw(times: dict[str, dict[str, Times]], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pylex", "font.size": 9})
    figure, panels = plt.subplots(len(PANELS), figsize=(9, 4.4), layout="constrained")
    for axes, (part, series) in zip(panels, PANELS.items(), strict=True):
        draw_panel(axes, series, times[part])
    figure.savefig(path, metadata={"Date": None})
