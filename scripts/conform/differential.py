"""Fuzz the command against the CPython that runs this script, in every mode.

Half the inputs are token soup, and half are pieces of the standard library with a few edits.

Usage: PYTHON scripts/conform/differential.py BINARY [--count N] [--seed N]
"""

import argparse
import ast
import random
import sys
import sysconfig
import tempfile
import warnings
from pathlib import Path

import lexing

DICTIONARY = Path(__file__).parents[2] / "fuzz" / "python.dict"
BATCH = 2000
TEMPLATE_PIECES = [b'f"', b"f'", b'f"""', b't"', b'rf"', b'"', b'"""', b"'", b"{{", b"}}", b"\\N{"]
TEMPLATE_PIECES += [b"{", b"}"] * 4 + [bytes([byte]) for byte in b"::aa\n\\()[]!=# "]
LAYOUT_PIECES = [b"\n", b"\n", b" ", b"  ", b"\t", b" " * 8, b"\f", b"\\\n", b"\r\n", b"\r", b"x"]
LAYOUT_PIECES += [b"x\n", b"if x:\n", b"#", b"(", b")"]
NUMBER_PIECES = [bytes([byte]) for byte in b"0011289__..eEjxob+-fa "] + [b"if", b"or", b"else"]


def dictionary() -> list[bytes]:
    lines = DICTIONARY.read_text(encoding="ascii").splitlines()
    return [ast.literal_eval("b" + line) for line in lines if line.startswith('"')]


class Inputs:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.pieces = dictionary()
        paths = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
        files = (path.read_bytes() for path in paths if "site-packages" not in path.parts)
        self.lines = [line for file in files for line in file.splitlines(keepends=True)]

    def soup(self) -> bytes:
        alphabets = [self.pieces, TEMPLATE_PIECES, LAYOUT_PIECES, NUMBER_PIECES]
        (alphabet,) = self.rng.choices(alphabets, weights=[4, 4, 2, 1])
        lead = self.rng.choice([b'f"{a', b"f'''"]) if alphabet is TEMPLATE_PIECES else b""
        return lead + b"".join(self.rng.choices(alphabet, k=self.rng.randint(1, 16)))

    def mutant(self) -> bytes:
        first = self.rng.randrange(len(self.lines))
        source = b"".join(self.lines[first : first + self.rng.randint(1, 6)])
        for _ in range(self.rng.randint(1, 3)):
            at = self.rng.randint(0, len(source))
            inserted = self.rng.choice([b"", self.rng.choice(self.pieces)])
            source = source[:at] + inserted + source[at + self.rng.choice([0, 0, 1, 5]) :]
        return source


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    inputs = Inputs(args.seed)
    passed = failed = skipped = 0
    with tempfile.TemporaryDirectory() as scratch:
        for done in range(0, args.count, BATCH):
            paths = [Path(scratch, f"{n}.py") for n in range(min(BATCH, args.count - done))]
            sources = [inputs.soup() if n % 2 else inputs.mutant() for n in range(len(paths))]
            for path, source in zip(paths, sources, strict=True):
                path.write_bytes(source)
            for mode in lexing.MODES:
                records = lexing.records(args.binary, mode, paths)
                for path, source in zip(paths, sources, strict=True):
                    record = records.get(str(path))
                    if (want := lexing.expect(source, mode)) is None:
                        skipped += 1
                    elif why := lexing.mismatch(record, *want, mode) if record else "no record":
                        failed += 1
                        print(f"{mode} {source!r}: {why}", flush=True)
                    else:
                        passed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
