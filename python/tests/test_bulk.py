"""The bulk API and the command that comes with the package."""

import _thread
import ast
import errno
import gc
import io
import itertools
import os
import pickle
import resource
import subprocess
import sys
import sysconfig
import threading
import token
import tokenize
import weakref
from pathlib import Path

import pytest

import pylex

TARGET = "{}.{}".format(*sys.version_info)
needs_modern_tokenizer = pytest.mark.skipif(sys.version_info < (3, 12), reason="another tokenizer")


@needs_modern_tokenizer
def test_tokens_and_buffers_equal_the_standard_module(corpus):
    for path in corpus[:20]:
        source = path.read_bytes()
        expected = list(tokenize.tokenize(io.BytesIO(source).readline))
        tokens = pylex.lex(source, target=TARGET)
        assert [(t.type, t.text, t.start, t.end, t.line) for t in tokens] == [
            (token.tok_name[t.type], *t[1:]) for t in expected
        ]
        assert list(tokens.kinds) == [t.exact_type for t in expected]
        utf8, spans = tokens.utf8, list(zip(tokens.starts, tokens.ends, strict=True))
        assert [utf8[a:b].decode() for a, b in spans[1:]] == [t.string for t in expected[1:]]


def test_tokens_are_a_sequence():
    tokens = pylex.lex("if é: match\n")
    assert [t.keyword for t in tokens[:4]] == ["hard", None, None, "soft"]
    assert (tokens[-1].type, tokens[2].exact_type, tokens[1].span) == ("ENDMARKER", "COLON", (3, 4))
    assert tokens[::-1] == list(reversed(tokens)) == list(tokens)[::-1]
    for index in (6, -7, 10**30):
        with pytest.raises(IndexError):
            tokens[index]


@pytest.mark.parametrize(
    "source", ["x = 'a\n", "é = (]\n", "if x:\n  a\n b\n", "if x:\n\ta\n        b\n"]
)
def test_errors_are_the_compilers_and_pickle(source):
    with pytest.raises(SyntaxError) as expected:
        compile(source, "<string>", "exec")
    with pytest.raises(SyntaxError) as caught:
        pylex.lex(source)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value)), *pylex.check(source)):
        assert type(error) is expected.type
        assert (error.msg, error.lineno) == (expected.value.msg, expected.value.lineno)
        assert error.text.strip() == expected.value.text.strip()


def test_options():
    assert [error.lineno for error in pylex.check("012\n$\n", recover=True)] == [1, 2]
    assert pylex.check("012\n$\n", mode="tokenize") == []
    assert pylex.lex("t''", target="3.13")[0].type == "NAME"
    assert pylex.lex("x # type: int", mode="parser", type_comments=True)[1].text == "int"
    assert [(str(w), w.lineno) for w in pylex.lex("1if x else y").warnings] == [
        ("invalid decimal literal", 1)
    ]
    with pytest.raises(ValueError, match=r"3\.12, 3\.13"):
        pylex.lex("", target="2.7")


def test_bad_sources_are_refused():
    with pytest.raises(UnicodeEncodeError, match="surrogates"):
        pylex.lex("'\ud800'")
    with pytest.raises(TypeError, match="str or bytes"):
        pylex.lex(None)


def test_line_counts_and_strip():
    source = '# coding: latin-1\n"""é"""\n\nx = "é"  # why\n'
    assert pylex.line_counts(source) == pylex.line_counts(pylex.lex(source)) == (1, 1, 1, 1)
    assert pylex.strip(source) == source.replace("  # why", "")
    assert (
        pylex.strip(source.encode("latin-1"), docstrings=True)
        == b'# coding: latin-1\n\n\nx = "\xe9"\n'
    )
    broken = "f'a\ny  # why\n"
    assert pylex.strip(broken, recover=True) == "f'a\ny\n"
    with pytest.raises(SyntaxError):
        pylex.strip("'")


@pytest.mark.parametrize("threads", [1, 3, None])
def test_paths_come_in_order_with_their_errors(tmp_path, threads):
    names = [f"{number:04}.py" for number in range(2100)]
    for name in names:
        (tmp_path / name).write_text("'" if name == "0007.py" else f"x{name[:4]}\n")
    paths = [tmp_path, tmp_path / "missing.py"]
    *lexed, missing = pylex.lex_paths(paths, threads=threads)
    assert [Path(tokens.path).name for tokens in lexed] == names
    assert (lexed[2099][1].text, len(missing)) == ("x2099", 0)
    errors = [(type(e), Path(e.filename).name) for e in pylex.check_paths(paths, threads=threads)]
    assert errors == [(SyntaxError, "0007.py"), (FileNotFoundError, "missing.py")]
    assert pylex.check_paths(tmp_path, exclude="0007.py") == []


