"""The command beside its peers, as whole processes with a warm cache."""

import itertools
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
import collections, multiprocessing, pathlib, sys, tokenize
def lex(path):
    with open(path, "rb") as file:
        try: collections.deque(tokenize.tokenize(file.readline), 0)
        except (SyntaxError, tokenize.TokenError): pass
found = (path for folder in sys.argv[1:] for path in pathlib.Path(folder).rglob("*"))
paths = [path for path in found if path.suffix in (".py", ".pyi")]
with multiprocessing.get_context("fork").Pool() as pool:
    collections.deque(pool.imap_unordered(lex, paths, 16), 0)
"""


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
    cases = {
        "check": process(PYLEX, "check", *folders),
        "check -j1": process(PYLEX, "check", "-j1", *folders),
        "check --stage parse": process(PYLEX, "check", "--stage", "parse", *folders),
        "stats": process(PYLEX, "stats", *folders),
        "tokens --kind COMMENT": process(PYLEX, "tokens", "--kind", "COMMENT", *folders),
    }
    if shutil.which("tokei"):
        cases["tokei -t Python"] = process("tokei", "-t", "Python", *folders)
    times = best_times(cases, rounds=15)
    times |= best_times(
        {"a pool of CPython's tokenize": process(sys.executable, "-c", POOL, *folders)}, 2
    )
    print(f"\nThe codebase: {len(files)} files, {size:.0f} MB, on {os.cpu_count()} cores.")
    return [[name, f"{it * 1e3:.1f}", f"{it / times['check']:.2f}"] for name, it in times.items()]


def one_file(path: Path, rounds: int) -> list[str]:
    commands: list[list[str | Path]] = [
        ["cat"],
        [PYLEX, "tokens"],
        [PYLEX, "tokens", "--format", "jsonl"],
        [PYLEX, "check"],
        [PYLEX, "strip"],
    ]
    # -E keeps a PYTHONUNBUFFERED in the environment from slowing Python down.
    times = best_times({str(it): process(*it, path) for it in commands}, rounds)
    times |= best_times({"python": process(sys.executable, "-E", "-m", "tokenize", path)}, 3)
    return [path.name, *(f"{seconds * 1e3:.2f}" for seconds in times.values())]


def run() -> None:
    subprocess.run(["cargo", "build", "-q", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print_table("A whole codebase", ["", "ms", "time over `check`"], whole_codebase(scratch))

        sources = corpora.sources("twisted")
        totals = itertools.accumulate(map(len, sources))
        small, large = scratch / "2 KB", scratch / "5 MB"
        small.write_text(next(it for it in sources if 2000 < len(it) < 2200))
        large.write_text(
            "\n".join(it for it, total in zip(sources, totals, strict=True) if total < 5e6)
        )
        header = ["", "`cat`", "`tokens`", "as JSONL", "`check`", "`strip`", "`python -m tokenize`"]
        print_table("One file, in ms", header, [one_file(small, 300), one_file(large, 15)])

        many = scratch / "many"
        for number in range(100_000):
            (many / str(number // 500)).mkdir(parents=True, exist_ok=True)
            (many / str(number // 500) / f"{number}.py").write_bytes(small.read_bytes())
        gigabyte = f"for _ in $(seq 200); do cat '{large}'; done"
        peaks = {
            "`check` on 100,000 files": peak_megabytes(PYLEX, "check", many),
            "`tokens --format jsonl` on them": peak_megabytes(
                PYLEX, "tokens", "--format", "jsonl", many
            ),
            "`check -` on 1 GB through a pipe": peak_megabytes(PYLEX, "check", "-", feed=gigabyte),
        }
        print_table("Peak memory", ["", "MB"], [[name, f"{it:.0f}"] for name, it in peaks.items()])
