"""Runs the Python examples of the README and the manual."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]


def run(*args):
    done = subprocess.run(
        [sys.executable, *args], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(sys.version_info < (3, 12), reason="some use the drop-in")
@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code):
    for module in {"duckdb", "polars", "pyarrow"} & set(code.split()):
        pytest.importorskip(module)
    assert run("-c", code) == ""


def test_query_repository(tmp_path):
    pytest.importorskip("duckdb")
    (tmp_path / "a.py").write_text("popular = popular  # TODO: rename\n")
    (tmp_path / "b.py").write_text("$\n")
    names, todos, faults = re.split(
        "TODO comments|Files that", run("examples/query_repository.py", tmp_path)
    )
    assert ("popular" in names, "rename" in todos, "invalid syntax" in faults) == (True, True, True)


def test_documented_functions(tmp_path):
    duckdb = pytest.importorskip("duckdb")
    function = "def m(é):\n        'Doc.'"
    (tmp_path / "a.py").write_text(
        f"class A:\n    'Not.'\n    {function}\ndef f(): pass\n", "utf-8"
    )
    (tmp_path / "b.py").write_text("def g(): 'Doc.'\nreturn\n")
    run("examples/documented_functions.py", tmp_path, tmp_path / "out.parquet")
    rows = duckdb.read_parquet(str(tmp_path / "out.parquet")).fetchall()
    assert rows == [(str(tmp_path / "a.py"), "A.m", 3, "Doc.", function)]
