#!/usr/bin/env python3
"""Record what real interpreters do, so that `cargo test` needs no Python.

    python expectations.py PYTHON3.12 PYTHON3.13 PYTHON3.14 PYTHON3.15

Writes tests/data/expected/TOPIC.jsonl. A line holds an input, what CPython made of it, and the
targets (and modes) on which it did so. Sources in bytes are written as latin-1.
"""

import argparse
import ast
import codeop
import io
import json
import keyword
import os
import subprocess
import sys
import tempfile
import token
import tokenize
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "conform"))
import lexing
import syntax
import syntax_inputs
from lexing import Record

TESTS = Path(__file__).resolve().parents[2] / "tests"
MAX_LISTED = 100

DUMPS = [
    ("", "def f(): return [], 'é'  # type: ignore\n"),
    ("-a -i 1", "x = -1  # type: int\n"),
    ("--no-type-comments -i 0", "x = {}  # type: int\npass\n"),
    ("--indent -2 --mode eval", "f()"),
    ("-m single --include-attributes", "pass\n"),
    ("-m func_type", "(a) -> b\n"),
    ("--show-empty", "class A: f()\n"),
]
WARNINGS = [
    "1if x else y\n",
    "x = [0x1for y in z]\n",
    "é = 0o7and 0b1or 1jin x\ny = 1.5is z\n",
    "x = 1 if 2else 3not in y\n",
    "1 if x else y\n",
    'f"\\{a}"\n',
    'x = f"""é\n\\}}"""\n',
    'rf"\\{a}"\n',
    'f"\\\\{a}"\n',
    'f"{1if a else b}"\n',
]
TYPE_COMMENTS = [
    "x = 1  # type: int\n",
    "x = 1  #type:\t List[é]  \n",
    "x = 1  # type:\n",
    "x = 1  # type: int\r\n",
    "x = 1  # type: ignored\n",
    "x = 1  # type: ignoreé\n",
    "x = 1  # type: ignore1\n",
    "x = 1  # type: ignore",
    "x = 1  # type: ignore[a] b\n",
    "x = 1  # type: ignore_a\n",
    "# type: ignore\nx = 1\n",
    "x = [  # type: ignore[a]\n  # type: ignore[b]\n]\n",
    "x = 1  # type : int\ny = 2  # a # type: int\nz = 3  # Type: int\n",
    "def f(a,  # type: int\n      b):\n    # type: (...) -> str\n    pass\n",
    "for a in b:  # type: int\n    pass\n",
]
PHYSICAL_LINES = [
    "",
    "x",
    "if x:\n  y  # c\n\nz\n",
    "if x:\r\n\ty\r\nz\r\n",
    "if x:\n  y",
    "x\n  ",
    "x\n#c",
    'a = """é\nb""" + c\n',
    "a = 'b\\\nc' + \\\n  d\n",
    'f"""a\n{b}\n""" + c\n',
    'f"{a\n+ b}"\n',
    "(a,\n\n b)\n",
    "if x:\n  \\\n  y\n",
]
ODD_REPRS = (
    'if é: # it\'s "so" \\ \x01\x7f\x85\xa0\xad\u200b\u2028\ue000\U0001f40d\U000e0001\u1c89\u088f\n'
    "\tx **= \"it's\" + 'a\"b' + '''\r\n\f''' <> f'{é!r:>{w}}{{'\r\n"
    "a_name_that_is_longer_than_its_column\n"
)
LISTINGS = [ODD_REPRS, "", "x", "x = 1\ny = 'a\n"]
EXPRESSIONS = ["x", "x\n", "x\n\n", "x #c", "(x\n )", " x", " ", "x\n ", "x\\", "x\\\n", "(x", "'a"]
PROMPTS = [
    *("(", "[1,\n2", "[1,\n\n", "(1,\n2)", '"""a', '"""a\n', '"""a\n"""', 'f"""a', 'f"{a'),
    *('f"""{a:', '"a\\', '"a\\\nb"', "x\\", "x\\\n+1", '"a', '"a\\\n', 'f"a', ")", "(]", "1_"),
    *("", "#c", "x", "x # (", "if x:\n y", "if x:\n y\n", "if x:\n (y\n", "if x:\n y\n #c"),
]


def cases() -> Iterator[Record]:
    with tempfile.TemporaryDirectory() as scratch:
        for path in lexing.gather(sorted(TESTS.glob("cases/*.jsonl")), Path(scratch)):
            modes: defaultdict[str, list[str]] = defaultdict(list)
            for mode in lexing.MODES:
                # Where CPython is no guide, neither tokens nor an error are recorded.
                tokens, error = lexing.expect(path.read_bytes(), mode) or (None, None)
                rows = [spell(lexing.comparable(item, mode)) for item in tokens or []]
                modes[json.dumps({"tokens": abridge(rows) or None, "error": error})].append(mode)
            for outcome, names in modes.items():
                yield {"case": path.stem, "modes": " ".join(names), **json.loads(outcome)}


def spell(item: tuple[object, ...]) -> str:
    match item:
        case kind, text, (row, column), (end_row, end_column):
            return f"{kind} {row}:{column}-{end_row}:{end_column} {text}"
    return str(item[0])


def abridge(rows: list[str]) -> list[str] | int:
    """A checksum stands for the long lists of the cases that probe limits."""
    return zlib.crc32("\n".join(rows).encode()) if len(rows) > MAX_LISTED else rows


