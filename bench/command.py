"""The command beside its peers, as whole processes with a warm cache."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpora
from timing import ROOT, best_times, print_table, process

PYLEX = ROOT / "target" / "release" / "pylex"
POOL = """
import collections, multiprocessing, pathlib, sys, tokenize, warnings
warnings.simplefilter("ignore")
def work(path):
    with open(path, "rb") as file:
        try: {}
        except (SyntaxError, tokenize.TokenError): pass
found = (path for folder in sys.argv[1:] for path in pathlib.Path(folder).rglob("*"))
paths = [path for path in found if path.suffix in (".py", ".pyi")]
with multiprocessing.get_context("fork").Pool() as pool:
    collections.deque(pool.imap_unordered(work, paths, 16), 0)
"""
TOKENIZE = [
    sys.executable,
    "-c",
    POOL.format("collections.deque(tokenize.tokenize(file.readline), 0)"),
]
COMPILE = [sys.executable, "-c", POOL.format("compile(file.read(), path, 'exec')")]
RUFF = "ruff check --no-cache --isolated --target-version py314 --ignore ALL"
# The arguments for pylex, and the name and command of each peer.
RACES: dict[str, dict[str, list[str]]] = {
    "check": {"a pool of `compile()`": COMPILE, "`ruff check`, no rules": RUFF.split()},
    "check -j1": {},
    "check --stage parse": {},
    "check --stage tokens": {"a pool of `tokenize`": TOKENIZE},
    "outline --format jsonl": {},
    "tokens --kind COMMENT": {},
    "stats": {"tokei": ["tokei", "-t", "Python"]},
    "grep -n --in name reactor": {"ripgrep": ["rg", "-n", "-tpy", "reactor"]},
    "grep -n --in name self": {"ripgrep": ["rg", "-n", "-tpy", "self"]},
}


def peak_megabytes(*command: str | Path, feed: str = "") -> float:
    """Needs GNU time. `feed` is a shell command whose output becomes the standard input."""
    script = f'{feed or "true"} | /usr/bin/time -f %M "$@" >/dev/null'
    done = subprocess.run(["sh", "-c", script, "sh", *command], capture_output=True, check=False)
    return int(done.stderr.split()[-1]) / 1000


def whole_codebase(scratch: Path) -> list[list[str]]:
    folders = [scratch / name for name in (*corpora.TUNED, *corpora.UNSEEN)]
    for folder in folders:  # away from this repository's .gitignore
        shutil.copytree(corpora.folder(folder.name), folder)
    files = [
        path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".pyi")
    ]
    size = sum(path.stat().st_size for path in files) / 1e6
    print(f"\nThe codebase: {len(files)} files, {size:.0f} MB, on {os.cpu_count()} cores.")
    rows = []
    for arguments, peers in RACES.items():
        commands = {name: it for name, it in peers.items() if shutil.which(it[0])}
        cases = {name: process(*it, *folders) for name, it in commands.items()}
        is_slow = any(it[0] == sys.executable for it in commands.values())
        ours = {"pylex": process(PYLEX, *arguments.split(), *folders)}
        times = best_times(cases | ours, rounds=4 if is_slow else 15)
        seconds = times.pop("pylex")
        ratios = "; ".join(f"{it / seconds:.2f} over {name}" for name, it in times.items())
        rows.append([f"`{arguments}`", f"{seconds * 1e3:.0f}", ratios])
    return rows


def one_file(path: Path, rounds: int) -> list[str]:
    commands: list[list[str | Path]] = [
        ["cat"],
        [PYLEX, "tokens"],
        [PYLEX, "tokens", "--format", "jsonl"],
        [PYLEX, "check"],
        [PYLEX, "ast"],
        [PYLEX, "strip"],
    ]
    # -E keeps a PYTHONUNBUFFERED in the environment from slowing Python down.
    times = best_times({str(it): process(*it, path) for it in commands}, rounds)
    peers = {it: process(sys.executable, "-E", "-m", it, path) for it in ("tokenize", "ast")}
    times |= best_times(peers, 3)
    return [path.name, *(f"{seconds * 1e3:.2f}" for seconds in times.values())]


def run() -> None:
    subprocess.run(["cargo", "build", "-q", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print_table("A whole codebase", ["", "ms", "speed"], whole_codebase(scratch))

        sources = corpora.sources("twisted")
        totals = itertools.accumulate(map(len, sources))
        small, large = scratch / "2 KB", scratch / "5 MB"
        small.write_text(next(it for it in sources if 2000 < len(it) < 2200))
        text = "\n".join(it for it, total in zip(sources, totals, strict=True) if total < 5e6)
        large.write_text(text.replace("from __future__", "from future"))
        header = ["", "`cat`", "`tokens`", "as JSONL", "`check`", "`ast`", "`strip`"]
        header += ["`python -m tokenize`", "`python -m ast`"]
        print_table("One file, in ms", header, [one_file(small, 300), one_file(large, 15)])

        many = scratch / "many"
        for number in range(100_000):
            (many / str(number // 500)).mkdir(parents=True, exist_ok=True)
            (many / str(number // 500) / f"{number}.py").write_bytes(small.read_bytes())
        notebook = scratch / "images.ipynb"
        cell = {"cell_type": "code", "source": "show()", "outputs": [{"data": "A" * 10**6}]}
        notebook.write_text(json.dumps({"cells": [cell] * 100}))
        gigabyte = f"for _ in $(seq 200); do cat '{large}'; done"
        peaks = {
            "`check` on 100,000 files": peak_megabytes(PYLEX, "check", many),
            "`tokens --format jsonl` on them": peak_megabytes(
                PYLEX, "tokens", "--format", "jsonl", many
            ),
            "`check --stage tokens -` on 1 GB through a pipe": peak_megabytes(
                PYLEX, "check", "--stage", "tokens", "-", feed=gigabyte
            ),
            "`check` on a notebook with 100 MB of images": peak_megabytes(PYLEX, "check", notebook),
        }
        print_table("Peak memory", ["", "MB"], [[name, f"{it:.0f}"] for name, it in peaks.items()])
