"""What happens when memory is short. Each test runs under a limit, in a process of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and RLIMIT_AS")

PRELUDE = """
import resource, pylex
def allow(megabytes):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
def outcome(call):
    try:
        return type(call()).__name__
    except (MemoryError, SyntaxError) as error:
        return type(error).__name__
"""


def run(code, folder):
    # One arena, or each thread would take 64 MB of the limit.
    command, environment = [sys.executable, "-c", PRELUDE + code], {"MALLOC_ARENA_MAX": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_source_that_does_not_fit_raises(tmp_path):
    code = """
dense, junk, lines = "a," * 20_000_000, b"\\xff" * 40_000_000, pylex.lex("#" + " " * 40_000_000)
allow(30)
for source in (dense, junk):
    print(*(outcome(lambda: f(source)) for f in (pylex.lex, pylex.strip, pylex.line_counts)))
print(outcome(lambda: lines.utf8), outcome(lambda: lines[0].text), outcome(lambda: lines[0].line))
print(len(pylex.check(dense, stage="tokens")), len(pylex.check(junk)))
print(outcome(lambda: pylex.check(dense)))
"""
    expected = ["MemoryError"] * 3 + ["SyntaxError"] * 3 + ["MemoryError"] * 3 + ["0", "1"]
    expected += ["MemoryError"]
    assert run(code, tmp_path) == expected


@pytest.mark.parametrize("limit", [30, 100])
def test_the_other_files_keep_their_results(tmp_path, limit):
    for name, text in [("a", "$"), ("b", "a," * 20_000_000), ("c", "$")]:
        (tmp_path / f"{name}.py").write_text(text)
    code = f"""
allow({limit})
for tokens in pylex.lex_paths(".", threads=1):
    print(*(f"{{type(error).__name__}}:{{error.filename[-4]}}" for error in tokens.errors))
"""
    assert run(code, tmp_path) == ["SyntaxError:a", "MemoryError:b", "SyntaxError:c"]


def test_a_row_that_does_not_fit_fails_alone(tmp_path):
    pytest.importorskip("pyarrow")
    code = """
import pyarrow as pa, pylex.arrow
column = pa.array(["a", "a," * 3_000_000, "b"])
allow(150)
result = pylex.arrow.tokens(column, threads=1)
allow(4000)
for row in pa.chunked_array(result).to_pylist():
    print(len(row["errors"]) and row["errors"][0]["class"])
"""
    assert run(code, tmp_path) == ["0", "MemoryError", "0"]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the drop-ins")
@pytest.mark.parametrize(
    "call",
    [
        "list(pylex.tokenize.generate_tokens(itertools.repeat('a = b + c\\n').__next__))",
        "pylex.ast.parse('a = [1000, 1.5, 2j]\\n' * 60_000)",
    ],
)
def test_the_drop_ins_raise_when_objects_do_not_fit(call, tmp_path):
    code = f"import itertools, pylex.ast, pylex.tokenize\nallow(50)\nprint(outcome(lambda: {call}))"
    assert run(code, tmp_path) == ["MemoryError"]
