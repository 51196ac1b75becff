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
from pylex._native import generate_tokens as generate_tokens  # type: ignore[assignment]
from pylex._native import tokenize as tokenize  # type: ignore[assignment]

__all__ = list(_standard.__all__)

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


def _hook(
    source: Callable[[], Any], encoding: str | None = None, extra_tokens: bool = False
) -> Iterator[_standard.TokenInfo]:
    if not extra_tokens:  # CPython's own tests ask for the parser's tokens this way
        return _standard_hook(source, encoding, extra_tokens)
    if encoding is None:
        return _native.generate_tokens(source)
    return _native.tokenize_decoded(source, encoding)


def install() -> None:
    """Make the standard `tokenize` module use pylex, for the whole process.

    That includes code that has already run `from tokenize import generate_tokens`.
    """
    vars(_standard).update({"tokenize": tokenize, "generate_tokens": generate_tokens, _HOOK: _hook})


if __name__ == "__main__":
    install()
    vars(_standard)["_main" if hasattr(_standard, "_main") else "main"]()
