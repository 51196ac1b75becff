"""Run the Spark examples on two executors, check their output, and time one against `tokenize`.

Needs Java 17 or later. PySpark is installed into target/spark.

Usage: PYTHON scripts/ecosystem/spark_check.py [--wheel PATH] [--corpus NAME]
"""

import argparse
import ast
import io
import keyword
import os
import runpy
import subprocess
import sys
import tempfile
import time
import tokenize
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from tool_suites import ROOT, environment

# Arrow and Spark are imported late: they exist only in the venv that `main` sets up.
Function = Callable[[Iterable[Any]], Iterator[Any]]

EXAMPLE = ROOT / "examples" / "spark_job.py"
NEEDS = ["pyspark==4.3.0", "pandas<3", "pyarrow"]  # mapInArrow asks for pandas, and warns of 3
FILES = 8
BROKEN = ["x = (\n", "s = 'open\n", "if x:\n    a\n  b\n", "n = 1_\n", "a\0b\n", "f'{é\n"]
BROKEN += ["def f(): 'Doc.'\nreturn\n"]
SETTINGS = {
    "spark.master": "local-cluster[2,1,2048]",
    "spark.executor.memory": "2g",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    # Or the first executor to start could take every task.
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.cores.max": "2",
}
KEYWORDS = dict.fromkeys(keyword.kwlist, "hard") | dict.fromkeys(keyword.softkwlist, "soft")
LAYOUT = {tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}


def standard_row(source: str) -> tuple[Any, ...]:
    """The example's columns from the standard module. Its rule for docstrings is simpler."""
    tokens = []
    kinds: dict[int, str] = {}
    first, expects_docstring = "", True
    try:
        for kind, text, start, end, _ in tokenize.generate_tokens(io.StringIO(source).readline):
            status = KEYWORDS.get(text) if kind == tokenize.NAME else None
            tokens.append((tokenize.tok_name[kind], text, *start, *end, status))
            if kind == tokenize.COMMENT:
                kinds.setdefault(start[0], "comment")
            elif kind == tokenize.NEWLINE:
                first, expects_docstring = "", first in ("async", "class", "def")
            elif kind not in LAYOUT:
                first, expects_docstring = (
                    first or text,
                    expects_docstring and kind == tokenize.STRING,
                )
                for row in range(start[0], end[0] + 1):
                    kinds[row] = "docstring" if expects_docstring else "code"
    except (SyntaxError, tokenize.TokenError) as error:
        return None, None, None, None, tokens, [(type(error).__name__, str(error), 0, 0)]
    counts, blank = Counter(kinds.values()), start[0] - 1 - len(kinds)
    return counts["code"], counts["comment"], counts["docstring"], blank, tokens, []


