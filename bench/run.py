"""Fetch the pinned corpora, run the benchmarks, and print the tables of docs/benchmarks.md.

Run it with CPython 3.14. `library` and `parser` need only Rust. `--chart` runs both, and needs
matplotlib. `package` and `trees` need pylex and PyArrow installed.
"""

import argparse
import importlib
import warnings

from timing import ROOT

PARTS = ["library", "parser", "scaling", "command", "package", "trees"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="default: library")
    parser.add_argument("--chart", action="store_true", help="draw docs/speed.svg")
    args = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    parts = dict.fromkeys(["library", "parser"] * args.chart + args.parts) or ["library"]
    times = {part: importlib.import_module(part).run() for part in parts}
    if args.chart:
        importlib.import_module("chart").draw(times, ROOT / "docs" / "speed.svg")


if __name__ == "__main__":
    main()
