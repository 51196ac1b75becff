"""The drop-in `ast`, lazy trees and outlines, against the running interpreter."""

import ast
import copy
import gc
import inspect
import json
import pickle
import signal
import subprocess
import sys
import time
import tokenize
import warnings
from pathlib import Path

import outlines
import pytest

import pylex
import pylex.arrow
import pylex.ast

SYNTAX = Path(__file__).parents[2] / "tests" / "syntax"
BROKEN = "import a\nclass B:\n def c(self): print 1\n if d e:\n  def f(): 'G.'\n"
needs_own_version = pytest.mark.skipif(sys.version_info < (3, 12), reason="3.11 is no target")
pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")


def dump(tree):
    return ast.dump(tree, include_attributes=True)


def observe(parse, *args, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            result = dump(parse(*args, **options))
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
            result = type(error), error.args
    return result, [(it.category, str(it.message), it.filename, it.lineno) for it in caught]


def test_the_drop_in_agrees_on_the_cases(cases):
    rows = (
        json.loads(row) for path in SYNTAX.glob("*.jsonl") for row in path.read_bytes().splitlines()
    )
    sources = {
        row["name"]: (row["source"].encode("latin-1"), row.get("mode", "exec")) for row in rows
    }
    sources |= {name: (source, "exec") for name, source in cases.items()}
    differing = {
        name
        for name, (source, mode) in sources.items()
        for options in [{}, {"type_comments": True}]
        if observe(pylex.ast.parse, source, "a.py", mode, **options)
        != observe(ast.parse, source, "a.py", mode, **options)
    }
    assert differing == set()


@needs_own_version
def test_the_drop_in_agrees_on_real_files_and_compiles_alike(corpus, monkeypatch):
    monkeypatch.setattr(pylex.ast, "_standard_parse", None)
    for path in corpus:
        source = path.read_bytes()
        ours, theirs = pylex.ast.parse(source), ast.parse(source)
        assert dump(ours) == dump(theirs), path
        assert compile(ours, path, "exec") == compile(theirs, path, "exec"), path


@pytest.mark.parametrize(
    ("args", "options"),
    [
        (["match a:\n case 1: b"], {"feature_version": (3, 9)}),
        (["1 + 2"], {"optimize": 1}),
        (["1"], {"nonsense": 1}),
        (["1", 0], {}),
        (["1", Path("a.py"), "nonsense"], {}),
        ([r"'\d'", Path("a.py")], {}),
        ([ast.parse("a")], {}),
        ([bytearray(b"a")], {}),
        (["'\ud800'"], {}),
        ([b"# coding: utf-7\na"], {}),
    ],
)
def test_the_drop_in_passes_on_what_it_does_not_do(args, options):
    assert observe(pylex.ast.parse, *args, **options) == observe(ast.parse, *args, **options)


def test_the_drop_in_is_the_standard_module_otherwise():
    assert all(
        getattr(pylex.ast, name) is getattr(ast, name) for name in ["Name", "unparse", "walk"]
    )
    assert inspect.signature(pylex.ast.parse) == inspect.signature(ast.parse)
    with warnings.catch_warnings(action="error"), pytest.raises(SyntaxError, match="escape"):
        pylex.ast.parse(r"'\d'")
    code = "import ast, pylex.ast as it; it.install(); assert ast.parse is it.parse; ast.parse('a')"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nodes_are_ordinary_objects():
    tree = pylex.ast.parse("def f(a): return a + a")
    assert dump(pickle.loads(pickle.dumps(tree))) == dump(copy.deepcopy(tree)) == dump(tree)
    first, second = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    first.id, first.parent = "b", tree
    del first.lineno
    assert (vars(second).keys() ^ vars(first).keys(), second.id) == ({"lineno", "parent"}, "a")
    assert ast.unparse(tree).endswith("return b + a")


@needs_own_version
def test_find_gives_subtrees_in_the_order_of_the_source():
    source = "@a(b())\ndef f():  # c\n    import d\n    return e()()\n"
    tree = pylex.parse(source)
    found = tree.find(ast.Call, ast.Import)
    assert [ast.unparse(node) for node in found] == ["a(b())", "b()", "import d", "e()()", "e()"]
    assert found[0].args[0] is found[1]
    assert [dump(it) for it in tree.find(ast.stmt)[:1]] == [dump(ast.parse(source).body[0])]
    assert dump(tree.to_ast()) == dump(ast.parse(source))
    assert [token.text for token in tree.tokens if token.type == "COMMENT"] == ["# c"]
    for wrong in (ast.Add, int, "Call"):
        with pytest.raises(TypeError):
            tree.find(wrong)


@needs_own_version
def test_errors_have_their_text_and_end():
    source = "x = 1\nf(a b)\n"
    want = observe(ast.parse, source, "<string>")
    assert observe(pylex.parse, source) == want
    assert [(type(error), error.args) for error in pylex.check(source)] == [want[0]]


def test_each_stage_checks_more(tmp_path):
    sources = ["0777", "a b", "return", "a"]
    for index, source in enumerate(sources):
        (tmp_path / f"{index}.py").write_text(source)
    for options, count in [({"stage": "tokens"}, 1), ({"stage": "parse"}, 2), ({}, 3)]:
        assert sum(len(pylex.check(source, **options)) for source in sources) == count
        assert len(pylex.check_paths(tmp_path, **options)) == count
    assert pylex.check("a b", mode="tokenize") == []
    with pytest.raises(ValueError, match="stage"):
        pylex.check("a", mode="tokenize", stage="parse")


def test_a_later_target_than_the_interpreter():
    tree = pylex.parse("lazy import a\nt'b'\n", target="3.15")
    assert tree.find(ast.Import)[0].is_lazy == 1
    if sys.version_info < (3, 14):
        with pytest.raises(ValueError, match="no Template"):
            tree.to_ast()


def test_recovery():
    tree = pylex.parse(BROKEN, recover=True)
    assert [error.lineno for error in tree.errors] == [3, 4]
    assert [node.lineno for node in tree.find(pylex.ErrorNode)] == [3, 4]
    assert [it.qualified_name for it in tree.outline().definitions] == ["B", "B.c", "B.f"]


def test_parse_paths(tmp_path):
    (tmp_path / "a.py").write_text("import a\n")
    (tmp_path / "b.py").write_text("a b\n")
    good, faulty, missing = pylex.parse_paths([tmp_path, tmp_path / "c.py"])
    assert (Path(good.path).name, good.errors, len(good.find(ast.Import))) == ("a.py", [], 1)
    for tree, error in [(faulty, SyntaxError), (missing, FileNotFoundError)]:
        assert isinstance(tree.errors[0], error)
        with pytest.raises(error):
            tree.outline()


@needs_own_version
def test_outlines_equal_what_ast_gives(corpus):
    sources = [
        "def é():\n\t'''\ta\n\n\t  b\tc\n\x0c \n\t'''\n\t@ (x)\n\tclass Ｂ: ' '",
        "def a(): '''\n\n  b\n   \n  '''\ndef c(): 'd' 'e'\ndef f(): f'g'\ndef h(): '\\n  '",
        "try: from . import *\nexcept a:\n  def b(): from ...c . d import (e as f, g)",
    ]
    for path in corpus:
        with tokenize.open(path) as file:
            sources.append(file.read())
    for source in sources:
        imports, definitions = pylex.parse(source).outline()
        assert (imports, [(*it[:7], it.parent) for it in definitions]) == outlines.outline(source)
        assert all(source[slice(*it.span)].startswith(it.kind) for it in definitions)


def test_qualified_names_are_those_of_the_objects():
    source = "def f():\n global C\n class C:\n  def m(): pass\n def g(): pass\n return f, C, C.m, g"
    exec(source, names := {})
    got = [it.qualified_name for it in pylex.parse(source).outline().definitions]
    assert got == [it.__qualname__ for it in names["f"]()]


def test_arrow_verdicts_and_outlines():
    pa = pytest.importorskip("pyarrow")
    column = pa.array(["@a\ndef b(): 'é'; import c", None, BROKEN, "return"])
    rows = pa.chunked_array(pylex.arrow.check(column)).to_pylist()
    assert [row and (row["valid"], len(row["errors"])) for row in rows] == [
        (True, 0),
        None,
        (False, 1),
        (False, 1),
    ]

    good, null, faulty, _ = pa.chunked_array(pylex.arrow.outline(column)).to_pylist()
    imports, (definition,) = pylex.parse(column[0].as_py()).outline()
    want = definition._asdict() | {"decorators": ["a"], "start_byte": 3, "end_byte": 26}
    del want["span"]
    assert (good["imports"], good["definitions"]) == ([imports[0]._asdict()], [want])
    assert (null, faulty["imports"], faulty["errors"][0]["line"]) == (None, None, 3)
    recovered = pa.chunked_array(pylex.arrow.outline(column, recover=True))[2].as_py()
    assert (len(recovered["definitions"]), len(recovered["errors"])) == (3, 2)


@pytest.mark.parametrize("link", ["a+", "-", "lambda:", "a if b else ", "a.b()."])
def test_the_deepest_trees_are_made_and_freed(link):
    code = f"""
import gc, threading, pylex
def work():
    tree = pylex.parse({link!r} * 200_000 + "a").to_ast()
    gc.collect()
    del tree
    print("freed")
threading.stack_size(2 << 20)
threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "freed\n"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
def test_ctrl_c_stops_a_conversion():
    tree = pylex.parse("a = b + 1\n" * 100_000)
    began = time.perf_counter()
    tree.to_ast()
    whole = time.perf_counter() - began
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    made = []
    try:
        signal.setitimer(signal.ITIMER_REAL, whole / 20)
        with pytest.raises(KeyboardInterrupt):
            made.extend(map(pylex.Tree.to_ast, [tree]))
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert made == []


def test_a_million_calls_leak_nothing():
    source = "import a\n@b\ndef c(): 'D.'; e = 1.5, 9**99, b'f', '\\ud800'"

    def call(times):
        for _ in range(times):
            tree = pylex.parse(source)
            tree.find(ast.Import), tree.outline(), tree.tokens.errors, pylex.ast.parse("a = 300")
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(tree.to_ast().body[0].__class__)

    before, after = call(1000), call(200_000)
    assert after[0] - before[0] < 100
    assert after[1] == before[1]
