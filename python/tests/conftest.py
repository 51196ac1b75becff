"""Sources that the tests share. PYLEX_CORPORA names more folders, separated as in PATH."""

import json
import os
import signal
import sysconfig
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "tests" / "cases"

# A shell starts a background job with Ctrl-C ignored, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def cases():
    return {
        f"{path.stem}.{case['name']}": case["source"].encode("latin-1")
        for path in CASES.glob("*.jsonl")
        for case in map(json.loads, path.read_bytes().splitlines())
    }


@pytest.fixture(scope="session")
def corpus():
    folders = [Path(name) for name in os.environ.get("PYLEX_CORPORA", "").split(os.pathsep) if name]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    return paths or sorted(Path(sysconfig.get_path("stdlib")).glob("[a-d]*.py"))


@pytest.fixture
def notebook(tmp_path):
    texts = ["!ls\nimport a", "%%bash\n$a", "await b\nreturn"]
    cells = [{"cell_type": "raw"}, *({"cell_type": "code", "source": text} for text in texts)]
    (tmp_path / "n.ipynb").write_text(json.dumps({"cells": cells}))
    return tmp_path / "n.ipynb"
