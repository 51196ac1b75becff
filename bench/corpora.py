"""Fetches the pinned corpora, and derives the packs of sources that the benchmarks read."""

import io
import random
import re
import subprocess
import sys
import sysconfig
import tokenize
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

CACHE = Path(__file__).parent / "target" / "corpora"

# The lexer was tuned on these and on the standard library.
TUNED = {"django": "6.1.4", "pandas": "3.1.2", "sympy": "1.14.0", "transformers": "5.27.1"}
# These are only measured.
UNSEEN = {"ansible-core": "2.22.1", "scipy": "1.18.1", "sqlalchemy": "2.1.10", "twisted": "26.10.0"}
CORPORA = ["stdlib", *TUNED, *UNSEEN]

SHAPE_BYTES = 4_000_000


def folder(corpus: str) -> Path:
    """The folder of a corpus, fetched on first use."""
    if corpus == "stdlib":
        return Path(sysconfig.get_path("stdlib"))
    target = CACHE / corpus
    if not target.exists():
        pin = f"{corpus}=={(TUNED | UNSEEN)[corpus]}"
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
        subprocess.run([*pip, "--target", target, pin], check=True)
    return target


def lexes(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<corpus>", "exec", flags=0x400, dont_inherit=True)  # AST only
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def files(corpus: str) -> Iterator[str]:
    """The UTF-8 files of a corpus that compile."""
    root = folder(corpus)
    for path in sorted(root.rglob("*.py")):
        if "site-packages" not in path.relative_to(root).parts:
            try:
                source = path.read_bytes().decode()
            except UnicodeDecodeError:
                continue
            if lexes(source):
                yield source


def unseen() -> list[str]:
    return [source for corpus in UNSEEN for source in sources(corpus)]


def lines_matching(pattern: str) -> list[str]:
    """The distinct one-line statements of the unseen corpora that hold a match."""
    wanted = re.compile(pattern)
    lines = dict.fromkeys(line.strip() for source in unseen() for line in source.split("\n"))
    return [line + "\n" for line in lines if wanted.search(line) and lexes(line)]


def as_files(lines: list[str]) -> list[str]:
    """Shuffled files of 200 lines, so that no branch predictor learns them."""
    rng = random.Random(0)
    count = SHAPE_BYTES * len(lines) // (200 * sum(map(len, lines)))
    return ["".join(rng.choices(lines, k=200)) for _ in range(count)]


def non_ascii(source: str) -> str:
    """The source with Cyrillic letters in its strings, comments and longer names."""
    cyrillic = str.maketrans("acdeghijklmopqswyz", "ацдегхийклмопясвыз")
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        (row, start), (last_row, end) = token.start, token.end
        is_text = token.type in (tokenize.STRING, tokenize.COMMENT) and "\\" not in token.string
        if row == last_row and (is_text or (token.type == tokenize.NAME and end - start > 8)):
            line = lines[row - 1]
            lines[row - 1] = line[:start] + line[start:end].translate(cyrillic) + line[end:]
    return "\n".join(lines)


def with_tabs(source: str) -> str:
    return re.sub(r"(?m)^(    )+", lambda match: "\t" * (len(match[0]) // 4), source)


def one_large_file() -> list[str]:
    text = "\n".join(unseen())
    return [text * round(50e6 / len(text))]


SHAPES: dict[str, Callable[[], list[str]]] = {
    "40-byte snippets": lambda: lines_matching(r"^[^#].{33,43}$"),
    "2 KB files": lambda: [source for source in unseen() if 1000 < len(source) < 3000],
    "one 50 MB file": one_large_file,
    "f-strings": lambda: as_files(lines_matching(r"""\bf["'].*\{""")),
    "numbers": lambda: as_files(lines_matching(r"(\d\.\d+.*){4}")),
    "comments": lambda: as_files(lines_matching(r"^#")),
    "non-ASCII": lambda: list(filter(lexes, map(non_ascii, sources("twisted")))),
    "CRLF": lambda: [source.replace("\n", "\r\n") for source in sources("twisted")],
    "tabs": lambda: list(filter(lexes, map(with_tabs, sources("twisted")))),
}


def damaged(line: str) -> list[str]:
    """Each file of Twisted with a faulty line before its first top-level definition."""
    changed = (re.subn(r"(?m)^(?=def |class )", line, it, count=1) for it in sources("twisted"))
    return [source for source, count in changed if count]


BROKEN: dict[str, Callable[[], list[str]]] = {
    "a bad number": lambda: damaged("mode = 0777\n"),
    "an unclosed bracket": lambda: damaged("print(1,\n"),
    "a print statement": lambda: damaged("print 'old'\n"),
}


def pack(name: str) -> Path:
    """A file of the sources of a corpus or a shape, with NULs between them."""
    path = CACHE / f"{name.replace(' ', '-')}.pack"
    if not path.exists():
        derived = SHAPES | BROKEN
        texts = derived[name]() if name in derived else files(name)
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes("\0".join(texts).encode())
    return path


def sources(name: str) -> list[str]:
    return pack(name).read_bytes().decode().split("\0")