def test_spans_index_what_was_passed(tmp_path):
    text = 's = "é€𝄞"; old = f"é{old}"\r\n# é\nold\n'
    sources = [text, text.encode(), text.encode("utf-8-sig")]
    for codec in ("latin-1", "gb18030", "iso2022_jp"):
        sources.append(f"# coding: {codec}\n{text}".encode(codec, "ignore"))
    for source in sources:
        results = [pylex.lex(source)]
        if isinstance(source, bytes):
            (tmp_path / "a.py").write_bytes(source)
            results += pylex.lex_paths(tmp_path)
        codec = results[0].encoding
        for tokens in results:
            pieces = [source[slice(*t.span)] for t in tokens if t.type != "ENCODING"]
            pieces += [source[slice(*span)] for span in tokens.fstring_spans()]
            *texts, template = [piece.decode(codec) if codec else piece for piece in pieces]
            assert texts == [t.text for t in tokens if t.type != "ENCODING"]
            assert template.replace("é", "") == 'f"{old}"'


def test_token_types_are_constants():
    kinds = pylex.TokenType
    first = pylex.lex("(a)")[0]
    assert (first.type, first.exact_type) == ("OP", "LPAR")
    assert first.type is kinds.OP is pickle.loads(pickle.dumps(first.type))
    assert set(kinds) >= set(token.tok_name.values()) - {"N_TOKENS", "NT_OFFSET"}
    stub = ast.parse(Path(pylex.__file__).with_name("_types.pyi").read_text())
    assert {line.value.value for line in stub.body[-1].body} == set(kinds)


def test_a_loop_over_tokens_copies_nothing_large():
    tokens = pylex.lex("x=[" + "1," * 40_000 + "'''\n'''," + "$," * 40_000 + "]\n", recover=True)
    assert len({id(line) for line in [t.line for t in [*tokens, *tokens[::-7]] if t.line]}) == 3
    assert tokens.errors is tokens.errors
    assert tokens.errors[0].text is tokens.errors[-1].text
    assert tokens.utf8 is tokens.utf8
    assert tokens.kinds.obj is tokens.kinds.obj
    starts = tokens.starts
    assert not isinstance(starts.obj, bytes)
    del tokens
    gc.collect()
    assert (starts[:4].tolist(), starts.readonly) == ([0, 1, 2, 3], True)


def test_errors_past_the_cap_are_counted():
    tokens = pylex.lex("$\n" * 1500, recover=True)
    assert (len(tokens.errors), tokens.omitted_errors) == (1000, 500)
    last = pylex.check("$\n" * 1500, recover=True)[-1]
    assert (last.lineno, last.text, last.__notes__) == (
        1000,
        "$\n",
        ["500 more errors are not listed"],
    )


def test_a_raised_error_keeps_nothing_alive():
    class Marker:
        pass

    def fail(marker):
        tokens = pylex.lex("$", recover=True)
        first = tokens[0]
        try:
            raise tokens.errors[0]
        except SyntaxError:
            return first, weakref.ref(marker)

    _, alive = fail(Marker())
    gc.collect()
    assert alive() is None


