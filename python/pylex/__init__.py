"""A fast Python lexer that gives exactly CPython's tokens and errors.

This module is the bulk API, which releases the GIL and makes no object for a token until one is
asked for. `pylex.tokenize` replaces the standard module, and `pylex.arrow` gives Arrow columns.

>>> import pylex
>>> tokens = pylex.lex("total = 1  # one\\n")
>>> len(tokens), tokens[3]
(6, Token(COMMENT, '# one', (1, 11), (1, 16)))
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from pylex import _native
from pylex._native import Options as _Options
from pylex._native import Token, Tokens
from pylex._options import Mode, Paths, Target
from pylex._options import files as _files

__all__ = [
    "LineCounts",
    "Token",
    "Tokens",
    "check",
    "check_paths",
    "lex",
    "lex_paths",
    "line_counts",
    "strip",
]
__version__ = _native.VERSION

_Source = TypeVar("_Source", str, bytes)


class LineCounts(NamedTuple):
    """The lines of a source by what they hold. Each line counts once."""

    code: int
    comment: int
    docstring: int
    blank: int


def lex(
    source: str | bytes,
    *,
    mode: Mode = "full",
    target: Target = "3.14",
    recover: bool = False,
    type_comments: bool = False,
) -> Tokens:
    """Lex text, or the bytes of a file as its BOM or cookie says.

    Raises SyntaxError for the first lexical error. With `recover`, faulty text becomes ERRORTOKEN
    instead, and `Tokens.errors` has every error. `type_comments` is for the mode "parser".
    """
    return _native.lex(source, _Options(mode, target, recover, type_comments), True)


def lex_paths(
    paths: Paths,
    *,
    mode: Mode = "full",
    target: Target = "3.14",
    recover: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    no_ignore: bool = False,
) -> Iterator[Tokens]:
    """Lex files, and the Python files of folders, in parallel. Yields each file's tokens in order.

    A file that is faulty or cannot be read raises nothing: look at its `errors`.
    """
    files = _files(paths, include, exclude, no_ignore)
    return _native.PathIterator(files, _Options(mode, target, recover), threads)


def check(
    source: str | bytes, *, mode: Mode = "full", target: Target = "3.14", recover: bool = False
) -> list[SyntaxError]:
    """The first lexical error of a source, or all with `recover`. Grammar is not checked."""
    errors = _native.lex(source, _Options(mode, target, recover), False).errors
    return [error for error in errors if isinstance(error, SyntaxError)]


def check_paths(
    paths: Paths,
    *,
    mode: Mode = "full",
    target: Target = "3.14",
    recover: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    no_ignore: bool = False,
) -> list[SyntaxError | OSError]:
    """The errors of all that `lex_paths` would lex. Each has its `filename`."""
    lexed = lex_paths(
        paths,
        mode=mode,
        target=target,
        recover=recover,
        threads=threads,
        include=include,
        exclude=exclude,
        no_ignore=no_ignore,
    )
    return [error for tokens in lexed for error in tokens.errors]


def line_counts(
    source: str | bytes | Tokens,
    *,
    mode: Mode = "full",
    target: Target = "3.14",
    recover: bool = False,
) -> LineCounts:
    """Count the lines of a source, or of one that has been lexed. Raises as `lex` does."""
    if not isinstance(source, Tokens):
        source = lex(source, mode=mode, target=target, recover=recover)
    return LineCounts(*source._line_counts())


def strip(
    source: _Source,
    *,
    docstrings: bool = False,
    mode: Mode = "full",
    target: Target = "3.14",
    recover: bool = False,
) -> _Source:
    """The source without its comments, with its line numbers and encoding. Raises as `lex` does."""
    return _native.strip(source, _Options(mode, target, recover), docstrings)
