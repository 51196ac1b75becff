"""The options that the bulk API and `pylex.arrow` share."""

import os
import sys
from collections.abc import Iterable
from typing import Literal, cast

from pylex import _native
from pylex._native import Files

Mode = Literal["full", "parser", "tokenize"]
Stage = Literal["tokens", "parse", "compile"]
Target = Literal["3.12", "3.13", "3.14", "3.15"]
DEFAULT_TARGET = cast(Target, _native.DEFAULT_TARGET)
# The nearest to the interpreter, whose classes a tree is made of.
RUNNING_TARGET = cast(Target, f"3.{min(max(sys.version_info.minor, 12), 15)}")
Start = Literal["exec", "eval", "single", "func_type"]
Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]


def strings(names: Iterable[str]) -> list[str]:
    """A list of names or patterns, of which a lone string is one."""
    return [names] if isinstance(names, str) else list(names)


def files(
    paths: Paths, include: Iterable[str], exclude: Iterable[str], hidden: bool, no_ignore: bool
) -> Files:
    many = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    return Files(
        [os.fsdecode(path) for path in many], strings(include), strings(exclude), hidden, no_ignore
    )
