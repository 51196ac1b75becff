"""The standard `ast` module, with pylex's parser: `from pylex import ast`.

Every name but `parse` and `install` is the standard module's own object.
"""

import ast as _standard
import functools as _functools
import os as _os
import sys as _sys
import warnings as _warnings
from ast import *  # noqa: F403
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

from pylex import _native
from pylex._options import RUNNING_TARGET as _TARGET

_standard_parse = _standard.parse
_MINOR = _sys.version_info.minor
_OPTIONS = {
    (mode, type_comments): _native.ParseOptions(mode, _TARGET, False, type_comments)
    for mode in ("exec", "eval", "single", "func_type")
    for type_comments in (False, True)
    if f"3.{_MINOR}" == _TARGET
}
# The keywords that later versions take, with the values that change nothing.
_IDLE = {
    name: values
    for name, values in {"optimize": (-1, 0), "module": (None,)}.items()
    if name in (_standard_parse.__kwdefaults__ or {})
}
_DEFAULT_DIGITS = 4300


def __getattr__(name: str) -> _Any:
    """The names that `import *` leaves out, such as the deprecated `Num`."""
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_standard, name)


def _is_usual(filename: object, feature_version: object, others: dict[str, _Any]) -> bool:
    return (
        feature_version in (None, (3, _MINOR), _MINOR)
        and all(value in _IDLE.get(name, ()) for name, value in others.items())
        and (type(filename) is str or hasattr(filename, "__fspath__"))
        and _sys.get_int_max_str_digits() == _DEFAULT_DIGITS
    )


def _warn(doubts: list[tuple[int, str]], filename: _Any) -> bool:
    """Returns False if a filter has made an error of one."""
    try:
        for line, message in doubts:
            _warnings.warn_explicit(message, SyntaxWarning, _os.fsdecode(filename), line)
    except SyntaxWarning:
        return False
    return True


def _parse(
    source: _Any,
    filename: _Any = "<unknown>",
    mode: str = "exec",
    *,
    type_comments: bool = False,
    feature_version: _Any = None,
    **others: _Any,
) -> _Any:
    options = _OPTIONS.get((mode, bool(type_comments))) if type(mode) is str else None
    if options and _is_usual(filename, feature_version, others):
        tree, doubts = _native.parse_to_ast(source, options) or (None, [])
        if tree and (not doubts or _warn(doubts, filename)):
            return tree
    # An error comes from here too, so that it is the interpreter's in every detail.
    others |= {"type_comments": type_comments, "feature_version": feature_version}
    return _standard_parse(source, filename, mode, **others)


if not _TYPE_CHECKING:
    parse = _functools.wraps(_standard_parse, assigned=("__doc__",))(_parse)
    parse.__name__ = parse.__qualname__ = "parse"


def install() -> None:
    """Make `ast.parse` pylex's, for the whole process.

    Code that has already run `from ast import parse`, or that calls `compile`, is not reached.
    """
    _standard.parse = parse  # noqa: F405
