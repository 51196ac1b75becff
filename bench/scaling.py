"""How time and memory grow from 1 MB to 10 MB on awkward input, through each driver."""

import subprocess
import tempfile
from pathlib import Path

from library import build
from timing import print_table

# What comes first, what repeats, and what comes last.
SHAPES = {
    "one long line": ("", "é + ", "1\n"),
    "f-strings on one line": ("", "f'{a:>{b}}c' ", "\n"),
    "an unterminated triple quote": ("'''", "text\n", ""),
    "an unterminated f-string": ("f'''", "{a} text\n", ""),
    "unterminated strings": ("", "'text\n", ""),
    "openers": ("", "(", ""),
    "an opener on each line": ("", "f(a,\n", ""),
    "one unclosed opener": ("(\n", "x = 1\n", ""),
    "closers": ("", ")", ""),
    "wrong closers": ("(", "]\n", ""),
    "backslashes": ("", "\\", ""),
    "line joins": ("", "\\\n", ""),
    "an error on each line": ("", "x = 0777\n", ""),
    "a warning on each line": ("", "1if x else y\n", ""),
}
DRIVERS = ["slice", "reader", "lines"]


def measure(binary: Path, pack: Path, case: str) -> tuple[float, float]:
    """Seconds and peak kilobytes. Needs GNU time."""
    command = ["/usr/bin/time", "-f", "%M", str(binary), str(pack), "2", case]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(done.stdout.split()[1]), float(done.stderr)


def run() -> None:
    binary = build("shipped")
    cases = [f"{driver}{suffix}" for suffix in ("-strict", "-recover") for driver in DRIVERS]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        for name, (head, unit, tail) in SHAPES.items():
            for pack, size in ((small, 10**6), (large, 10**7)):
                pack.write_text(head + unit * (size // len(unit.encode())) + tail)
            pairs = [(measure(binary, small, case), measure(binary, large, case)) for case in cases]
            # A run that stops at once has no growth to speak of.
            growth = [after[0] / before[0] for before, after in pairs if before[0] > 1e-3]
            memory = max(after[1] / before[1] for before, after in pairs)
            slowest, largest = (max(after[index] for _, after in pairs) for index in (0, 1))
            rows.append(
                [
                    name,
                    f"{max(growth):.1f}",
                    f"{memory:.1f}",
                    f"{slowest:.2f}",
                    f"{largest / 1000:.0f}",
                ]
            )
    header = ["", "time growth", "memory growth", "seconds at 10 MB", "MB at 10 MB"]
    print_table("Awkward input: the worst of six ways to lex it", header, rows)
