#!/usr/bin/env python3
"""Hold the command-line tool to the CPython that runs this script (3.12 to 3.15).

    PYTHON lexing.py BINARY [--mode MODE]... SOURCE...

A SOURCE is a folder of .py files, or a .jsonl file of cases whose "source" holds the
input's bytes as latin-1. The modes and the JSON record are described in docs/.
"""

import _tokenize  # type: ignore[import-not-found]
import argparse
import codecs
import io
import itertools
import json
import re
import subprocess
import sys
import tempfile
import token
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Token = tuple[str, str, tuple[int, int], tuple[int, int]]

MODES = ("full", "parser", "tokenize")
OPERATORS = {**token.EXACT_TOKEN_TYPES, "<>": token.NOTEQUAL}
LONE_CR = re.compile(r"\r(?!\n)")
LAYOUT = {"NEWLINE", "INDENT", "DEDENT", "ENDMARKER"}
OPTIONAL_CODECS = re.compile(
    r"utf-(7|16|32)|.*escape|idna|punycode|iso2022_(kr|jp_[23])|hz|cp(037|500)"
)
AT_EOF = re.compile(r"was never closed|unexpected EOF")
# CPython derives these offsets from its buffer, not from the place of the fault.
LOOSE_OFFSET = re.compile(r"unindent|tabs and spaces|levels of indent|continuation|unexpected EOF")


def decode(data: bytes) -> tuple[str, str] | None:
    """The text and codec name, or None where the bytes are no Python source."""
    try:
        codec, _ = tokenize.detect_encoding(io.BytesIO(re.sub(rb"\r(?!\n)", b"\n", data)).readline)
        text = data.decode(codec)
    except (SyntaxError, LookupError, UnicodeError):
        return None
    return None if "\0" in text else (LONE_CR.sub("\n", text), codec.replace("utf-8-sig", "utf-8"))


def run(stream: Iterator[Any]) -> tuple[list[Token], Exception | None]:
    tokens: list[Token] = []
    try:
        for kind, text, start, end, _ in stream:
            kind = OPERATORS.get(text, kind) if kind == token.OP else kind
            name = token.tok_name[kind]
            tokens.append(("NAME" if name in ("ASYNC", "AWAIT") else name, text, start, end))
    except (SyntaxError, SystemError, tokenize.TokenError) as error:
        return tokens, error
    except UnicodeDecodeError as error:  # 3.12 can cut a character of a field in two
        return tokens, SystemError(error)
    return tokens, None


def describe(error: Any) -> Record:
    if isinstance(error, tokenize.TokenError):
        message, (line, offset) = error.args
    else:
        message, line, offset = error.msg, error.lineno, error.offset
    want = {"class": type(error).__name__, "message": message, "line": line, "offset": offset}
    if LOOSE_OFFSET.search(message) or (sys.version_info < (3, 13) and "leading zeros" in message):
        del want["offset"]
    return want


def compiler_error(text: str, lexical: Any) -> Record:
    """The first lexical fault as compile() words it, even if a grammar error hides it there."""
    at_eof = AT_EOF.search(lexical.msg)
    try:
        compile(text, "<case>", "exec", dont_inherit=True)
    except SyntaxError as error:
        if error.msg == lexical.msg or (at_eof and AT_EOF.search(error.msg)):
            return describe(error)
    except (MemoryError, RecursionError, ValueError):
        pass
    return {"class": "SyntaxError"} if at_eof else describe(lexical)


def expect(data: bytes, mode: str) -> tuple[list[Token] | None, Record | None] | None:
    """The tokens (None: not compared) and the first error; None where CPython is no guide."""
    decoded = decode(data)
    if decoded is None:
        return (None, {}) if sys.version_info >= (3, 14) else None
    text, codec = decoded
    if OPTIONAL_CODECS.match(codecs.lookup(codec).name):
        return None
    if mode != "tokenize":
        plain = text.replace("\r\n", "\n")
        fed, error = run(_tokenize.TokenizerIter(io.StringIO(plain).readline, extra_tokens=False))
        if isinstance(error, SystemError):
            return None
        if stray := next((t for t in fed if t[0] == "OP"), None):  # $, ? or a backtick
            return None, {"class": "SyntaxError", "line": stray[2][0]}
        if error:
            return None, compiler_error(plain, error)
        if mode == "parser":
            return fed or [("ENDMARKER", "", (1, 0), (1, 0))], None
    tokens, error = run(tokenize.generate_tokens(io.StringIO(text, newline="\n").readline))
    if isinstance(error, SystemError) or any(t[2][1] < 0 for t in tokens):
        return None
    if any(a[1].endswith("\r") and b[0] == "NL" for a, b in itertools.pairwise(tokens)):
        return None  # 3.12 splits a CRLF that ends a format spec
    return [("ENCODING", codec, (0, 0), (0, 0)), *tokens], describe(error) if error else None


def comparable(item: Token, mode: str) -> tuple[Any, ...]:
    kind, text, start, end = item
    if mode == "parser":
        return (kind,) if kind in LAYOUT else (kind, re.sub(r"\r\n?", "\n", text), start, end)
    return kind, LONE_CR.sub("\n", text), start, end


def mismatch(record: Record, tokens: list[Token] | None, error: Record | None, mode: str) -> str:
    first: Any = record["errors"][0] if record["errors"] else None
    if (error is None) != (first is None) or any(first[k] != v for k, v in (error or {}).items()):
        return f"error: want {error}, got {first}"
    if tokens is None:
        return ""
    got = [(t["type"], t["text"], tuple(t["start"]), tuple(t["end"])) for t in record["tokens"]]
    for index, (want, have) in enumerate(zip(tokens, got, strict=False)):
        if want != have and comparable(want, mode) != comparable(have, mode):
            return f"token {index}: want {want!r:.150}, got {have!r:.150}"
    return "" if len(tokens) == len(got) else f"want {len(tokens)} tokens, got {len(got)}"


def gather(sources: list[Path], scratch: Path) -> Iterator[Path]:
    for source in sources:
        if source.is_dir():
            yield from sorted(p for p in source.rglob("*.py") if p.is_file())
            continue
        for line in source.read_text(encoding="utf-8").split("\n"):
            if line:
                case = json.loads(line)
                path = scratch / f"{source.stem}.{case['name']}.py"
                path.write_bytes(case["source"].encode("latin-1"))
                yield path


def records(binary: str, mode: str, paths: list[Path]) -> dict[str, Record]:
    target = "{}.{}".format(*sys.version_info)
    command = [binary, "tokens", "-e", "--format", "jsonl", "--mode", mode, "--python", target]
    output = subprocess.run([*command, *paths], capture_output=True, check=False).stdout
    return {r["path"]: r for r in map(json.loads, output.splitlines())}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--mode", action="append", choices=MODES)
    parser.add_argument("sources", nargs="+", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    passed = failed = skipped = 0
    with tempfile.TemporaryDirectory() as scratch:
        paths = list(gather(args.sources, Path(scratch)))
        for mode in args.mode or MODES:
            for at in range(0, len(paths), 100):
                batch = paths[at : at + 100]
                found = records(args.binary, mode, batch)
                for path in batch:
                    if (want := expect(path.read_bytes(), mode)) is None:
                        skipped += 1
                        continue
                    record = found.get(str(path))
                    if why := mismatch(record, *want, mode) if record else "no record":
                        failed += 1
                        print(f"{mode} {str(path).removeprefix(scratch + '/')}: {why}")
                    else:
                        passed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