def standard_function(added: Any) -> Function:
    import pyarrow as pa

    def add_columns(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            # Row by row, since millions of live tuples would keep the garbage collector busy.
            rows = [
                pa.array([source if source is None else standard_row(source)], pa.struct(added))
                for source in batch["content"].to_pylist()
            ]
            columns = batch.columns + pa.concat_arrays(rows).flatten()
            yield pa.record_batch(columns, names=batch.schema.names + added.names)

    return add_columns


def write_input(corpus: str, folder: Path) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sources = runpy.run_path(str(ROOT / "bench" / "corpora.py"))["sources"](corpus)
    # Odd rows go into every file, so that both executors meet them.
    sources += [odd for odd in [*BROKEN, None, ""] for _ in range(FILES)]
    table = pa.table({"id": range(len(sources)), "content": sources})
    folder.mkdir()
    for part in range(FILES):
        pq.write_table(table[part::FILES], folder / f"{part}.parquet")
    return table


def differences(table: Any, output: Path) -> list[str]:
    """The columns of a job's output that are not what this process gets from `pylex.arrow`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    import pylex.arrow

    expected = {name: table[name] for name in table.schema.names}
    for function in (pylex.arrow.line_counts, pylex.arrow.tokens):
        result = pa.chunked_array(function(table["content"]))
        expected |= zip(result.type.names, result.flatten(), strict=True)
    actual = pq.read_table(output).sort_by("id")
    return [it for it in expected if not actual[it].equals(expected[it].cast(actual[it].type))]


def has_all_documented_functions(table: Any, output: Path) -> bool:
    """Whether a job's output has the functions that `compile()` and `ast` find."""
    import pyarrow.parquet as pq

    expected: Counter[tuple[str, str]] = Counter()
    for source in filter(None, table["content"].to_pylist()):
        try:
            compile(source, "source", "exec")
        except SyntaxError:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                expected.update([(node.name, text)] if (text := ast.get_docstring(node)) else [])
    rows = pq.read_table(output).to_pylist()
    print(f"{len(rows)} documented functions")
    return expected == Counter((row["name"].rpartition(".")[2], row["docstring"]) for row in rows)


def timed_job(sources: Any, function: Function, schema: Any, output: Path) -> dict[str, Any]:
    """The seconds of the whole job and of the function alone, and each executor's rows."""
    from pyspark.accumulators import AddingAccumulatorParam

    context = sources.sparkSession.sparkContext
    seconds = context.accumulator(0.0)
    rows = context.accumulator(Counter(), AddingAccumulatorParam(Counter()))

    def timed(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            start = time.process_time()  # the JVMs may be competing for this core
            results = list(function([batch]))
            seconds.add(time.process_time() - start)
            # An executor runs in a folder that is named for its id.
            rows.add(Counter({Path.cwd().name: len(batch)}))
            yield from results

    start = time.perf_counter()
    sources.mapInArrow(timed, schema).write.mode("overwrite").parquet(str(output))
    return {"job": time.perf_counter() - start, "function": seconds.value, "rows": rows.value}


def check(corpus: str, folder: Path) -> int:
    import pyarrow.compute as pc
    from pyspark.sql import SparkSession

    table = write_input(corpus, folder / "input")
    megabytes = pc.sum(pc.binary_length(table["content"])).as_py() / 1e6
    odd = f"{len(BROKEN) * FILES} broken and {table['content'].null_count} null"
    print(f"{corpus}: {megabytes:.1f} MB in {len(table)} rows, with {odd}", flush=True)

    with SparkSession.builder.config(map=SETTINGS).getOrCreate():
        # The examples run as they are, in this session. That also warms Spark up for the timings.
        sys.argv[1:] = [str(folder / "input"), str(folder / "functions")]
        runpy.run_path(str(EXAMPLE.with_name("spark_functions.py")), run_name="__main__")
        sys.argv[1:] = [str(folder / "input"), str(folder / "example")]
        example = runpy.run_path(str(EXAMPLE), run_name="__main__")
        functions = {"tokenize": standard_function(example["ADDED"])}
        functions["pylex"] = example["add_columns"]
        jobs = {
            name: timed_job(example["sources"], function, example["schema"], folder / name)
            for name, function in functions.items()
        }

    print("Seconds, without session start and after one job to warm up:")
    print(f"{'':10}{'whole job':>10}{'CPU in function':>17}{'MB/s per core':>15}  rows by executor")
    for name, job in jobs.items():
        times = f"{job['job']:10.2f}{job['function']:17.2f}{megabytes / job['function']:15.1f}"
        print(f"{name:10}{times}  {dict(sorted(job['rows'].items()))}")
    whole, inside = (jobs["tokenize"][key] / jobs["pylex"][key] for key in ("job", "function"))
    print(f"{'speed-up':10}{whole:9.1f}x{inside:16.1f}x")

    faults = [
        f"{name} job: the column {column} differs from the single-process result"
        for name in ("example", "pylex")
        for column in differences(table, folder / name)
    ]
    faults += [f"{name} job: not on two executors" for name in jobs if len(jobs[name]["rows"]) != 2]
    if not has_all_documented_functions(table, folder / "functions"):
        faults.append("the documented functions are not those that `ast` finds")
    print("\n".join(faults) or "The output equals the single-process result.")
    return 1 if faults else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="install this instead of the checkout")
    parser.add_argument("--corpus", default="twisted", help="one of bench/corpora.py")
    parser.add_argument("--check", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.check:
        return check(args.corpus, args.check)
    python = environment(ROOT / "target" / "spark", NEEDS, args.wheel)
    variables = os.environ | {
        "PYSPARK_PYTHON": str(python),
        "SPARK_HOME": str(next(python.parent.parent.glob("lib/*/site-packages/pyspark"))),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",  # a local cluster cannot work it out from a pip install
    }
    with tempfile.TemporaryDirectory() as folder:
        command = [str(python), __file__, "--corpus", args.corpus, "--check", folder]
        return subprocess.run(command, env=variables).returncode


if __name__ == "__main__":
    sys.exit(main())
