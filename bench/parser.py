"""The parser beside Ruff's and CPython's, on one core."""

import ast
from collections import deque

import corpora
from library import LEVELS, Times, build, rust_times
from timing import best_times, print_table

CASES = {
    "parse": "**`pylex::parse`**",
    **{f"parse-{level}": label for level, label in LEVELS.items() if level != "Dfa"},
    "check": "all that `compile()` checks",
}
VISITS = {
    "parse-walk": "**with `walk()`**, over Ruff with its visitor",
    "parse-nodes": "with `nodes()`, likewise",
    "parse-values": "and the values of names and literals",
}


def ratio_rows(
    times: dict[str, Times], labels: dict[str, str], peer: str = "ruff-parse"
) -> list[list[str]]:
    return [
        [label, *(f"{it[peer] / it[case]:.2f}" for it in times.values())]
        for case, label in labels.items()
        if all(case in it for it in times.values())
    ]


def rate_row(times: dict[str, Times]) -> list[str]:
    rates = (corpora.pack(name).stat().st_size / it["ruff-parse"] for name, it in times.items())
    return ["Ruff, MB/s", *(f"{rate / 1e6:.0f}" for rate in rates)]


def cpython_time(name: str) -> float:
    sources = corpora.sources(name)
    return best_times({"ast": lambda: deque(map(ast.parse, sources), 0)}, rounds=1)["ast"]


def run() -> dict[str, Times]:
    """Prints the tables, and returns the times on the corpora."""
    names, main = corpora.CORPORA, ["ruff-parse", "parse"]
    binary = build("shipped")
    system = {name: rust_times(binary, name, main) for name in names}
    binary = build("shipped", "mimalloc")
    times = {
        name: rust_times(binary, name, [*main, *CASES, "ruff-visit", *VISITS]) for name in names
    }
    shapes = {name: rust_times(binary, name, main) for name in corpora.SHAPES}
    sizes = [rust_times(binary, name, ["bytes-per-node"])["bytes-per-node"] for name in names]
    rows = [
        rate_row(times),
        *ratio_rows(times, CASES),
        *ratio_rows(times, VISITS, "ruff-visit"),
        *ratio_rows(system, {"parse": "both on the system allocator"}),
        ["over `ast.parse`", *(f"{cpython_time(it) / times[it]['parse']:.0f}" for it in names)],
        ["bytes for each node", *(f"{size:.0f}" for size in sizes)],
    ]
    print_table("Corpora: speed over Ruff's parser", ["", *names], rows)
    rows = [rate_row(shapes), *ratio_rows(shapes, {"parse": "`pylex::parse`"})]
    print_table("Sizes and shapes: speed over Ruff's parser", ["", *shapes], rows)
    cases = {"parse": "the first error, explained", "parse-recover": "a tree, with recovery"}
    broken = {name: rust_times(binary, name, [*main, *cases]) for name in corpora.BROKEN}
    title = "A fault in each file: speed over Ruff's parser, which recovers"
    print_table(title, ["", *broken], ratio_rows(broken, cases))
    return times
