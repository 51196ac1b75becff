"""The Rust library beside Ruff's lexer and CPython's tokenizer, on one core."""

import _tokenize  # type: ignore[import-not-found]
import io
import os
import subprocess
import tokenize
from collections import deque
from pathlib import Path

import corpora
from timing import ROOT, best_times, print_table

ROUNDS = 30
KEYWORDS = {"words": "**with `words()`**", "keywords": "with `keyword()` on each"}
LEVELS = {"Avx512": "AVX-512", "Avx2": "AVX2", "Portable": "portable", "Dfa": "Logos only"}
INTERFACES = {
    "bytes": "`lex_bytes`",
    "parser": "mode `parser`",
    "module": "mode `tokenize`",
    "slice-recover": "recovery on",
    "positions": "row and column of every token",
    "words-for": "`iter().zip(words())` in a `for` loop",
    "reader-strict": "`Reader`",
    "reader-recover": "`Reader`, recovery on",
    "lines-strict": "`Lines`",
    "untokenize": "lex and `untokenize`",
}

Times = dict[str, float]


def build(profile: str, features: str = "") -> Path:
    """Ruff 0.0.23 asks for Rust 1.98, and builds on nightly 1.97 with two feature gates."""
    version = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    cargo, environment = ["cargo"], dict(os.environ)
    if int(version.split(".")[1]) < 98:
        cargo.append("+nightly")
        gates = "-Zcrate-attr=feature(result_option_map_or_default,uint_bit_width)"
        environment["RUSTFLAGS"] = f"{gates} -Awarnings"
    command = [*cargo, "build", "-q", "--ignore-rust-version", "--profile", profile]
    command += ["--features", features]
    subprocess.run(command, cwd=ROOT / "bench", env=environment, check=True)
    return ROOT / "bench" / "target" / profile / "pylex-bench"


def rust_times(binary: Path, name: str, cases: list[str]) -> Times:
    output = subprocess.check_output([binary, corpora.pack(name), str(ROUNDS), *cases], text=True)
    return {case: float(seconds) for case, seconds in map(str.split, output.splitlines())}


def cpython_times(name: str) -> Times:
    sources = corpora.sources(name)

    def module() -> None:
        for source in sources:
            deque(tokenize.generate_tokens(io.StringIO(source).readline), 0)

    def bare_iterator() -> None:
        for source in sources:
            deque(_tokenize.TokenizerIter(io.StringIO(source).readline, extra_tokens=True), 0)

    return best_times({"cpython": module, "c-iterator": bare_iterator}, rounds=2)


def print_ratios(title: str, times: dict[str, Times], labels: dict[str, str]) -> None:
    """One column for each input, and one row for each case that was run."""
    first = next(iter(times.values()))
    rates = [
        f"{corpora.pack(name).stat().st_size / it['ruff'] / 1e6:.0f}" for name, it in times.items()
    ]
    rows = [
        [
            label,
            *(
                f"{(ratio := it['ruff'] / it[case]):.{2 if ratio > 0.1 else 3}f}"
                for it in times.values()
            ),
        ]
        for case, label in labels.items()
        if case in first
    ]
    print_table(title, ["", *times], [["Ruff, MB/s", *rates], *rows])


def run() -> dict[str, Times]:
    """Prints the tables, and returns the times on the corpora."""
    shipped, default = build("shipped"), build("release")
    main_cases = ["ruff", "tokenize", *LEVELS]
    times = {}
    for name in corpora.CORPORA:
        times[name] = rust_times(shipped, name, [*main_cases, *KEYWORDS, "positions"])
        times[name] |= cpython_times(name)
        times[name]["default-profile"] = rust_times(default, name, ["ruff", "tokenize"])["tokenize"]
    labels = {"tokenize": "**`pylex::tokenize`**", **LEVELS}
    others = {
        "positions": "with rows and columns",
        "default-profile": "default release profile",
        "cpython": "CPython `tokenize`",
        "c-iterator": "CPython's C iterator",
    }
    print_ratios("Corpora: speed over Ruff", times, labels | KEYWORDS | others)
    over_cpython = [f"{it['cpython'] / it['tokenize']:.0f}" for it in times.values()]
    print("|", " | ".join(["pylex over CPython `tokenize`", *over_cpython]), "|")

    shapes = {name: rust_times(shipped, name, main_cases) for name in corpora.SHAPES}
    print_ratios("Sizes and shapes: speed over Ruff", shapes, labels)
    inputs = ["twisted", "scipy", "40-byte snippets", "2 KB files", "one 50 MB file", "non-ASCII"]
    interfaces = {name: rust_times(shipped, name, ["ruff", *INTERFACES]) for name in inputs}
    print_ratios("Interfaces: speed over Ruff's bare loop", interfaces, INTERFACES)
    cases = {"slice-recover": "`lex`", "reader-recover": "`Reader`", "lines-recover": "`Lines`"}
    broken = {
        name: rust_times(shipped, name, ["ruff", *cases]) for name in list(corpora.BROKEN)[:2]
    }
    print_ratios("Recovery, with a fault in each file: speed over Ruff", broken, cases)
    return times
