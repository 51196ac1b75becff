"""Inputs for the parser: cases, files, slips in real code, soup, nests, scopes and programs."""

import ast
import contextlib
import doctest
import io
import json
import random
import re
import textwrap
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grammar_programs import Programs

WORDS = """, : ; . = == := += * ** - @ -> ( ) [ ] { } ... x 1 'a' b'a' f'{x}' None if else elif for
in is not and lambda def class return yield await async import from as with try except finally
del pass break global nonlocal match case type print _ lazy | / or t'{x}' < > while""".split()  # noqa: SIM905

# The likeliest to compile come first.
HEADERS = """for a in b;while a|else;with a;with a, b, c;if a;try|except A;try|except A|else
try|except A as a|except B;try|finally;try|except;try|except|except A;try|except* A|else
try|except () as __debug__;async with a;async for a in b;def g();class D"""
LEAVES = """return;return 1;pass;yield;break;continue;[await a for a in b];from m import *;global a
nonlocal a;f(*a);*a;(1)(2);"".a(k=1, k=2);a is True;a is 1;assert (a, b);class C(a=1, a=2): pass
import a;from __future__ import annotations;lambda a, a: 0;(a := 1);def a(): pass;a: int"""

# Each `$` becomes one of a few names, so that the statements of a program are about the same ones.
NAMES = ["a", "a", "a", "b", "__a", "_C__a", "__class__", "super"]
SCOPES = """def f();def f($);def f($, *$);def f(k=$);def f(k: $) -> $;def $();def f[$]();class C
class C;class $;class C[$];class C($);class _;if $;for $ in k;with k as $;try|except k as $|else"""
USES = """global $;global $;nonlocal $;nonlocal $;global $, $;$ = 1;$ = 1;$;$: k;k: $;($): k;$ += 1
del $;import $;import k as $;($ := 1);[($ := 1) for k in k];[$ for $ in $];[($ := 1) for $ in k]
[k for $ in k if ($ := 1)];[k for k in k if ($ := 1) for $ in k];lambda $: ($ := $);type $ = $
[[($ := 1) for k in k] for $ in k];type k[$] = $;pass;pass"""

ABOUT_ERRORS = re.compile(r"Syntax(Error|Warning)|syntax_(error|warning)|check_error|self\.check\b")
# The tests quote messages too, which would be easy to agree on.
PROSE = re.compile(
    r"(?!(async|from|for|not|with|lazy|class|del) )[\w-]+:? (?!(if|in|is|or|and) )\w+ \w"
)


class Case(NamedTuple):
    name: str
    source: bytes
    mode: str = "exec"


def read(sources: list[Path]) -> Iterator[Case]:
    """Each is a folder of .py files, or a .jsonl file whose "source"s hold bytes as Latin-1."""
    for source in sources:
        if source.is_dir():
            paths = (path for path in sorted(source.rglob("*.py")) if path.is_file())
            paths = (it for it in paths if "site-packages" not in it.relative_to(source).parts)
            yield from (Case(str(path), path.read_bytes()) for path in paths)
        else:
            for case in map(json.loads, source.read_bytes().splitlines()):
                yield Case(case["name"], case["source"].encode("latin-1"), case.get("mode", "exec"))


def statements(data: bytes) -> Iterator[list[str]]:
    """The lines of each short top-level statement."""
    try:
        lines, body = io.StringIO(data.decode()).readlines(), ast.parse(data).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        found = lines[first - 1 : node.end_lineno]
        if len(found) <= 40 and (not is_import or node.lineno % 8 == 0):
            yield found


def slip(lines: list[str], chance: random.Random) -> str:
    """The lines with one token lost, doubled, replaced or added, or one line lost or moved."""
    try:
        tokens = list(tokenize.generate_tokens(iter(lines).__next__))
    except (SyntaxError, tokenize.TokenError, SystemError, UnicodeError):
        return "".join(lines)
    tokens = [it for it in tokens if it.string.strip() and it.start[0] == it.end[0]]
    if not tokens:
        return "".join(lines)
    token, other = chance.choice(tokens), chance.choice(WORDS)
    row = token.start[0] - 1
    line = lines[row]
    texts = ["", "", f"{token.string} {token.string}", other, other, f"{other} {token.string}"]
    choices = [line[: token.start[1]] + text + line[token.end[1] :] for text in texts]
    choices.append(chance.choice(["", "  " + line, line.lstrip()]))
    return "".join([*lines[:row], chance.choice(choices), *lines[row + 1 :]])


