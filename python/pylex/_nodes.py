"""The classes that the native module fills from a tree, besides those of `ast`."""

import ast
import sys
from typing import Any, Literal, NamedTuple


class ErrorNode(ast.stmt):
    """What recovery makes of a faulty statement. `body` has all in its blocks that parses."""

    __module__ = "pylex"
    _fields = ("body",)
    body: list[ast.AST]


class Import(NamedTuple):
    """One name of `import module as alias`, or of `from ..module import name as alias`."""

    module: str | None
    name: str | None
    alias: str | None
    level: int
    line: int
    parent: str | None


class Definition(NamedTuple):
    """A class or a function. `parent` is the qualified name of the one that encloses it."""

    kind: Literal["class", "def", "async def"]
    name: str
    qualified_name: str
    decorators: tuple[str, ...]
    docstring: str | None
    line: int
    end_line: int
    span: tuple[int, int]
    parent: str | None


class Outline(NamedTuple):
    """The imports and definitions of a source at any depth, in its order."""

    imports: list[Import]
    definitions: list[Definition]


def template(names: list[str]) -> dict[str, Any]:
    """A dict with None for each name. Its copies share their keys, as those of instances do."""
    holder = type("Holder", (), {})
    # A class leaves less spare room in each new instance, down to none after about 30.
    for _ in range(32):
        instance = holder()
        for name in names:
            setattr(instance, sys.intern(name), None)
    fields: dict[str, Any] = vars(instance)
    return fields
