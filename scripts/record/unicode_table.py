"""Write src/unicode/table.txt from one interpreter of each target, oldest first.

Usage: python scripts/record/unicode_table.py python3.12 python3.13 python3.14 python3.15
"""

import itertools
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).parents[2] / "src/unicode/table.txt"
PROBE = """
import sys
sys.stdout.buffer.write(bytes(
    c.isidentifier() | ("a" + c).isidentifier() << 1 | c.isprintable() << 2
    for c in map(chr, range(sys.maxunicode + 1))
))
"""


def main() -> None:
    probes = [subprocess.check_output([python, "-c", PROBE]) for python in sys.argv[1:]]
    runs = []
    first = 0
    for flags, run in itertools.groupby(zip(*probes, strict=True)):
        digits = "".join(str(flag) for flag in reversed(flags))
        runs.append(f"(0x{first:05X}, 0o{digits}),")
        first += sum(1 for _ in run)
    rows = (" ".join(runs[at : at + 5]) for at in range(0, len(runs), 5))
    header = "// Written by scripts/record/unicode_table.py; the properties are Unicode's."
    TABLE.write_text("\n".join([header, "&[", *rows, "]\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
