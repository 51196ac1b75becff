"""Measure how many statements keep their nodes after one slip in a real file.

    PYTHON recovered_trees.py BINARY [--count N] [--seed S] FOLDER...

The other statements are those that CPython finds in the intact file and that do not hold the slip.
"""

import argparse
import ast
import io
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from syntax_inputs import Case, read, slip

FLOOR = 0.99
STATEMENTS = {kind.__name__ for kind in ast.stmt.__subclasses__()}
# In a dump with an indent of 1: where a node opens, and the line that it starts on.
OPENING = re.compile(r"( *)(?:\w+=)?(\w+)\($")
LINE = re.compile(r"( *) lineno=(\d+)")


def is_valid(text: str) -> bool:
    try:
        return bool(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def damaged(cases: list[Case], chance: random.Random) -> Iterator[tuple[str, str, str]]:
    """The name of each file, its text, and that with a slip which makes it invalid."""
    for case in chance.sample(cases, len(cases)):
        text = case.source.decode(errors="replace")
        if 500 < len(text) < 200_000 and is_valid(text):
            tries = (slip(io.StringIO(text).readlines(), chance) for _ in range(10))
            if broken := next((it for it in tries if not is_valid(it)), None):
                yield case.name, text, broken


def dumped_statements(dump: str) -> Iterator[tuple[str, int]]:
    open_at: dict[str, str] = {}
    for row in dump.splitlines():
        if match := OPENING.match(row):
            open_at[match[1]] = match[2]
        elif (match := LINE.match(row)) and open_at.get(match[1]) in STATEMENTS:
            yield open_at[match[1]], int(match[2])


def other_statements(text: str, broken: str) -> Iterator[tuple[str, int]]:
    before, after = text.split("\n"), broken.split("\n")
    row = next(
        n for n, (old, new) in enumerate(zip(before, [*after, None], strict=False), 1) if old != new
    )
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if not first <= row <= (node.end_lineno or 0):
                yield type(node).__name__, node.lineno + (len(after) - len(before)) * (first > row)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the files that do badly")
    parser.add_argument("folders", nargs="+", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    target = "{}.{}".format(*sys.version_info)
    command = [
        args.binary,
        "ast",
        "-a",
        "-i1",
        "--no-type-comments",
        "--recover",
        "--python",
        target,
    ]
    sums: Counter[str] = Counter()
    slips = damaged(list(read(args.folders)), random.Random(args.seed))
    for _, (name, text, broken) in zip(range(args.count), slips, strict=False):
        done = subprocess.run(command, input=broken.encode(), capture_output=True, check=False)
        wanted, errors = set(other_statements(text, broken)), done.stderr.decode().splitlines()
        lost = wanted - set(dumped_statements(done.stdout.decode()))
        sums.update(files=1, wanted=len(wanted), lost=len(lost), single=len(errors) == 1)
        if args.show and (len(lost) > 2 or len(errors) != 1):
            changed = set(broken.splitlines()) ^ set(text.splitlines())
            print(f"{name}: {len(lost)} lost, {len(errors)} errors", errors[:3], changed)
    kept, single = 1 - sums["lost"] / sums["wanted"], sums["single"] / sums["files"]
    print(f"{sums['files']} files: {kept:.2%} of statements kept; one error in {single:.1%}")
    return int(kept < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