def soup(chance: random.Random) -> str:
    def words(most: int) -> str:
        return " ".join(chance.choices([*WORDS, *"x,x" * 8], k=chance.randint(1, most)))

    frames = ["%s", "%s", "(%s)", "[%s]", "{%s}", "f(%s)", "x[%s]", "f'''{%s}'''", "def f(%s): 0"]
    frames += ["lambda %s: 0", "with %s: 0", "match x:\n case %s: 0", "for %s in x: 0", "del %s"]
    return chance.choice(frames) % words(6) + "\n"


def nest(chance: random.Random, level: int, depth: int) -> str:
    """Well-formed statements, `depth` blocks deep, of the kinds that depend on their place."""
    if depth == 0:
        leaves = chance.choices(re.split("[;\n]", LEAVES)[: chance.choice([3, 3, None])], k=2)
        return "".join(" " * level + leaf + "\n" for leaf in leaves)
    headers = chance.choice(re.split("[;\n]", HEADERS)[: chance.choice([8, 8, 8, None])]).split("|")
    deepest = chance.choice(headers)
    blocks = (nest(chance, level + 1, (depth - 1) * (it == deepest)) for it in headers)
    return "".join(
        f"{' ' * level}{it}:\n{block}" for it, block in zip(headers, blocks, strict=True)
    )


def scope(chance: random.Random, level: int) -> str:
    """Statements that bind, use and declare names, in nested scopes."""
    text = ""
    for _ in range(chance.randint(1, 3)):
        if chance.random() < 0.75 - level / 5:
            for header in chance.choice(re.split("[;\n]", SCOPES)).split("|"):
                text += f"{' ' * level}{header}:\n{scope(chance, level + 1)}"
            if chance.random() < 0.7:
                break
        else:
            text += " " * level + chance.choice(re.split("[;\n]", USES)) + "\n"
    return text


def with_names(chance: random.Random, text: str) -> str:
    names = chance.choices(NAMES, k=3)
    return re.sub(r"\$", lambda _: chance.choice(names), text)


def quoted(cases: list[Case]) -> Iterator[Case]:
    """The doctests of test files, and the strings of statements that mention a syntax error."""
    found: dict[str, None] = {}
    for case in cases:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(case.source)) if b"SyntaxError" in case.source else []:
                found |= dict.fromkeys(quoted_in(node))
    for text in found:
        yield Case(repr(text), text.encode(errors="replace"))


def quoted_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and "SyntaxError" in (text := str(node.value)):
        with contextlib.suppress(ValueError):
            yield from (it.source for it in doctest.DocTestParser().get_examples(text))
    elif isinstance(node, ast.FunctionDef) and ABOUT_ERRORS.search(ast.unparse(node)):
        for part in ast.walk(node):
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield from [textwrap.dedent(part.value)] * (not PROSE.match(part.value))


def generate(kind: str, count: int, seed: int, cases: list[Case]) -> Iterator[Case]:
    if kind == "quoted":
        yield from quoted(cases)
        return
    chance = random.Random(seed)
    programs = Programs(chance)
    files = chance.sample(cases, min(len(cases), 1500)) if kind == "slips" else []
    pool = [lines for case in files for lines in statements(case.source)]
    for _ in range(count):
        if kind == "slips":
            text = slip(chance.choice(pool), chance)
        elif kind == "soup":
            text = soup(chance)
        elif kind == "scopes":
            text = with_names(chance, scope(chance, 0))
        elif kind == "nests":
            depth = chance.choice([0, 1, 2, 3, chance.randint(8, 22)])
            text = chance.choice(["def f(a)", "def f()", "async def f()", "class C"]) + ":\n"
            text += nest(chance, 1, depth)
        else:
            text = programs.draw(
                chance.choice(["statement"] * 5 + ["compound_statement", "fstring"])
            )
            if chance.random() < 0.3:
                text = slip(io.StringIO(text, newline="").readlines(), chance)
        yield Case(repr(text), text.encode())
