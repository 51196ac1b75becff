"""The installed Python package beside the standard module, on one core."""

import io
import keyword
import subprocess
import sys
import token
import tokenize
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

import corpora
import pylex
import pylex.arrow
import pylex.tokenize
from timing import best_times, print_table

INPUTS = ["django", "twisted", "sqlalchemy", "2 KB files", "40-byte snippets", "non-ASCII"]
STATUS = dict.fromkeys(keyword.kwlist, "hard") | dict.fromkeys(keyword.softkwlist, "soft")
STREAM = """
import sys, pyarrow as pa, pylex.arrow
folder, pack, gigabytes = sys.argv[1], sys.argv[2], int(sys.argv[3])
if folder:
    size = sum(len(tokens.utf8) for tokens in pylex.lex_paths(folder, no_ignore=True))
    scan = pylex.arrow.scan([folder] * round(gigabytes * 1e9 / size), no_ignore=True)
    for batch in pa.RecordBatchReader.from_stream(scan): pass
else:
    column = pa.array(open(pack, "rb").read().split(b"\\0"))
    for _ in range(round(gigabytes * 1e9 / column.nbytes)):
        pa.chunked_array(pylex.arrow.tokens(column))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def iterate(generate: Callable[[Any], Iterable[object]], sources: list[Any]) -> Callable[[], None]:
    def run() -> None:
        for source in sources:
            stream = io.StringIO(source) if isinstance(source, str) else io.BytesIO(source)
            for _ in generate(stream.readline):
                pass

    return run


def collect(generate: Callable[[Any], Iterable[object]], sources: list[str]) -> Callable[[], None]:
    def run() -> None:
        for source in sources:
            list(generate(io.StringIO(source).readline))

    return run


def columns_in_python(column: Any) -> Any:
    """What `pylex.arrow.tokens` builds, the way a careful author would without it."""
    fields: list[list[Any]] = [[] for _ in pylex.arrow.TOKEN_COLUMNS]
    types, texts, start_rows, start_columns, end_rows, end_columns, keywords = fields
    offsets = [0]
    for source in column.to_pylist():
        for kind, text, start, end, _ in tokenize.generate_tokens(io.StringIO(source).readline):
            types.append(token.tok_name[kind])
            texts.append(text)
            start_rows.append(start[0])
            start_columns.append(start[1])
            end_rows.append(end[0])
            end_columns.append(end[1])
            keywords.append(STATUS.get(text) if kind == token.NAME else None)
        offsets.append(len(types))
    label = pa.dictionary(pa.int8(), pa.string())
    kinds = [label, pa.string(), *[pa.int32()] * 4, label]
    arrays = [pa.array(values, kind) for values, kind in zip(fields, kinds, strict=True)]
    return pa.ListArray.from_arrays(
        offsets, pa.StructArray.from_arrays(arrays, pylex.arrow.TOKEN_COLUMNS)
    )


def ratios(name: str) -> dict[str, float]:
    texts = corpora.sources(name)
    encoded, column = [text.encode() for text in texts], pa.array(texts)
    times = best_times(
        {
            "text": iterate(tokenize.generate_tokens, texts),
            "bytes": iterate(tokenize.tokenize, encoded),
            "list": collect(tokenize.generate_tokens, texts),
            "columns": lambda: columns_in_python(column),
            "drop-in `generate_tokens`": iterate(pylex.tokenize.generate_tokens, texts),
            "drop-in `tokenize`": iterate(pylex.tokenize.tokenize, encoded),
            "drop-in, `list(tokens)`": collect(pylex.tokenize.generate_tokens, texts),
            "`pylex.lex`": lambda: deque(map(pylex.lex, texts), 0),
            "`arrow.tokens`": lambda: pylex.arrow.tokens(column, threads=1),
            "`arrow.line_counts`": lambda: pylex.arrow.line_counts(column, threads=1),
            "`arrow.strip`": lambda: pylex.arrow.strip(column, threads=1),
        },
        rounds=5,
    )
    peers = {"drop-in `tokenize`": "bytes", "`arrow.tokens`": "columns"}
    peers["drop-in, `list(tokens)`"] = "list"
    return {case: times[peers.get(case, "text")] / it for case, it in times.items() if "`" in case}


def peak(folder: str, gigabytes: int) -> str:
    command = [sys.executable, "-c", STREAM, folder, str(corpora.pack("twisted")), str(gigabytes)]
    return f"{int(subprocess.check_output(command)) / 1000:.0f}"


def run() -> None:
    results = [ratios(name) for name in INPUTS]
    rows = [[case, *(f"{result[case]:.1f}" for result in results)] for case in results[0]]
    print_table("Python: speed over the standard module", ["", *INPUTS], rows)
    streams = {"`arrow.scan`": str(corpora.folder("twisted")), "`arrow.tokens`, 13 MB a batch": ""}
    rows = [[name, peak(folder, 1), peak(folder, 10)] for name, folder in streams.items()]
    print_table("Peak memory of the process, in MB", ["", "1 GB streamed", "10 GB streamed"], rows)
