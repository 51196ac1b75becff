"""Hold `pylex check` and `pylex ast` to the CPython that runs this script.

    PYTHON syntax.py BINARY [--stage compile] [--generate KIND --count N] [SOURCE]...

A SOURCE is a folder of .py files or a .jsonl file of cases. A KIND is `soup`, `grammar`, `nests`,
`scopes`, `slips` in the sources' statements, or what is `quoted` in sources that are tests.
No verdict may differ, nor any tree at the stage `parse`. It also reports how often each part of an
error is CPython's, and at the stage `compile` how often the warnings are.
"""

import argparse
import ast
import importlib.util
import itertools
import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from syntax_inputs import Case, generate, read

TARGET = "{}.{}".format(*sys.version_info)
EXACT = ("verdict", "tree")

# What was compared, whether it is equal, and a description.
Outcome = tuple[str, bool, str]


def parse(case: Case, type_comments: bool) -> ast.AST | SyntaxError | None:
    """None is for a source on which CPython is no guide."""
    try:
        importlib.util.decode_source(case.source)
    except (SyntaxError, LookupError, ValueError):
        return None  # lexing.py checks decoding
    try:
        return ast.parse(case.source, mode=case.mode, type_comments=type_comments)
    except SyntaxError as error:
        return error
    except ValueError as error:  # for a name that is a constant in NFKC
        return SyntaxError(str(error)) if "identifier field" in str(error) else None
    except (RecursionError, MemoryError, SystemError):
        return None


def has_listed_difference(case: Case, tree: ast.AST) -> bool:
    """3.12 records the wrong text for some fields like `{x=}` that have a spec or lie in one."""
    specs = (it for it in ast.walk(tree) if isinstance(it, ast.FormattedValue) and it.format_spec)
    is_odd = re.search(rb"!=|\\N|(?s::.*[{=])", case.source) and re.search(
        rb"=(\s|#.*|\\)*[!:}]", case.source
    )
    return TARGET == "3.12" and bool(is_odd) and any(specs)


def same_dump(binary: str, case: Case, type_comments: bool) -> bool | None:
    """Whether `pylex ast` prints CPython's tree, or rejects the source as it does."""
    tree = parse(case, type_comments)
    try:
        want = (
            ast.dump(tree, include_attributes=True, indent=3) if isinstance(tree, ast.AST) else ""
        )
    except (RecursionError, ValueError):
        return None
    options = ["-m", case.mode, "--python", TARGET, *["--no-type-comments"] * (not type_comments)]
    command = [binary, "ast", "-a", *options]
    done = subprocess.run(command, input=case.source, capture_output=True, check=False)
    expected = (0, f"{want}\n".encode()) if want else (1, b"")
    if tree is not None and (done.returncode, done.stdout) == expected:
        return True
    is_excused = tree is None or (isinstance(tree, ast.AST) and has_listed_difference(case, tree))
    return None if is_excused else False


def compare_trees(binary: str, cases: list[Case], can_join: bool) -> Iterator[Outcome]:
    """Many short modules make one, which spares a process for each."""
    joined = Case("", b"\n".join(case.source for case in cases))
    if can_join and isinstance(parse(joined, False), ast.AST) and same_dump(binary, joined, False):
        yield from (("tree", True, "") for _ in cases)
        cases = [case for case in cases if b"type:" in case.source]
    for case in cases:
        for type_comments in [False, True] if b"type:" in case.source else [False]:
            is_same = same_dump(binary, case, type_comments)
            description = f"{case.name:.600} {type_comments=}"
            yield "skipped" if is_same is None else "tree", is_same is not False, description


def findings(binary: str, stage: str, cases: list[Case]) -> dict[int, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        for index, case in enumerate(cases):
            Path(folder, f"{index}.py").write_bytes(case.source)
        options = ["--stage", stage, "--format", "jsonl", "--python", TARGET, "-j1"]
        done = subprocess.run([binary, "check", *options, folder], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"status {done.returncode}: {done.stderr.decode()}")
    return {int(Path(it["path"]).stem): it for it in map(json.loads, done.stdout.splitlines())}


def compiled(case: Case) -> list[tuple[int, str]] | SyntaxError | None:
    """The warnings of a source that has parsed, or its error."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            compile(case.source, "<case>", "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError, SystemError):
            return None
    return sorted({(it.lineno, str(it.message)) for it in caught})


def facts(error: SyntaxError, case: Case) -> dict[str, Any]:
    """What is compared of an error. Some of CPython's offsets count bytes, and some are missing."""
    known = {"class": type(error).__name__, "message": error.msg}
    places = {"line": error.lineno}
    if case.source.isascii():
        places |= {"offset": error.offset}
        if (
            (error.end_lineno, error.end_offset) > (error.lineno, error.offset)
            if error.end_offset
            else False
        ):
            places |= {"end_line": error.end_lineno, "end_offset": error.end_offset}
    return known | {key: value for key, value in places.items() if (value or 0) > 0}


def compare(binary: str, stage: str, cases: list[Case], can_join: bool) -> Iterator[Outcome]:
    found, valid = findings(binary, stage, cases), []
    for index, case in enumerate(cases):
        want: object = parse(case, False)
        if isinstance(want, ast.AST) and stage == "compile" and case.mode == "exec":
            want = compiled(case)
        record = found.get(index, {"errors": [], "warnings": []})
        got = record["errors"][0] if record["errors"] else {}
        wanted = facts(want, case) if isinstance(want, SyntaxError) else {}
        description = f"{case.name:.600}: want {[*wanted.values()]}, got {[*got.values()]}"
        if want is None:
            yield "skipped", True, description
        elif case.mode != "exec":
            yield from compare_trees(binary, [case], False)
        else:
            yield "verdict", bool(wanted) == bool(got), description
            yield from ((key, got.get(key) == it, description) for key, it in wanted.items())
            if isinstance(want, list):
                warned = sorted({(it["line"], it["message"]) for it in record["warnings"]})
                yield "warnings", warned == want, f"{case.name:.600}: want {want}, got {warned}"
            elif isinstance(want, ast.AST) and not got:
                valid.append(case)
    for group in itertools.batched(valid, 50):  # noqa: B911
        yield from compare_trees(binary, list(group), can_join)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--stage", choices=["parse", "compile"], default="parse")
    kinds = ["slips", "soup", "nests", "scopes", "grammar", "quoted"]
    parser.add_argument("--generate", choices=kinds)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", nargs="*", default=EXACT, help="the differences to print")
    parser.add_argument("sources", nargs="*", type=Path)
    args = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    cases = read(args.sources)
    if args.generate:
        cases = generate(args.generate, args.count, args.seed, list(cases))
    total: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for batch in itertools.batched(cases, 1000):  # noqa: B911
        for what, is_equal, description in compare(
            args.binary, args.stage, list(batch), bool(args.generate)
        ):
            total[what] += 1
            wrong[what] += not is_equal
            if not is_equal and what in args.show and wrong[what] <= 200:
                print(what, description)
    skipped = total.pop("skipped", 0)
    shares = ", ".join(f"{what} {count - wrong[what]}/{count}" for what, count in total.items())
    print(f"{TARGET} equal: {shares}; {skipped} skipped")
    return int(not total or any(wrong[what] for what in EXACT))


if __name__ == "__main__":
    sys.exit(main())
