"""Run the test suites of real tools with and without the two drop-ins installed, and compare.

The tools are fetched into target/suites. Their pins were chosen for Python 3.14.

Usage: PYTHON scripts/ecosystem/tool_suites.py [--wheel PATH] [TOOL]...
"""

import argparse
import ast
import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
import tokenize
from collections.abc import Callable
from pathlib import Path
from traceback import walk_stack
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "target" / "suites"

# The version of each tool, and the arguments for pytest.
SUITES = {
    "autopep8": ("2.3.2", "test/test_autopep8.py -k 'not CommandLine'"),
    "pyflakes": ("4.1.0", "pyflakes/test"),
    "radon": ("6.0.1", "radon/tests"),
    "asttokens": ("3.0.2", "tests"),
    "pint": ("0.26.2", "pint/testsuite/test_pint_eval.py pint/testsuite/test_util.py"),
    "coverage": ("7.18.1", "tests/test_phystokens.py tests/test_parser.py -o addopts="),
    "ipython": ("9.19.1", "tests/test_inputtransformer2.py tests/test_tokenutil.py"),
    "babel": ("2.19.0", "tests/messages/test_extract.py tests/messages/test_extract_python.py"),
}
TEST_NEEDS = ["astroid<5", "flaky", "freezegun", "hypothesis", "pytest>=9,<10", "pytest-asyncio"]
TEST_NEEDS += ["pytest-mock", "pytest-xdist", "pytz", "setuptools", "testpath"]
ENTRY_POINTS = ("tokenize", "generate_tokens", "_generate_tokens_from_c_tokenizer")


def environment(folder: Path, needs: list[str], wheel: Path | None) -> Path:
    """The interpreter of a venv with `needs`, and pylex anew from the wheel or the checkout."""
    python = folder / "venv-{}.{}".format(*sys.version_info) / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
    install = [str(python), "-m", "pip", "install", "-q"]
    if needs:
        subprocess.run([*install, *needs], check=True)
    subprocess.run([*install, "--force-reinstall", (wheel or ROOT).resolve()], check=True)
    return python


def sdist(name: str, version: str) -> Path:
    """The folder of a source distribution, fetched on first use."""
    folder = CACHE / f"{name}-{version}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", scratch]
            subprocess.run([*download, "--no-binary", name, f"{name}=={version}"], check=True)
            with tarfile.open(next(Path(scratch).iterdir())) as archive:
                archive.extractall(scratch, filter="data")
            Path(scratch, folder.name).rename(folder)
    return folder


class Recorder:
    """A pytest plugin that keeps each test's outcome, and counts one tool's calls of pylex."""

    def __init__(self, tool: str) -> None:
        self.tool = tool
        self.outcomes: dict[str, str] = {}
        self.calls = 0

    def install(self) -> None:
        import pylex.ast
        import pylex.tokenize

        pylex.ast.install()
        pylex.tokenize.install()
        setattr(ast, "parse", self.counted(ast.parse))  # noqa: B010, as mypy forbids assigning it
        for name in ENTRY_POINTS:
            setattr(tokenize, name, self.counted(getattr(tokenize, name)))

    def counted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            result = function(*args, **keywords)
            # pytest lexes too, by way of `inspect`, and that would prove nothing about the tool.
            modules = (
                frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1))
            )
            caller = next(it for it in modules if it != "tokenize").partition(".")[0]
            is_ours = "pylex" in type(result).__module__ + function.__module__
            self.calls += caller.lower() == self.tool and is_ours
            return result

        return call

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            # A later phase or subtest must not hide a failure.
            known = self.outcomes.get(report.nodeid)
            self.outcomes[report.nodeid] = known if known == "failed" else report.outcome


def record(tool: str, lexer: str, report: str) -> None:
    """Runs one suite in this process, from the folder of its sdist."""
    recorder = Recorder(tool)
    if lexer == "pylex":
        recorder.install()
    import pytest

    sys.path[0] = str(Path.cwd())  # as `python -m pytest` has it
    status = pytest.main([*shlex.split(SUITES[tool][1]), "-p", "no:cacheprovider"], [recorder])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        sys.exit(status)
    Path(report).write_text(json.dumps([recorder.outcomes, recorder.calls]))


def run(python: Path, tool: str, lexer: str) -> tuple[dict[str, str], int]:
    """The outcome of each test of a suite, and the tool's calls of pylex."""
    folder = sdist(tool, SUITES[tool][0])
    report, log = CACHE / f"{tool}-{lexer}.json", CACHE / f"{tool}-{lexer}.log"
    command = [str(python), str(Path(__file__).resolve()), "--record", tool, lexer, str(report)]
    with log.open("w") as output:
        if subprocess.run(command, cwd=folder, stdout=output, stderr=output).returncode:
            sys.exit(f"the suite of {tool} did not run: see {log}")
    outcomes, calls = json.loads(report.read_text())
    return outcomes, calls


def compare(python: Path, tool: str) -> bool:
    """Prints a tool's row and what went wrong. Returns whether all is well."""
    expected, _ = run(python, tool, "standard")
    actual, calls = run(python, tool, "pylex")
    passes = [list(outcomes.values()).count("passed") for outcomes in (expected, actual)]
    print(f"{tool:10}{SUITES[tool][0]:8}{passes[0]:15}{passes[1]:12}{calls:8}", flush=True)
    faults = [
        f"{test}: {expected.get(test)} without pylex, {actual.get(test)} with it"
        for test in sorted(expected | actual)
        if expected.get(test) != actual.get(test)
    ]
    if not calls or not passes[0]:
        faults.append("nothing is proved: pylex was not called, or no test passed")
    for fault in faults:
        print(f"  {fault}")
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", metavar="TOOL", help=", ".join(SUITES))
    parser.add_argument("--wheel", type=Path, help="install this instead of the checkout")
    parser.add_argument("--record", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.record:
        record(*args.record)
        return 0
    if unknown := set(args.tools) - set(SUITES):
        parser.error(f"no suite for {', '.join(sorted(unknown))}")
    # Installing the tools brings their dependencies. The tests import the copy in the sdist.
    pins = [f"{tool}=={version}" for tool, (version, _) in SUITES.items()]
    python = environment(CACHE, pins + TEST_NEEDS, args.wheel)
    print(f"{'tool':18}{'passes without':>15}{'with pylex':>12}{'calls':>8}")
    agreements = [compare(python, tool) for tool in args.tools or SUITES]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
