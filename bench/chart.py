"""Draws the README's chart."""

from pathlib import Path

import matplotlib.pyplot as plt

import corpora

SERIES = {
    "tokenize": ("pylex", "#1f6fd0"),
    "words": ("pylex, with keywords", "#7fb2f0"),
    "ruff": ("Ruff's lexer", "#8c959f"),
    "cpython": ("CPython tokenize", "#d9822b"),
}


def draw(times: dict[str, dict[str, float]], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pylex", "font.size": 9})
    figure, axes = plt.subplots(figsize=(9, 3), layout="constrained")
    width = 0.22
    for index, (case, (label, colour)) in enumerate(SERIES.items()):
        rates = [corpora.pack(name).stat().st_size / it[case] / 1e6 for name, it in times.items()]
        places = [place + (index - 1.5) * width for place in range(len(times))]
        axes.bar_label(
            axes.bar(places, rates, width, label=label, color=colour), fmt="%.0f", size=6
        )
    axes.set_xticks(range(len(times)), list(times))
    axes.set_ylabel("MB/s on one core")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(SERIES), frameon=False)
    figure.savefig(path, metadata={"Date": None})
