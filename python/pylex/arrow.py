"""Tokens as Arrow columns, for code data sets.

Inputs and results follow the Arrow PyCapsule interface, so PyArrow, Polars and DuckDB exchange
them without a copy, and none of those is required.

Each column function takes a string or binary column and gives a column of structs, row for row.
A null stays null. A faulty source never fails the call: its row has the `errors`.
"""

from collections.abc import Iterable
from typing import Any, Protocol

from pylex import _native
from pylex._native import CheckOptions as _CheckOptions
from pylex._native import Options as _Options
from pylex._native import ParseOptions as _ParseOptions
from pylex._native import Scan
from pylex._options import DEFAULT_TARGET, Mode, Paths, Stage, Target
from pylex._options import files as _files
from pylex._options import strings as _strings

__all__ = [
    "COUNT_COLUMNS",
    "SCAN_COLUMNS",
    "TOKEN_COLUMNS",
    "Scan",
    "check",
    "line_counts",
    "outline",
    "scan",
    "strip",
    "tokens",
]

TOKEN_COLUMNS = ("type", "text", "start_row", "start_column", "end_row", "end_column", "keyword")
"""The default fields of a token. There are also `exact_type`, `start_byte` and `end_byte`."""

SCAN_COLUMNS = ("path", *TOKEN_COLUMNS, "error", "cell")
"""The default columns of a scan."""

COUNT_COLUMNS = ("code", "comment", "docstring", "blank")
"""The default counts, of lines. There are also `comment_bytes` and `docstring_bytes`."""


class ArrowArray(Protocol):
    """An array, such as `pyarrow.Array`."""

    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    """A column in chunks, such as `pyarrow.ChunkedArray` or `polars.Series`."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def scan(
    paths: Paths,
    *,
    columns: Iterable[str] = SCAN_COLUMNS,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    type_comments: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    hidden: bool = False,
    no_ignore: bool = False,
) -> Scan:
    """A stream of record batches over files and folders, with one row for each token.

    A file that is faulty or cannot be read gets a row of type ERROR, with the cause in `error`.
    Without that column, such a file fails the stream instead.
    """
    files = _files(paths, include, exclude, hidden, no_ignore)
    options = _Options(mode, target, recover, type_comments=type_comments)
    return Scan(files, _strings(columns), options, threads)


def tokens(
    sources: ArrowArray | ArrowStream,
    *,
    columns: Iterable[str] = TOKEN_COLUMNS,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    type_comments: bool = False,
    threads: int | None = None,
) -> ArrowStream:
    """Structs of `tokens`, a list with the given fields, and `errors`."""
    options = _Options(mode, target, recover, type_comments=type_comments)
    return _native.column_tokens(sources, _strings(columns), options, threads)


def check(
    sources: ArrowArray | ArrowStream,
    *,
    stage: Stage | None = None,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    threads: int | None = None,
) -> ArrowStream:
    """Structs of `valid` and `errors`, as `pylex.check` finds them.

    `valid` is null for a source that pylex could not read.
    """
    options = _CheckOptions(_Options(mode, target, recover), stage)
    return _native.column_check(sources, options, threads)


def outline(
    sources: ArrowArray | ArrowStream,
    *,
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    threads: int | None = None,
) -> ArrowStream:
    """Structs of `imports` and `definitions`, which are lists of structs, and `errors`.

    The lists of a faulty source are null, unless `recover` is set.
    """
    return _native.column_outline(sources, _ParseOptions("exec", target, recover, False), threads)


def line_counts(
    sources: ArrowArray | ArrowStream,
    *,
    columns: Iterable[str] = COUNT_COLUMNS,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    threads: int | None = None,
) -> ArrowStream:
    """Structs of the given counts, and `errors`.

    The counts of a faulty source are null, unless `recover` is set.
    """
    options = _Options(mode, target, recover)
    return _native.column_line_counts(sources, _strings(columns), options, threads)


def strip(
    sources: ArrowArray | ArrowStream,
    *,
    docstrings: bool = False,
    compact: bool = False,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    threads: int | None = None,
) -> ArrowStream:
    """Structs of `source`, without its comments, and `errors`.

    A faulty source is null, unless `recover` is set.
    """
    options = _Options(mode, target, recover)
    return _native.column_strip(sources, docstrings, compact, options, threads)
