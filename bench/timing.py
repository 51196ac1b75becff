"""Times alternatives side by side, and prints tables."""

import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def best_times(cases: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The best time of each case in seconds. They take turns, so that all see the same machine."""
    best = dict.fromkeys(cases, float("inf"))
    for _ in range(rounds):
        for name, case in cases.items():
            began = time.perf_counter()
            case()
            best[name] = min(best[name], time.perf_counter() - began)
    return best


def process(*command: str | Path) -> Callable[[], object]:
    """A case that runs a whole process."""

    def run() -> None:
        done = subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
        )
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{command}: {done.stderr.decode()}")

    return run


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown."""
    print(f"\n### {title}\n")
    for cells in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(cells), "|", flush=True)
