"""Check that a PEG parser builds the same AST from pylex's tokens as from CPython's.

pegen generates the parser from its Python grammar, which needs Python 3.12. The inputs are the
files of the standard library. Those that it cannot parse from CPython's tokens are skipped.

Usage: python3.12 scripts/ecosystem/peg_parser.py [--wheel PATH]
"""

import argparse
import ast
import gc
import importlib
import os
import subprocess
import sys
import sysconfig
import tokenize
import warnings
from collections import Counter
from pathlib import Path
from types import ModuleType

from tool_suites import CACHE, environment, sdist

MODULE = "generated_python_parser"


def dump(parser: ModuleType, lexer: ModuleType, path: Path) -> str:
    with tokenize.open(path) as file:
        source = file.read()
    tree = parser.parse_string(source, "exec", token_stream_factory=lexer.generate_tokens)
    return ast.dump(tree, include_attributes=True)


def outcome(parser: ModuleType, path: Path) -> str:
    import pylex.tokenize

    try:
        expected = dump(parser, tokenize, path)
    except Exception as error:  # the grammar has bugs of its own, as with f"{x!r}"
        print(f"skipped {path}: {type(error).__name__}", flush=True)
        return "skipped"
    try:
        if dump(parser, pylex.tokenize, path) == expected:
            return "passed"
        print(f"FAILED {path}: the trees differ", flush=True)
    except Exception as error:
        print(f"FAILED {path}: {error!r}", flush=True)
    return "failed"


def check() -> int:
    parser = importlib.import_module(MODULE)
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    gc.set_threshold(1_000_000)  # the parser's memo table would be walked again and again
    root = Path(sysconfig.get_path("stdlib"))
    paths = [it for it in root.rglob("*.py") if "site-packages" not in it.relative_to(root).parts]
    totals = Counter(outcome(parser, path) for path in sorted(paths))
    print(", ".join(f"{totals[name]} {name}" for name in ("passed", "failed", "skipped")))
    return 1 if totals["failed"] or not totals["passed"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="install this instead of the checkout")
    parser.add_argument("--check", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.check:
        return check()
    if sys.version_info[:2] != (3, 12):
        parser.error("pegen's grammar needs Python 3.12")
    pegen, folder = sdist("pegen", "0.3.0"), CACHE / "peg"
    python = environment(folder, [], args.wheel)
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(pegen / "src"), str(folder)])}
    grammar, output = pegen / "data" / "python.gram", folder / f"{MODULE}.py"
    subprocess.run([python, "-m", "pegen", "-q", grammar, "-o", output], env=variables, check=True)
    return subprocess.run([python, __file__, "--check"], env=variables).returncode


if __name__ == "__main__":
    sys.exit(main())
