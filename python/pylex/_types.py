"""The token types as constants. `_types.pyi` lists them for type checkers."""

from enum import StrEnum

from pylex._native import type_names


class _Name(StrEnum):
    # A list of types prints as the list of strings that it equals.
    __repr__ = str.__repr__


TokenType = _Name("TokenType", {name: name for name in type_names()}, module="pylex")
TokenType.__doc__ = "The type of a token. Each member equals its name, as in the `token` module."
