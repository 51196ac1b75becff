"""Hold `pylex check` on notebooks to IPython's transformer and the CPython that runs this script.

    PYTHON notebooks.py BINARY [SOURCE]...

A SOURCE is a folder of notebooks, or a .jsonl file of cells, each with the `valid` that IPython
gives it. Needs IPython and nbformat.
"""

import argparse
import ast
import json
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TARGET = "{}.{}".format(*sys.version_info)
PYTHON_MAGICS = {"capture", "debug", "prun", "pypy", "python", "python3", "time", "timeit"}


def verdict(shell: Any, cell: str) -> bool | None:
    """Whether IPython gets as far as running a cell. None is for another language."""
    try:
        body = ast.parse(shell.transform_cell(cell)).body
        for statement in body:
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            compile(ast.Module([statement], []), "cell", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    match body:
        case [ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), arguments))] if "%%" in cell:
            name, _, rest = map(ast.literal_eval, arguments)
            return verdict(shell, rest) if name in PYTHON_MAGICS else None
    return True


def code_cells(path: Path) -> dict[int, str] | None:
    """By their numbers. None if nbformat cannot read the notebook."""
    import nbformat

    reader: Any = nbformat.reader
    try:
        notebook = reader.reads(path.read_text(encoding="utf-8"))
    except nbformat.ValidationError:
        return None
    cells = (cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"])
    code = ((number, cell) for number, cell in enumerate(cells, 1) if cell["cell_type"] == "code")
    return {number: cell.get("source", cell.get("input")) for number, cell in code}


def notebooks(shell: Any, sources: list[Path], scratch: Path) -> Iterator[Path]:
    for source in sources:
        if source.is_dir():
            yield from sorted(source.rglob("*.ipynb"))
            continue
        cases = [json.loads(line) for line in source.read_bytes().splitlines()]
        if stale := [case for case in cases if verdict(shell, case["source"]) != case["valid"]]:
            sys.exit(f"IPython gives these another verdict: {stale}")
        cells = [{"cell_type": "code", "source": case["source"], "metadata": {}} for case in cases]
        (scratch / "cases.ipynb").write_text(
            json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
        )
        yield scratch / "cases.ipynb"


def main() -> int:
    from IPython.core.interactiveshell import InteractiveShell

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("sources", nargs="+", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    shell: Any = InteractiveShell.instance()
    sums: Counter[str] = Counter()

    def records(*arguments: str | Path) -> list[Any]:
        command = [args.binary, *arguments, "--format", "jsonl", "--python", TARGET]
        done = subprocess.run(command, capture_output=True, check=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    with tempfile.TemporaryDirectory() as scratch:
        for path in notebooks(shell, args.sources, Path(scratch)):
            cells = code_cells(path)
            if cells is None or not records("stats", "--per-file", path):
                print(f"{path}: skipped as malformed, or of another kernel")
                sums["notebooks skipped"] += 1
                continue
            sums["notebooks"] += 1
            got = {record["cell"]: True for record in records("outline", path)}
            got |= {record["cell"]: not record["errors"] for record in records("check", path)}
            for number, cell in cells.items():
                want = verdict(shell, cell)
                sums[{True: "valid", False: "invalid", None: "not Python"}[want]] += 1
                if got.get(number) != want:
                    print(
                        f"{path}, cell {number}: want {want}, got {got.get(number)}: {cell!r:.300}"
                    )
                    sums["differ"] += 1
    print(", ".join(f"{count} {name}" for name, count in sums.items()))
    return int(sums["differ"] > 0 or not sums["valid"])


if __name__ == "__main__":
    sys.exit(main())
