#!/usr/bin/env python3
"""Hold `pylex stats`, `grep` and `strip` to the `tokenize` and `ast` of the running CPython.

    PYTHON tools.py BINARY SOURCE...

A SOURCE is as for lexing.py. Files that CPython does not parse are skipped.
"""

import argparse
import ast
import codecs
import io
import itertools
import json
import re
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tokenize import TokenInfo

import lexing
from lexing import Record

TARGET = ["--python", "{}.{}".format(*sys.version_info)]
OWNERS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
LAYOUT = {tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}
COOKIE = re.compile(r"[ \t\f]*#.*?coding[:=][ \t]*[-\w.]+")
METADATA = re.compile(r"(?m)^# /// [a-zA-Z0-9-]+\n(#( .*)?\n)*# ///$")
CLASSES = ("name", "string", "comment", "docstring", "code")
WORD = "[g-z]+"
LINE_END = re.compile(rb"\r\n?|\n")
# A comment after a line join, or perhaps in a field, whose line compact stripping leaves.
NEEDS_LINE = re.compile(rb"\\\s*[#'\"]|#(?=[^{}]*\})")

Position = tuple[int, int]


def tokens_of(text: str) -> list[TokenInfo]:
    return list(tokenize.generate_tokens(io.StringIO(text, newline=None).readline))


def documented(tree: ast.AST) -> Iterator[tuple[list[ast.stmt], bool]]:
    """Each body that starts with a docstring, and whether it is a module's."""
    for node in ast.walk(tree):
        if isinstance(node, OWNERS) and ast.get_docstring(node, clean=False) is not None:
            yield node.body, isinstance(node, ast.Module)


def docstring_spans(text: str, tree: ast.AST) -> dict[Position, Position]:
    lines = io.StringIO(text, newline=None).readlines()

    def position(row: int | None, byte: int | None) -> Position:
        assert row is not None
        return row, len(lines[row - 1].encode()[:byte].decode())

    return {
        position(doc.lineno, doc.col_offset): position(doc.end_lineno, doc.end_col_offset)
        for (doc, *_), _ in documented(tree)
    }


def words_by_class(text: str, tokens: list[TokenInfo], tree: ast.AST) -> dict[str, list[str]]:
    """What a search for WORD finds in each class of token."""
    spans, docstring_end = docstring_spans(text, tree), (0, 0)
    words: dict[str, list[str]] = {name: [] for name in CLASSES}
    for item in tokens:
        docstring_end, kind = spans.get(item.start, docstring_end), tokenize.tok_name[item.type]
        if "STRING" in kind:
            classes = ["docstring" if item.end <= docstring_end else "string"]
        else:
            classes = {"NAME": ["name", "code"], "COMMENT": ["comment"]}.get(kind, ["code"])
        for name in classes:
            words[name] += re.findall(WORD, item.string)
    return words


def count_lines(text: str, tokens: list[TokenInfo], tree: ast.AST) -> Record:
    lines = io.StringIO(text, newline=None).readlines()
    # Later assignments win: code over docstring over comment over blank.
    kinds = {row: "code" if line.strip(" \t\f\n") else "blank" for row, line in enumerate(lines, 1)}
    kinds |= {item.start[0]: "comment" for item in tokens if item.type == tokenize.COMMENT}
    spans = docstring_spans(text, tree)
    for start, end in spans.items():
        kinds |= dict.fromkeys(range(start[0], end[0] + 1), "docstring")
    docstring_end, sizes = (0, 0), {"comment_bytes": 0, "docstring_bytes": 0}
    saved_lines = io.StringIO(text, newline="").readlines()
    for item in tokens:
        docstring_end = spans.get(item.start, docstring_end)
        if item.type == tokenize.COMMENT:
            sizes["comment_bytes"] += len(item.string.encode())
        elif item.type == tokenize.STRING and item.end <= docstring_end:
            returns = "".join(saved_lines[item.start[0] - 1 : item.end[0] - 1]).count("\r\n")
            sizes["docstring_bytes"] += len(item.string.encode()) + returns
        if item.end <= docstring_end or item.type in LAYOUT or item.type == tokenize.COMMENT:
            continue
        # A semicolon alone does not turn a docstring's line into code.
        if item.exact_type != tokenize.SEMI:
            kinds |= dict.fromkeys(range(item.start[0], item.end[0] + 1), "code")
    totals = Counter(kinds.values())
    counts = {kind: totals[kind] for kind in ("code", "comment", "docstring", "blank")}
    return {"tokens": len(tokens) + 1, "lines": len(lines), **counts, **sizes}


