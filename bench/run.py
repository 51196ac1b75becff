"""Fetch the pinned corpora, run the benchmarks, and print the tables of docs/benchmarks.md.

Run it with CPython 3.14. `library` needs only Rust; `--chart` also needs matplotlib, and `package`
needs pylex and PyArrow installed.
"""

import argparse
import importlib
import warnings

from timing import ROOT

PARTS = ["library", "parser", "scaling", "command", "package", "trees"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="default: library")
    parser.add_argument("--chart", action="store_true", help="draw docs/speed.svg from `library`")
    args = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    for part in args.parts or ["library"]:
        times = importlib.import_module(part).run()
        if part == "library" and args.chart:
            importlib.import_module("chart").draw(times, ROOT / "docs" / "speed.svg")


if __name__ == "__main__":
    main()