def test_a_file_that_failed_has_no_line_counts(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n'\n# c\n")
    faulty, missing = pylex.lex_paths([tmp_path, tmp_path / "missing.py"])
    with pytest.raises(SyntaxError, match=r"a\.py"):
        pylex.line_counts(faulty)
    with pytest.raises(FileNotFoundError) as caught:
        pylex.line_counts(missing)
    assert (caught.value.errno, caught.value.strerror) == (errno.ENOENT, os.strerror(errno.ENOENT))
    assert pylex.line_counts(*pylex.lex_paths(tmp_path, recover=True)) == (2, 1, 0, 0)


def test_a_folder_that_yields_nothing_is_an_error(tmp_path):
    (tmp_path / ".cache").mkdir()
    (tmp_path / ".cache" / "a.py").write_text("x  # type: int\n")
    (error,) = pylex.check_paths(tmp_path)
    assert (type(error), error.filename) == (FileNotFoundError, str(tmp_path))
    assert "hidden folder" in error.strerror
    assert pylex.check_paths(tmp_path, hidden=True) == []
    (tokens,) = pylex.lex_paths(tmp_path, hidden=True, mode="parser", type_comments=True)
    assert tokens[1].type == "TYPE_COMMENT"
    with pytest.raises(ValueError, match="type comments"):
        pylex.lex_paths(tmp_path, type_comments=True)


@pytest.mark.parametrize("recover", [False, True])
def test_a_codec_that_only_python_has_is_no_syntax_error(tmp_path, recover):
    source = b"# coding: utf-7\nx = 1\n"
    for function in (pylex.lex, pylex.check, pylex.strip, pylex.line_counts):
        with pytest.raises(LookupError, match="utf-7"):
            function(source, recover=recover)
    (tmp_path / "a.py").write_bytes(source)
    assert [type(error) for error in pylex.check_paths(tmp_path, recover=recover)] == [OSError]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_run_that_has_begun_fails_after_a_fork():
    fresh, begun = (pylex.lex_paths([tokenize.__file__] * count) for count in (2, 1000))
    next(begun)
    if (child := os.fork()) == 0:
        try:
            count = len(list(fresh))
            next(begun)
        except OSError:
            del begun
            os._exit(count)
        finally:
            os._exit(99)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
    assert sum(1 for _ in begun) == 999


def test_ctrl_c_interrupts_a_long_run():
    timer = threading.Timer(0.05, _thread.interrupt_main)
    lexed = pylex.lex_paths([tokenize.__file__] * 200_000)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        sum(map(len, lexed))
    assert next(lexed, None) is not None


def test_a_million_calls_leak_nothing():
    calls = [lambda n: pylex.lex(f"x{n} = 1")[0].text, lambda n: pylex.check(f"x{n} = '")]
    if sys.version_info >= (3, 12):
        from pylex import tokenize as ours

        calls.append(lambda n: list(ours.generate_tokens(iter([f"x{n} = 1"]).__next__)))
        calls.append(lambda n: next(ours.tokenize(iter([b"x%d" % n]).__next__)))

    def usage_after(count):
        for number, call in zip(range(count), itertools.cycle(calls)):
            call(number)
        resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
        return sys.getallocatedblocks(), resident_pages * resource.getpagesize()

    if not Path("/proc/self/statm").exists():
        pytest.skip("needs /proc")
    (blocks, resident), (later_blocks, later_resident) = (
        usage_after(100_000),
        usage_after(1_000_000),
    )
    assert later_blocks - blocks < 1000
    # One lost allocation in any of the calls adds 8 MB. The kernel may add a huge page of 2 MB.
    assert later_resident - resident < 5 << 20


def test_the_command_is_installed():
    command = [Path(sysconfig.get_path("scripts"), "pylex"), "check", "--format", "concise", "-"]
    done = subprocess.run(command, input=b"x = )\n", capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"<stdin>:1:5: error: unmatched ')'\n")


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="only 3.11 is refused")
def test_the_drop_in_says_why_it_is_missing():
    with pytest.raises(ImportError, match=r"3\.12 to 3\.15"):
        import pylex.tokenize  # noqa: F401


def test_replace_gives_what_was_given():
    assert pylex.lex("é = old\r\n").replace({2: "new", -1: "#"}) == "é = new\r\n#"
    assert pylex.lex(b"\xef\xbb\xbfold\r").replace({1: "é"}) == b"\xef\xbb\xbf\xc3\xa9\r"
    # Python would write this character of cp932 with other bytes.
    source = b"# coding: cp932\nold = '\x87\x90'\n"
    assert pylex.lex(source).replace({3: "new"}) == source.replace(b"old", b"new")
    for index in (9, -10):
        with pytest.raises(IndexError):
            pylex.lex("x").replace({index: ""})
    with pytest.raises(UnicodeEncodeError, match="token 3"):
        pylex.lex(b"# coding: ascii\nx\n").replace({3: "é"})


CODECS = "latin-1 cp1252 cp852 koi8-r shift_jis cp932 euc_jp euc_kr cp949 gb2312 gbk gb18030 big5"


@pytest.mark.parametrize("codec", [*CODECS.split(), "iso2022_jp", "iso2022_jp_1", "iso2022_jp_ext"])
def test_replace_writes_all_that_the_codec_holds(codec):
    def survives(character):
        return character.encode(codec, "ignore").decode(codec, "ignore") == character

    text = "".join(filter(survives, map(chr, range(0xA0, 0x10100))))
    head = f"# coding: {codec}\n"
    tokens = pylex.lex(f"{head}'{text[-1]}' '{text[-1]}'\n".encode(codec))
    assert tokens.replace({3: f"'{text}'"}).decode(codec) == f"{head}'{text}' '{text[-1]}'\n"


def test_counts_have_bytes_beside_their_items():
    source = "'é'\n# a\nx  # b\n"
    counts = pickle.loads(pickle.dumps(pylex.line_counts(source)))
    assert (counts, counts.comment_bytes, counts.docstring_bytes) == ((1, 1, 1, 0), 6, 4)
    assert pylex.strip(source, docstrings=True, compact=True) == "x\n"


def test_a_notebook_comes_cell_by_cell(notebook):
    first, last = pylex.lex_paths(notebook.parent)
    assert (first.path, first.cell, last.cell) == (str(notebook), 2, 4)
    assert [token.text for token in first][:4] == ["...", "\n", "import", "a"]
    assert [(it.cell, len(it.outline().imports)) for it in pylex.parse_paths(notebook)] == [
        (2, 1),
        (4, 0),
    ]
    (error,) = pickle.loads(pickle.dumps(pylex.check_paths(notebook)))
    assert (error.filename, error.cell, error.lineno) == (str(notebook), 4, 2)
    with pytest.raises(ValueError, match="cell 2: a cell cannot be edited"):
        first.replace({})
    notebook.write_text("{")
    assert "malformed notebook: EOF" in pylex.check_paths(notebook)[0].strerror
