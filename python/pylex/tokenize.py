"""The standard `tokenize` module, with pylex's lexer: `from pylex import tokenize`.

What needs no lexer is the standard module's own object.
"""

import sys

if not (3, 12) <= sys.version_info[:2] <= (3, 15):
    raise ImportError(
        "pylex.tokenize matches the tokenizer of Python 3.12 to 3.15, and Python "
        f"{sys.version_info[0]}.{sys.version_info[1]} has another one. The rest of pylex works."
    )

import tokenize as _standard
from collections.abc import Callable, Iterator
from tokenize import *  # noqa: F403
from typing import Any

from pylex import _native

__all__ = list(_standard.__all__)

# It is looked up at each call, here and then in the standard module, so that a patch takes effect.
del globals()["detect_encoding"]

# Every generator of the standard module looks this function up when it starts.
_HOOK = "_generate_tokens_from_c_tokenizer"
_standard_hook: Callable[..., Iterator[_standard.TokenInfo]] = getattr(_standard, _HOOK)


def __getattr__(name: str) -> Any:
    """The names that the standard module has beyond its `__all__`, such as `Untokenizer`."""
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_standard, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *dir(_standard)})


def _detect_encoding(readline: Callable[[], bytes]) -> Any:
    return globals().get("detect_encoding", _standard.detect_encoding)(readline)


def tokenize(readline: Callable[[], bytes]) -> _native.TokenIterator:  # type: ignore[no-redef]
    """Yield the tokens of the bytes that `readline` gives, starting with ENCODING."""
    return _native.tokenize(readline, _detect_encoding)


def generate_tokens(readline: Callable[[], str]) -> _native.TokenIterator:  # type: ignore[no-redef]
    """Yield the tokens of the text that `readline` gives."""
    return _native.generate_tokens(readline, None)


def _hook(
    source: Callable[[], Any], encoding: str | None = None, extra_tokens: bool = False
) -> Iterator[_standard.TokenInfo]:
    if not extra_tokens:  # CPython's own tests ask for the parser's tokens this way
        return _standard_hook(source, encoding, extra_tokens)
    return _native.generate_tokens(source, encoding)


def install() -> None:
    """Make the standard `tokenize` module use pylex, for the whole process.

    That includes code that has already run `from tokenize import generate_tokens`.
    """
    setattr(_standard, _HOOK, _hook)


if __name__ == "__main__":
    install()
    vars(_standard)["_main" if hasattr(_standard, "_main") else "main"]()