def tables() -> Iterator[Record]:
    yield {"numbers": {name: n for n, name in token.tok_name.items() if n < token.N_TOKENS}}
    yield {"operators": {s: token.tok_name[n] for s, n in sorted(token.EXACT_TOKEN_TYPES.items())}}
    yield {"hard": keyword.kwlist}
    yield {"soft": keyword.softkwlist}


def lexical_warnings() -> Iterator[Record]:
    for source in WARNINGS:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            ast.parse(source)
        offset = None
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            try:
                ast.parse(source)
            except SyntaxError as error:
                offset = error.offset
        found = [[warning.lineno, str(warning.message)] for warning in caught]
        yield {"source": source, "warnings": found, "first_offset": offset}


def type_comments() -> Iterator[Record]:
    for source in TYPE_COMMENTS:
        tree = ast.parse(source, type_comments=True)
        texts = (getattr(node, "type_comment", None) for node in ast.walk(tree))
        yield {
            "source": source,
            "comments": sorted(text for text in texts if text is not None),
            "ignores": [[ignore.lineno, ignore.tag] for ignore in tree.type_ignores],
        }


def physical_lines() -> Iterator[Record]:
    for source in PHYSICAL_LINES:
        tokens = tokenize.tokenize(io.BytesIO(source.encode()).readline)
        yield {"source": source, "lines": [item.line for item in tokens]}


def listings() -> Iterator[Record]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "a.py")
        for source in LISTINGS:
            path.write_bytes(source.encode())
            for args in [], ["-e"], ["a.py"], ["-e", "a.py"]:
                command = [sys.executable, "-X", "utf8", "-m", "tokenize", *args]
                done = subprocess.run(
                    command, input=source.encode(), cwd=scratch, capture_output=True, check=False
                )
                stdout, status = done.stdout.decode(), done.returncode
                yield {"source": source, "args": args, "stdout": stdout, "status": status}


def expressions() -> Iterator[Record]:
    for source in EXPRESSIONS:
        error = None
        try:
            compile(source, "<case>", "eval")
        except SyntaxError as raised:
            error = lexing.describe(raised)
        yield {"source": source, "error": error}


def prompts() -> Iterator[Record]:
    for source in PROMPTS:
        try:
            verdict = "complete" if codeop.compile_command(source) else "incomplete"
        except SyntaxError:
            verdict = "error"
        yield {"source": source, "verdict": verdict}


def trees() -> Iterator[Record]:
    """For each case, the checksum of its dump, or the line of its error."""
    for path in sorted([*TESTS.glob("cases/*.jsonl"), *TESTS.glob("syntax/*.jsonl")]):
        for case in syntax_inputs.read([path]):
            for type_comments in [False, True] if b"type:" in case.source else [False]:
                name = f"{path.parent.name}/{path.stem}.{case.name}"
                record: Record = {"case": name, "mode": case.mode, "type_comments": type_comments}
                tree = syntax.parse(case, type_comments)
                if isinstance(tree, SyntaxError):
                    record["valid"] = False
                elif tree and not syntax.has_listed_difference(case, tree):
                    dump = ast.dump(tree, include_attributes=True, indent=1)
                    record |= {"valid": True, "crc": zlib.crc32(dump.encode())}
                yield record


def verdicts() -> Iterator[Record]:
    """For each case of syntax, the error of `compile()`, or its warnings."""
    for path in sorted(TESTS.glob("syntax/*.jsonl")):
        for case in syntax_inputs.read([path]):
            found = syntax.compiled(case) if case.mode == "exec" else None
            if isinstance(found, SyntaxError):
                yield {"case": f"{path.stem}.{case.name}", "error": syntax.facts(found, case)}
            elif found is not None:
                yield {"case": f"{path.stem}.{case.name}", "warnings": found}


def dumps() -> Iterator[Record]:
    for options, source in DUMPS:
        command = [sys.executable, "-m", "ast", *options.split()]
        done = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
        # An option that this version lacks gives no text.
        yield {"options": options, "source": source, "text": done.stdout.decode()}


SAMPLED: dict[str, Callable[[], Iterator[Record]]] = {
    "tables": tables,
    "warnings": lexical_warnings,
    "type_comments": type_comments,
    "lines": physical_lines,
    "listings": listings,
    "expressions": expressions,
    "prompts": prompts,
    "trees": trees,
    "verdicts": verdicts,
    "dumps": dumps,
}


def observe() -> Record:
    """What the running interpreter does, by topic."""
    warnings.simplefilter("ignore")
    topics = {"cases": cases(), **{topic: sample() for topic, sample in SAMPLED.items()}}
    return {"target": "{}.{}".format(*sys.version_info), **{t: list(r) for t, r in topics.items()}}


def merge(topic: str, observations: list[Record]) -> str:
    """One line for each distinct record, with the targets that gave it."""
    targets: defaultdict[str, list[str]] = defaultdict(list)
    for observation in observations:
        for record in observation[topic]:
            targets[json.dumps(record)].append(observation["target"])
    records = ({"targets": " ".join(names), **json.loads(key)} for key, names in targets.items())
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpreters", nargs=4, metavar="PYTHON")
    code = "import json, expectations as it; print(json.dumps(it.observe()))"
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent), "NO_COLOR": "1"}
    observations = [
        json.loads(subprocess.check_output([python, "-B", "-c", code], env=environment))
        for python in parser.parse_args().interpreters
    ]
    observations.sort(key=lambda observation: observation["target"])
    folder = TESTS / "data" / "expected"
    folder.mkdir(exist_ok=True)
    for topic in ["cases", *SAMPLED]:
        (folder / f"{topic}.jsonl").write_bytes(merge(topic, observations).encode())


if __name__ == "__main__":
    main()
