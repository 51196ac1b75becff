#!/usr/bin/env python3
"""Measure how well `--recover` confines a fault to its line.

    python recovery_quality.py BINARY FOLDER...

Damages one line of code in each of many valid files, and reports the share of the other lines
whose tokens (type, text and columns) are unchanged. A token belongs to every line that it lies on.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Rows = defaultdict[int, list[tuple[str, str, int, int]]]
# Gives the damaged line, or None if this one offers nothing to damage.
Damage = Callable[[str, random.Random], str | None]

TRIPLE_QUOTES = re.compile("'''|\"\"\"")
PYTHON_2 = ["mode = 0777", "n = 10L", "s = ur'x'", "s = `x`", "print 'a' <> 0xFFL"]
IPYTHON = ["!echo don't", "%timeit f(x)", "len?", "!ls $HOME/*.py", "%%bash"]


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def delete(characters: str) -> Damage:
    def damage(line: str, rng: random.Random) -> str | None:
        places = [at for at, character in enumerate(line) if character in characters]
        if not places:
            return None
        at = rng.choice(places)
        return line[:at] + line[at + 1 :]

    return damage


def insert(characters: str) -> Damage:
    def damage(line: str, rng: random.Random) -> str:
        at = rng.randint(len(indentation(line)), len(line))
        return line[:at] + rng.choice(characters) + line[at:]

    return damage


def replace(texts: list[str]) -> Damage:
    return lambda line, rng: indentation(line) + rng.choice(texts)


def truncate(line: str, rng: random.Random) -> str | None:
    cuts = range(len(indentation(line)) + 1, len(line))
    return line[: rng.choice(cuts)] if cuts else None


def reindent(line: str, rng: random.Random) -> str:
    old = indentation(line)
    return rng.choice([old + " ", old + "    ", old[:-1], old[:-4], "\t"]) + line.lstrip()


DAMAGES: dict[str, Damage] = {
    "delete bracket": delete("()[]{}"),
    "insert bracket": insert("()[]{}"),
    "delete quote": delete("'\""),
    "insert quote": insert("'\""),
    "truncate": truncate,
    "stray character": insert("$?`\\€“\xa0\x01"),
    "Python 2": replace(PYTHON_2),
    "IPython": replace(IPYTHON),
    "indentation": reindent,
}


@dataclass
class Trial:
    place: str
    kind: str
    old: str
    new: str
    others: int
    changed: int


def lex(binary: str, lines: list[str]) -> tuple[Rows, bool]:
    """The tokens of each row, and whether the source is valid."""
    command = [binary, "tokens", "--recover", "--format", "jsonl"]
    source = "".join(line + "\n" for line in lines).encode()
    done = subprocess.run(command, input=source, capture_output=True, check=False)
    record = json.loads(done.stdout)
    rows: Rows = defaultdict(list)
    for token in record["tokens"]:
        (first, start), (last, end) = token["start"], token["end"]
        for row, text in zip(range(first, last + 1), token["text"].split("\n"), strict=False):
            columns = (start if row == first else 0, end if row == last else -1)
            rows[row].append((token["type"], text, *columns))
    return rows, not record["errors"]


def trial(binary: str, path: Path, kind: str, rng: random.Random) -> Trial | None:
    try:
        lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    except UnicodeError:
        return None
    before, is_valid = lex(binary, lines)
    # Damage within a comment or a long string would flatter the result.
    rows = [
        row
        for row, line in enumerate(lines, 1)
        if any(token[0] in ("NAME", "OP") for token in before[row]) or TRIPLE_QUOTES.search(line)
    ]
    rng.shuffle(rows)
    for row in rows if is_valid else []:
        old = lines[row - 1]
        if (new := DAMAGES[kind](old, rng)) is None or new == old:
            continue
        after, _ = lex(binary, [*lines[: row - 1], new, *lines[row:]])
        others = [other for other in range(1, len(lines) + 1) if other != row]
        changed = sum(before[other] != after[other] for other in others)
        if TRIPLE_QUOTES.findall(old) != TRIPLE_QUOTES.findall(new):
            kind = "triple quotes"
        return Trial(f"{path}:{row}", kind, old, new, len(others), changed)
    return None


def trials(binary: str, paths: list[Path], count: int, rng: random.Random) -> Iterator[Trial]:
    kinds = list(DAMAGES)
    done = 0
    for path in rng.sample(paths, len(paths)):
        if done < count and (result := trial(binary, path, kinds[done % len(kinds)], rng)):
            done += 1
            yield result


def unchanged_share(group: list[Trial]) -> float:
    return 1 - sum(it.changed for it in group) / max(1, sum(it.others for it in group))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--worst", type=int, default=10, help="how many of the worst to show")
    args = parser.parse_args()
    paths = [p for folder in args.folders for p in sorted(folder.rglob("*.py")) if p.is_file()]
    results = list(trials(args.binary, paths, args.files, random.Random(args.seed)))
    counted = [it for it in results if it.kind != "triple quotes"]
    groups = {kind: [it for it in counted if it.kind == kind] for kind in DAMAGES}
    groups["all of these"] = counted
    groups["triple quotes"] = [it for it in results if it.kind == "triple quotes"]
    print(f"{'damage':16} {'files':>6} {'lines':>8} {'unchanged':>10}")
    for name, group in groups.items():
        lines = sum(it.others for it in group)
        print(f"{name:16} {len(group):6} {lines:8} {unchanged_share(group):10.2%}")
    for it in sorted(counted, key=lambda it: -it.changed)[: args.worst]:
        print(f"\n{it.place}: {it.changed} of {it.others} changed\n- {it.old!r}\n+ {it.new!r}")
    return 0 if counted and unchanged_share(counted) >= 0.99 else 1


if __name__ == "__main__":
    sys.exit(main())
