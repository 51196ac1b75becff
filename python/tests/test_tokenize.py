"""The drop-in, held to the standard module of the running interpreter."""

import gc
import io
import pickle
import re
import subprocess
import sys
import threading
import tokenize as standard
import warnings
import weakref
from unittest import mock

import pytest

if sys.version_info < (3, 12):
    pytest.skip("the drop-in needs 3.12", allow_module_level=True)

from pylex import tokenize


def trace(generate, lines):
    """Every call of readline, token, warning and error, in order."""
    events = []
    pending = iter(lines)

    def readline():
        events.append("readline")
        return next(pending)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            for token in generate(readline):
                events.append(token)
        except (SyntaxError, SystemError, UnicodeError, LookupError, standard.TokenError) as error:
            events.append((type(error), error.args))
    return events + [(str(w.message), w.category, w.filename, w.lineno) for w in caught]


def is_listed_difference(source, expected):
    """Whether CPython's answer is one of those that docs/compatibility.md departs from."""
    shown = repr(expected)
    tokens = [event for event in expected if isinstance(event, standard.TokenInfo)]
    return (
        re.search(rb"\r(?!\n)", source)
        or "\ufffd" in shown
        or "SystemError" in shown
        or any(token.start[1] < 0 for token in tokens)
        or any(
            token.type == standard.FSTRING_MIDDLE and token.string.endswith("\r")
            for token in tokens
        )
    )


def without_window_offset(events, source):
    """Drops an offset that CPython counts in bytes or across several lines."""
    is_ordinary = source.isascii() and len(source.splitlines()) == 1
    counted = re.compile("line continuation|multi-line statement")

    def loosen(event):
        if event[0] is standard.TokenError and counted.search(event[1][0]) and not is_ordinary:
            return event[1][0], event[1][1][0]
        return event

    return [loosen(event) for event in events]


def is_compared(name, source, entry, lines):
    """Asserts that both modules do the same, unless the difference is a listed one."""
    expected = trace(getattr(standard, entry), lines)
    if is_listed_difference(source, expected):
        return False
    got = trace(getattr(tokenize, entry), lines)
    assert without_window_offset(got, source) == without_window_offset(expected, source), name
    return True


def assert_few_skipped(compared):
    assert compared.count(False) <= len(compared) // 12, f"{compared.count(False)} were skipped"


def test_cases_as_bytes(cases):
    assert_few_skipped(
        [
            is_compared(name, source, "tokenize", io.BytesIO(source).readlines())
            for name, source in cases.items()
        ]
    )


@pytest.mark.parametrize("keep_ends", [True, False])
def test_cases_as_text(cases, keep_ends):
    compared = []
    for name, source in cases.items():
        lines = [line.decode(errors="ignore") for line in io.BytesIO(source)]
        lines = lines if keep_ends else [line.rstrip("\r\n") or " " for line in lines]
        compared.append(is_compared(name, source, "generate_tokens", lines))
    assert_few_skipped(compared)


def test_corpus(corpus):
    sources = ((path, path.read_bytes()) for path in corpus)
    assert_few_skipped(
        [is_compared(path, it, "tokenize", io.BytesIO(it).readlines()) for path, it in sources]
    )


@pytest.mark.parametrize("line", ["a = 1\nb = 'é'\n", "x," * 3000 + "'é' 1_\n"])
def test_one_result_of_readline_is_one_row(line):
    assert trace(tokenize.generate_tokens, [line]) == trace(standard.generate_tokens, [line])


@pytest.mark.parametrize("codec", ["utf-7", "iso2022_jp", "big5hkscs", "mac_greek"])
def test_codecs_that_only_python_knows(codec):
    lines = io.BytesIO(f"# coding: {codec}\nx = 'α'\n".encode(codec)).readlines()
    assert trace(tokenize.tokenize, lines) == trace(standard.tokenize, lines)


def test_undecodable_bytes_are_an_error():
    with pytest.raises(SyntaxError, match="utf-8.*0xff") as caught:
        list(tokenize.tokenize(io.BytesIO(b"a\nb\n'\xff'\n").readline))
    assert caught.value.lineno == 3


def test_tokens_are_ordinary_token_infos():
    ours, theirs = (
        list(it.generate_tokens(io.StringIO("f(x)\n").readline)) for it in (tokenize, standard)
    )
    assert {type(token) for token in ours} == {standard.TokenInfo}
    assert list(map(hash, ours)) == list(map(hash, theirs))
    assert pickle.loads(pickle.dumps(ours)) == theirs
    assert ours[0]._replace(string="g").string == "g"
    assert ours[1].exact_type == standard.LPAR
    assert ours[0].line is ours[3].line


def test_a_dropped_token_leaves_no_trace_in_a_later_one():
    source = "if a:\n    b = [1, 2]\n" * 200
    expected = standard.generate_tokens(io.StringIO(source).readline)
    starts = []
    for number, token in enumerate(tokenize.generate_tokens(io.StringIO(source).readline)):
        twin = next(expected)
        assert (token, hash(token), hash(token.end)) == (twin, hash(twin), hash(twin.end))
        assert not hasattr(token, "note")
        if number % 7 == 0:
            token.note = "mine"
        if number % 5 == 0:
            starts.append((token.start, twin.start))
    assert all(ours == theirs for ours, theirs in starts)


