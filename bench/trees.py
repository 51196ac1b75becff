"""Trees, verdicts and outlines in Python, beside the standard library, on one core."""

import ast
import sys
import warnings
from collections import deque
from typing import Any

import pyarrow as pa

import corpora
import pylex
import pylex.arrow
import pylex.ast
from timing import ROOT, best_times, print_table

sys.path.append(str(ROOT / "python" / "tests"))
from outlines import outline  # type: ignore[import-not-found]

INPUTS = ["twisted", "scipy", "sqlalchemy", "ansible-core", "2 KB files", "40-byte snippets"]
IMPORTS = (ast.Import, ast.ImportFrom)


def walk_for_imports(source: str) -> list[ast.AST]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, IMPORTS)]


def compiles(source: str) -> bool:
    try:
        return bool(compile(source, "<source>", "exec", dont_inherit=True))
    except SyntaxError:
        return False


def outlines_in_python(column: Any) -> Any:
    """It visits statements alone, as a careful author would."""
    outlines = [outline(source) for source in column.to_pylist()]
    tables = ([row for it in outlines for row in it[index]] for index in (0, 1))
    return [[pa.array(values) for values in zip(*rows, strict=True)] for rows in tables]


def ratios(name: str) -> dict[str, float]:
    texts = corpora.sources(name)
    column = pa.array(texts)
    pairs = {
        "`pylex.ast.parse` over `ast.parse`": (
            lambda: deque(map(pylex.ast.parse, texts), 0),
            lambda: deque(map(ast.parse, texts), 0),
        ),
        "`find` of imports over `ast.walk`": (
            lambda: deque((pylex.parse(it).find(*IMPORTS) for it in texts), 0),
            lambda: deque(map(walk_for_imports, texts), 0),
        ),
        "`arrow.check` over `compile()`": (
            lambda: pylex.arrow.check(column, threads=1),
            lambda: deque(map(compiles, column.to_pylist()), 0),
        ),
        "`arrow.outline` over Python": (
            lambda: pylex.arrow.outline(column, threads=1),
            lambda: outlines_in_python(column),
        ),
    }
    times = {
        case: best_times({"ours": it[0], "peer": it[1]}, rounds=9) for case, it in pairs.items()
    }
    return {case: it["peer"] / it["ours"] for case, it in times.items()}


def run() -> None:
    warnings.simplefilter("ignore")
    results = [ratios(name) for name in INPUTS]
    rows = [[case, *(f"{result[case]:.1f}" for result in results)] for case in results[0]]
    print_table("Python: trees", ["", *INPUTS], rows)
