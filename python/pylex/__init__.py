"""A fast Python lexer and parser that gives exactly CPython's tokens, trees and errors.

This module is the bulk API, which releases the GIL and makes no object for a token or a node until
one is asked for. `pylex.tokenize` and `pylex.ast` replace the standard modules, and `pylex.arrow`
gives Arrow columns.

>>> import pylex
>>> tokens = pylex.lex("total = 1  # one\\n")
>>> len(tokens), tokens[3]
(6, Token(COMMENT, '# one', (1, 11), (1, 16)))
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from pylex import _native
from pylex._native import CheckOptions as _CheckOptions
from pylex._native import Options as _Options
from pylex._native import ParseOptions as _ParseOptions
from pylex._native import Token, Tokens, Tree
from pylex._nodes import Definition, ErrorNode, Import, Outline
from pylex._options import DEFAULT_TARGET, Mode, Paths, Stage, Start, Target
from pylex._options import RUNNING_TARGET as _RUNNING_TARGET
from pylex._options import files as _files
from pylex._types import TokenType

__all__ = [
    "DEFAULT_TARGET",
    "Definition",
    "ErrorNode",
    "Import",
    "LineCounts",
    "Outline",
    "Token",
    "TokenType",
    "Tokens",
    "Tree",
    "check",
    "check_paths",
    "lex",
    "lex_paths",
    "line_counts",
    "parse",
    "parse_paths",
    "strip",
]
__version__ = _native.VERSION

_Source = TypeVar("_Source", str, bytes)


class _Lines(NamedTuple):
    code: int
    comment: int
    docstring: int
    blank: int


class LineCounts(_Lines):
    """The lines of a source by what they hold. Each line counts once.

    The bytes, in UTF-8, are attributes but not items, so that the items add up to the lines.
    """

    comment_bytes: int = 0
    docstring_bytes: int = 0


def lex(
    source: str | bytes,
    *,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    type_comments: bool = False,
) -> Tokens:
    """Lex text, or the bytes of a file as its BOM or cookie says.

    Raises SyntaxError for the first lexical error. With `recover`, faulty text becomes ERRORTOKEN
    instead, and `Tokens.errors` has the errors. `type_comments` is for the mode "parser".
    """
    return _native.lex(source, _Options(mode, target, recover, type_comments=type_comments))


def lex_paths(
    paths: Paths,
    *,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    type_comments: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    hidden: bool = False,
    no_ignore: bool = False,
) -> Iterator[Tokens]:
    """Lex files, and the Python files of folders, in parallel. Yields each file's tokens in order.

    A file that is faulty or cannot be read raises nothing: look at its `errors`. A notebook gives
    the tokens of each Python cell, with its number in `cell`.
    """
    files = _files(paths, include, exclude, hidden, no_ignore)
    options = _Options(mode, target, recover, type_comments=type_comments)
    return _native.PathIterator(files, options, threads)


def parse(
    source: str | bytes,
    *,
    mode: Start = "exec",
    target: Target = _RUNNING_TARGET,
    recover: bool = False,
    type_comments: bool = False,
) -> Tree:
    """Parse text, or the bytes of a file, for the running interpreter's version by default.

    Raises SyntaxError as `ast.parse` does. With `recover`, a faulty statement of a module becomes
    an `ErrorNode` instead, and `Tree.errors` has the errors.
    """
    return _native.parse(source, _ParseOptions(mode, target, recover, type_comments))


def parse_paths(
    paths: Paths,
    *,
    target: Target = _RUNNING_TARGET,
    recover: bool = False,
    type_comments: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    hidden: bool = False,
    no_ignore: bool = False,
) -> Iterator[Tree]:
    """Parse all that `lex_paths` would lex, in parallel. Yields each file's tree in order.

    A file that is faulty or cannot be read has its `errors`, and raises when asked for nodes.
    """
    files = _files(paths, include, exclude, hidden, no_ignore)
    options = _ParseOptions("exec", target, recover, type_comments)
    return _native.TreeIterator(files, options, threads)


def check(
    source: str | bytes,
    *,
    stage: Stage | None = None,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
) -> list[SyntaxError]:
    """The error that `compile()` would raise, if any, or more with `recover`.

    The stage "parse" stops where `ast.parse` does. "tokens", which the mode "tokenize" implies,
    finds only lexical errors.
    """
    return _native.check(source, _CheckOptions(_Options(mode, target, recover), stage))


def check_paths(
    paths: Paths,
    *,
    stage: Stage | None = None,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
    threads: int | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    hidden: bool = False,
    no_ignore: bool = False,
) -> list[SyntaxError | OSError | MemoryError]:
    """What `check` finds in all that `lex_paths` would lex. Each has its `filename`.

    A SyntaxError also has `cell`, which is None outside notebooks.
    """
    files = _files(paths, include, exclude, hidden, no_ignore)
    options = _CheckOptions(_Options(mode, target, recover), stage)
    checked = _native.PathIterator.checking(files, options, threads)
    return [error for result in checked for error in result.errors]


def line_counts(
    source: str | bytes | Tokens,
    *,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
) -> LineCounts:
    """Count the lines of a source, or of one that has been lexed. Raises as `lex` does."""
    if not isinstance(source, Tokens):
        source = lex(source, mode=mode, target=target, recover=recover)
    *lines, comment_bytes, docstring_bytes = source._line_counts()
    counts = LineCounts(*lines)
    counts.comment_bytes, counts.docstring_bytes = comment_bytes, docstring_bytes
    return counts


def strip(
    source: _Source,
    *,
    docstrings: bool = False,
    compact: bool = False,
    mode: Mode = "full",
    target: Target = DEFAULT_TARGET,
    recover: bool = False,
) -> _Source:
    """The source without its comments, with its line numbers and encoding. Raises as `lex` does.

    `compact` drops the lines that this empties.
    """
    return _native.strip(source, _Options(mode, target, recover), docstrings, compact)