def test_dropped_tokens_are_refilled_and_leak_nothing():
    def run():
        source = io.StringIO("".join(f"name{n} = 'a long string, {n}'\n" for n in range(5000)))
        return {id(token) for token in tokenize.generate_tokens(source.readline)}

    # Were each made anew, a third address would be in use while the older token is freed.
    assert len(run()) == 2
    blocks = sys.getallocatedblocks()
    for _ in range(10):
        run()
    assert sys.getallocatedblocks() - blocks < 500


def test_public_names_are_the_standard_ones():
    assert tokenize.__all__ == standard.__all__
    public = {name for name in dir(standard) if not name.startswith("_")}
    differing = {name for name in public if getattr(tokenize, name) is not getattr(standard, name)}
    assert differing == {"tokenize", "generate_tokens"}


def test_nothing_is_read_before_the_first_token():
    source = io.BytesIO(b"a\nb\n")
    tokens = tokenize.tokenize(source.readline)
    assert source.tell() == 0
    next(tokens)
    tokens.close()
    assert (list(tokens), source.tell()) == ([], 2)


def test_exceptions_of_readline_pass_through_and_end_the_iteration():
    tokens = tokenize.generate_tokens(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        next(tokens)
    assert list(tokens) == []


@pytest.mark.parametrize(
    ("entry", "lines"),
    [("generate_tokens", [b"x"]), ("generate_tokens", [None]), ("tokenize", [b"x\n", "y\n"])],
)
def test_a_wrong_type_is_a_type_error(entry, lines):
    with pytest.raises(TypeError, match="readline"):
        list(getattr(tokenize, entry)(iter(lines).__next__))


def test_a_lone_surrogate_is_refused():
    lines = ["a\n", "'\ud800'\n"]
    assert trace(tokenize.generate_tokens, lines) == trace(standard.generate_tokens, lines)


def test_a_warning_can_be_an_error():
    def failure(module):
        with warnings.catch_warnings(action="error"), pytest.raises(standard.TokenError) as caught:
            list(module.generate_tokens(io.StringIO('f"\\{a}"\n').readline))
        return caught.value.args

    assert failure(tokenize) == failure(standard)


@pytest.mark.parametrize("kind", [SyntaxError, IndentationError])
@pytest.mark.parametrize("message", ["no", "unterminated triple-quoted string literal"])
def test_a_syntax_error_of_readline_is_treated_as_the_tokenizers(kind, message):
    def lines():
        yield "x\n"
        raise kind(message, ("a.py", 3, 4, "text"))

    assert trace(tokenize.generate_tokens, lines()) == trace(standard.generate_tokens, lines())


@pytest.mark.parametrize("module", [standard, tokenize])
def test_patching_detect_encoding_takes_effect(module):
    with mock.patch.object(module, "detect_encoding", return_value=("latin-1", [b"\xe9\n"])):
        tokens = list(tokenize.tokenize(io.BytesIO().readline))
    assert [token.string for token in tokens[:2]] == ["latin-1", "é"]


def test_reentering_from_readline_is_refused():
    tokens = tokenize.generate_tokens(lambda: next(tokens))
    with pytest.raises(ValueError, match="already executing"):
        next(tokens)


def test_threads_can_share_an_iterator():
    pending = iter(["a b c\n"] * 20_000)
    tokens = tokenize.generate_tokens(lambda: next(pending, ""))
    seen = []

    def drain():
        while True:
            try:
                return seen.extend(tokens)
            except ValueError:  # as for a generator that another thread is running
                continue

    threads = [threading.Thread(target=drain) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(seen)) == len(seen) == 80_001


def test_a_cycle_through_readline_is_collected():
    class Tool:
        def readline(self):
            return "x\n"

    tool = Tool()
    tool.tokens = tokenize.generate_tokens(tool.readline)
    alive = weakref.ref(tool)
    del tool
    gc.collect()
    assert alive() is None


def python(*args, **options):
    done = subprocess.run([sys.executable, *args], capture_output=True, check=False, **options)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("flags", [[], ["-e"]])
@pytest.mark.parametrize("source", [b"if a:\n  f'{b}'  # c\n", b"a = (1,\n"])
def test_running_the_module(tmp_path, flags, source):
    path = tmp_path / "a.py"
    path.write_bytes(source)
    for args, options in [([path], {}), ([], {"input": source})]:
        expected = python("-m", "tokenize", *flags, *args, **options)
        assert python("-m", "pylex.tokenize", *flags, *args, **options) == expected


def test_install_reaches_earlier_imports():
    # Only pylex ends a line at a lone CR.
    script = """
from tokenize import generate_tokens
import pylex.tokenize
pylex.tokenize.install()
print(list(generate_tokens(iter(["a\\rb"]).__next__))[2].start)
"""
    assert python("-c", script) == (0, b"(2, 0)\n", b"")


def test_install_leaves_the_standard_functions_as_they_are():
    script = """
import inspect, io, tokenize, pylex.tokenize
pylex.tokenize.install()
tokenize.detect_encoding = lambda readline: ("latin-1", [])
print(next(tokenize.tokenize(io.BytesIO().readline)).string)
print(*(inspect.getsource(it.generate_tokens)[:3] for it in (tokenize, pylex.tokenize)))
"""
    assert python("-c", script) == (0, b"latin-1\ndef def\n", b"")