def remove_docstrings(tree: ast.AST) -> None:
    """Puts `pass` where the body would be empty, or the next string would become the docstring."""
    for body, is_module in list(documented(tree)):
        doc = body.pop(0)
        is_needed = ast.get_docstring(ast.Module(body, [])) is not None if body else not is_module
        if is_needed:
            body.insert(0, ast.Pass(lineno=doc.lineno))


def outline(tree: ast.AST) -> tuple[str, list[int | None]]:
    """The tree without positions, and the line of each node."""
    return ast.dump(tree), [getattr(node, "lineno", None) for node in ast.walk(tree)]


def free_comments(text: str) -> Iterator[TokenInfo]:
    """The comments outside templates. The tree shows whether one inside them was needed."""
    depth = 0
    for item in tokens_of(text):
        name = tokenize.tok_name[item.type]
        depth += name.endswith("STRING_START") - name.endswith("STRING_END")
        if item.type == tokenize.COMMENT and not depth:
            yield item


def directives(text: str) -> list[str]:
    """The shebangs, what looks like a cookie in the preamble, and the lines of metadata blocks."""
    text = io.StringIO(text, newline=None).read()
    lines = text.split("\n")
    rows = set(itertools.takewhile(lambda row: lines[row].startswith("#!"), range(len(lines))))
    preamble = itertools.takewhile(lambda line: line.lstrip()[:1] in ("", "#"), lines[:2])
    rows |= {row for row, line in enumerate(preamble) if COOKIE.match(line)}
    for block in METADATA.finditer(text):
        first, last = (text.count("\n", 0, offset) for offset in block.span())
        rows |= set(range(first, last + 1))
    return [item.string for item in free_comments(text) if item.start[0] - 1 in rows]


def blank_lines(data: bytes) -> int:
    return sum(not line.strip() for line in data.splitlines())


def strip_mismatch(command: list[str], data: bytes, tree: ast.AST, kept: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, check=False)
    decoded = lexing.decode(done.stdout)
    if done.returncode or decoded is None:
        return f"exit status {done.returncode}, {done.stderr!r:.150}"
    try:
        got, want = outline(ast.parse(done.stdout)), outline(tree)
    except SyntaxError as error:
        return f"does not parse: {error}"
    if got[0] != want[0]:
        return "another tree"
    if "--compact" in command:
        if blank_lines(done.stdout) > blank_lines(data) + len(NEEDS_LINE.findall(data)):
            return "more blank lines"
    elif got != want or LINE_END.findall(done.stdout) != LINE_END.findall(data):
        return "other line numbers or line ends"
    comments = [item.string for item in free_comments(decoded[0])]
    return "" if comments == kept else f"want comments {kept}, got {comments!r:.150}"


def mismatches(binary: str, path: Path) -> list[str] | None:
    """What is wrong for one file, or None where CPython is no guide."""
    data = path.read_bytes()
    decoded = lexing.decode(data)
    if decoded is None or lexing.OPTIONAL_CODECS.match(codecs.lookup(decoded[1]).name):
        return None
    try:
        tree, tokens = ast.parse(data), tokens_of(decoded[0])
        ast.dump(tree)
    except (SyntaxError, ValueError, MemoryError, RecursionError, tokenize.TokenError):
        return None
    stats = [binary, "stats", "--per-file", "--format", "jsonl", *TARGET, str(path)]
    record = json.loads(subprocess.run(stats, capture_output=True, check=False).stdout or "{}")
    want = count_lines(decoded[0], tokens, tree)
    got = {key: record.get(key) for key in want}
    found = {"stats": "" if got == want else f"want {want}, got {got}"}
    for name, words in words_by_class(decoded[0], tokens, tree).items():
        grep = [binary, "grep", "-o", "--in", name, WORD, *TARGET, str(path)]
        printed = subprocess.run(grep, capture_output=True, text=True, check=False).stdout
        # Tokens may touch, as in `1jif`.
        found[f"grep {name}"] = "" if "".join(printed.split()) == "".join(words) else "other words"
    strip, kept = [binary, "strip", *TARGET, str(path)], directives(decoded[0])
    found["strip"] = strip_mismatch(strip, data, tree, kept)
    found["strip --compact"] = strip_mismatch([*strip, "--compact"], data, tree, kept)
    remove_docstrings(tree)
    for options in (["-d"], ["-d", "--compact"]):
        found[" ".join(["strip", *options])] = strip_mismatch([*strip, *options], data, tree, kept)
    return [f"{command}: {why}" for command, why in found.items() if why]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("sources", nargs="+", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    passed = failed = skipped = 0
    with tempfile.TemporaryDirectory() as scratch:
        for path in lexing.gather(args.sources, Path(scratch)):
            found = mismatches(args.binary, path)
            skipped += found is None
            passed += found == []
            failed += bool(found)
            for why in found or []:
                print(f"{str(path).removeprefix(scratch + '/')}: {why}", flush=True)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
