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
NESTED = {
    "brackets": ("[(", "a,", ")]", 99),
    "calls": ("f(a=", "b", ")", 199),
    "lambdas": ("lambda a=", "b", ":c", 799),
    "comprehensions": ("[a for a in ", "b", "]", 199),
    "unpacking in dicts": ("{**", "a", "}", 199),
}
# As above, for the parser. Each is also run with a fault at the very end.
TREES = {
    **{
        f"nested {name}": ("", a * n + b + c * n + "\n", "")
        for name, (a, b, c, n) in NESTED.items()
    },
    "nested `with (`": ("", "with " + "(" * 199 + "a" + ")" * 199 + " as b: c\n", ""),
    "`match` as a name": ("", "match " + "(" * 199 + "a" + ")" * 199 + "\n", ""),
    "a chain of operators": ("", "a ** -b + ", "c\n"),
    "a chain of attributes": ("a", ".b", "\n"),
    "a chain of `if` and `else`": ("", "1 if a else ", "2\n"),
    "a chain of `elif`": ("if a: b\n", "elif a: b\n", ""),
    "a huge string": ("'", "a\\n", "'\n"),
    "a huge number": ("0x", "f", "\n"),
    "missing commas on one line": ("", "a, b ", "\n"),
    "a fault in each statement": ("", "f(a b)\n", ""),
    "a `global` in each function": ("", "def f(a):\n    global b\n    b = (c := a)\n", ""),
    "a chain of lambdas": ("class A: b = ", "lambda __c, __d_c: ", "0\n"),
    "a chain of clauses with `:=`": ("[a ", "for b in c if (d := b) ", "]\n"),
    "adjacent strings": ("", "'a\\n' f'b{c=}' ", "\n"),
}
DRIVERS = ["slice", "reader", "lines"]


def measure(binary: Path, pack: Path, case: str) -> tuple[float, float]:
    """Seconds and peak kilobytes. Needs GNU time."""
    command = ["/usr/bin/time", "-f", "%M", str(binary), str(pack), "2", case]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(done.stdout.split()[1]), float(done.stderr)


def growth_row(
    binary: Path, shape: tuple[str, str, str], cases: list[str], tails: list[str]
) -> list[str]:
    head, unit, tail = shape
    pairs = []
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        for last in tails:
            for pack, size in ((small, 10**6), (large, 10**7)):
                pack.write_text(head + unit * (size // len(unit.encode())) + tail + last)
            pairs += [(measure(binary, small, it), measure(binary, large, it)) for it in cases]
    # A run that stops at once has no growth to speak of.
    growth = max(after[0] / before[0] for before, after in pairs if before[0] > 1e-4)
    memory = max(after[1] / before[1] for before, after in pairs)
    slowest, largest = (max(after[index] for _, after in pairs) for index in (0, 1))
    return [f"{growth:.1f}", f"{memory:.1f}", f"{slowest:.2f}", f"{largest / 1000:.0f}"]


def run() -> None:
    binary = build("shipped")
    header = ["", "time growth", "memory growth", "seconds at 10 MB", "MB at 10 MB"]
    cases = [f"{driver}{suffix}" for suffix in ("-strict", "-recover") for driver in DRIVERS]
    rows = [[name, *growth_row(binary, shape, cases, [""])] for name, shape in SHAPES.items()]
    print_table("Awkward input: the worst of six ways to lex it", header, rows)
    cases, tails = ["parse-walk", "check", "parse-recover"], ["", "= =\n"]
    rows = [[name, *growth_row(binary, shape, cases, tails)] for name, shape in TREES.items()]
    print_table("Awkward input: the worst of parsing, checking and recovering", header, rows)
