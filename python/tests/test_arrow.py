"""Arrow columns, read back through PyArrow, Polars and DuckDB."""

import _thread
import io
import keyword
import sys
import threading
import time
import token
import tokenize

import pytest

import pylex
import pylex.arrow

duckdb, pl, pa = map(pytest.importorskip, ["duckdb", "polars", "pyarrow"])

TARGET = "{}.{}".format(*sys.version_info)
needs_modern_tokenizer = pytest.mark.skipif(sys.version_info < (3, 12), reason="another tokenizer")
STATUS = dict.fromkeys(keyword.kwlist, "hard") | dict.fromkeys(keyword.softkwlist, "soft")


def standard_rows(source):
    return [
        (
            token.tok_name[t.type],
            t.string,
            *t.start,
            *t.end,
            STATUS.get(t.string) if t.type == token.NAME else None,
        )
        for t in tokenize.tokenize(io.BytesIO(source).readline)
    ]


def values(column):
    return pa.chunked_array(column).to_pylist()


READERS = {
    "pyarrow": lambda table: list(zip(*pa.table(table).to_pydict().values(), strict=True)),
    "polars": lambda table: pl.DataFrame(table).rows(),
    "duckdb": lambda table: duckdb.from_arrow(table).fetchall(),
}


def in_groups(paths):
    return (paths[at : at + 100] for at in range(0, len(paths), 100))


@needs_modern_tokenizer
def test_scan_equals_cpython(corpus):
    for paths in in_groups(corpus):
        expected = [
            (str(path), *row, None, None)
            for path in paths
            for row in standard_rows(path.read_bytes())
        ]
        for name, read in READERS.items():
            assert read(pylex.arrow.scan(paths, target=TARGET)) == expected, name


@needs_modern_tokenizer
def test_token_lists_equal_cpython(corpus):
    for paths in in_groups(corpus):
        sources = [path.read_bytes() for path in paths]
        expected = list(map(standard_rows, sources))
        result = pylex.arrow.tokens(pa.array(sources), target=TARGET)
        for rows in (
            values(result),
            pl.Series(result).to_list(),
            [row[0] for row in READERS["duckdb"](pa.table({"it": pa.chunked_array(result)}))],
        ):
            assert [[tuple(t.values()) for t in row["tokens"]] for row in rows] == expected


@pytest.mark.parametrize(
    "kind", ["string", "large_string", "string_view", "binary", "large_binary", "binary_view"]
)
def test_every_column_type_row_for_row(kind):
    array = pa.array(["skipped", "é = 1  # a comment\n", None, "x = )\n", ""], getattr(pa, kind)())
    error = {"class": "SyntaxError", "message": "unmatched ')'", "line": 1, "offset": 5}
    as_given = str if "string" in kind else str.encode
    lead = [] if "string" in kind else ["utf-8"]
    for column in (
        array[1:],
        pa.chunked_array([array[1:3], array[:0], array[3:]]),
        pl.Series(array)[1:],
        pa.DictionaryArray.from_arrays(pa.array([1, None, 3, 4], pa.int8()), array),
        pa.DictionaryArray.from_arrays([0, 1, 2, 3, 4], array)[1:],
    ):
        assert values(pylex.arrow.strip(column)) == [
            {"source": as_given("é = 1\n"), "errors": []},
            None,
            {"source": None, "errors": [error]},
            {"source": as_given(""), "errors": []},
        ]
        counts = values(pylex.arrow.line_counts(column))
        assert [row and row["code"] for row in counts] == [1, None, None, 0]
        faulty = values(pylex.arrow.tokens(column, columns=["text"]))[2]
        assert faulty == {
            "tokens": [{"text": text} for text in [*lead, "x", "="]],
            "errors": [error],
        }


def test_a_string_that_is_not_utf8_fails_only_its_row():
    column = pa.array([b"a\xf0", b"x = '\xff'\n", b"x\n"]).view(pa.string())
    rows = values(pylex.arrow.strip(column))
    assert [row["source"] for row in rows] == [None, None, "x\n"]
    assert "utf-8" in rows[0]["errors"][0]["message"]


def test_options_and_empty_columns():
    (row,) = values(pylex.arrow.line_counts(pa.array(["$\n#\n$\n"]), recover=True, mode="parser"))
    assert (row["code"], row["comment"], len(row["errors"])) == (2, 1, 2)
    assert values(pylex.arrow.tokens(pa.array([], pa.string()))) == []
    assert values(pylex.arrow.tokens(pa.array([None]))) == [None]
    with pytest.raises(TypeError, match="string or binary"):
        pylex.arrow.tokens(pa.array([1]))
    with pytest.raises(ValueError, match="no column"):
        pylex.arrow.scan(".", columns=["kind"])


def test_many_chunks_keep_their_order():
    column = pa.array([f"x{number}" + " " * 5000 for number in range(2000)])
    result = pa.chunked_array(pylex.arrow.strip(column, threads=3))
    assert result.num_chunks > 1
    assert result.flatten()[0].to_pylist() == column.to_pylist()


def test_scan_drops_no_file(tmp_path):
    (tmp_path / "bad.py").write_bytes(b"# coding: latin-1\n\xe9 $\n")
    paths = [tmp_path, tmp_path / "missing.py"]
    table = pa.table(
        pylex.arrow.scan(paths, columns=["exact_type", "end_byte", "error"], mode="parser")
    )
    table.validate(full=True)
    name, bad, missing = READERS["pyarrow"](table)
    assert (name, bad) == (("NAME", 19, None), ("ERROR", 20, "SyntaxError: invalid syntax"))
    assert missing[2].startswith("OSError")
    with pytest.raises(pa.ArrowException, match=r"bad\.py.*invalid syntax"):
        pa.table(pylex.arrow.scan(paths, columns=["text"]))


def test_scan_streams_and_can_be_left_early():
    reader = pa.RecordBatchReader.from_stream(pylex.arrow.scan([tokenize.__file__] * 100_000))
    assert 0 < reader.read_next_batch().num_rows < 200_000
    reader.close()


def test_batches_of_a_scan_combine(tmp_path):
    for number in range(130):
        (tmp_path / f"{number}.py").write_text("if x: y\n")
    (tmp_path / "long.py").write_text("x," * 150_000 + "$")
    table = pa.table(pylex.arrow.scan(tmp_path))
    table.validate(full=True)
    for column, groups in [("path", 131), ("type", 6), ("keyword", 2), ("error", 2)]:
        assert table.group_by(column).aggregate([]).num_rows == groups
    assert table.drop_null().num_rows == 0
    assert table["error"][-1].as_py() == "SyntaxError: invalid syntax"
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table)
    assert pa.ipc.open_file(sink.getvalue()).read_all() == table


def test_a_requested_schema_is_answered_by_name(tmp_path):
    (tmp_path / "a.py").write_text("ab" + " " * 200 + "c")
    scan = pylex.arrow.scan(tmp_path, columns=["start_column", "end_column"], mode="parser")

    def read(**fields):
        return pa.RecordBatchReader.from_stream(scan, pa.schema(fields)).read_all()

    first = read(end_column=pa.int64(), start_column=pa.int16(), type=pa.string()).to_pylist()[0]
    assert first == {"end_column": 2, "start_column": 0, "type": "NAME"}
    with pytest.raises(pa.ArrowException, match="202"):
        read(start_column=pa.int8(), end_column=pa.int8())
    with pytest.raises(ValueError, match="no column"):
        read(begin=pa.int32(), end=pa.int32())


def test_column_results_answer_a_requested_type_by_name():
    result = pylex.arrow.tokens(
        pa.array(["ab", " " * 200 + "\n"]), columns=["start_byte", "end_byte"]
    )

    def read(**fields):
        wanted = pa.struct({"tokens": pa.large_list(pa.struct(fields))})
        return pa.chunked_array(result, type=wanted).to_pylist()

    first = read(end_byte=pa.int64(), start_byte=pa.int64())[0]["tokens"][0]
    assert (len(result), first) == (2, {"end_byte": 2, "start_byte": 0})
    with pytest.raises(pa.ArrowException, match="200"):
        read(start_byte=pa.int8(), end_byte=pa.int8())
    with pytest.raises(ValueError, match="no field"):
        read(first=pa.int32(), last=pa.int32())


def test_refusals_and_omitted_errors_have_entries(tmp_path):
    sources = [b"# coding: utf-7\n", b"$\n" * 1200]
    refused, capped = values(pylex.arrow.line_counts(pa.array(sources), recover=True))
    assert (refused["code"], refused["errors"][0]["class"]) == (None, "LookupError")
    assert (len(capped["errors"]), capped["errors"][-1]["class"]) == (1001, "Omitted")
    for number, source in enumerate(sources):
        (tmp_path / f"{number}.py").write_bytes(source)
    (tmp_path / "empty").mkdir()
    scan = pylex.arrow.scan([tmp_path, tmp_path / "empty"], columns="error", recover=True)
    errors = pa.table(scan)["error"].drop_null().to_pylist()
    assert errors[0].startswith("LookupError")
    assert errors[-2:] == [
        "Omitted: 200 more errors are not listed",
        "OSError: no Python files in this folder",
    ]


def test_ctrl_c_interrupts_a_reader():
    scan = pylex.arrow.scan([tokenize.__file__] * 300_000, columns=["type"], threads=1)
    threading.Timer(0.1, _thread.interrupt_main).start()

    seen = {}

    def read():
        try:
            pa.table(scan)
        except pa.ArrowInvalid as error:
            seen["error"] = error
            time.sleep(0)

    with pytest.raises(KeyboardInterrupt):
        read()
    assert "the scan was interrupted" in str(seen["error"])


def test_a_scan_names_the_cells_of_notebooks(notebook):
    (notebook.parent / "a.py").write_text("x")
    (notebook.parent / "z.ipynb").write_text("[")
    rows = pa.table(pylex.arrow.scan(notebook.parent)).to_pylist()
    names = [(row["cell"], row["text"]) for row in rows if row["type"] == "NAME"]
    assert names == [(None, "x"), (2, "import"), (2, "a"), (4, "await"), (4, "b"), (4, "return")]
    assert rows[-1]["error"].startswith("OSError: malformed notebook")


def test_counts_of_bytes_and_compact_stripping():
    sources = pa.array(["'é'\n# a\nx  # b\n"])
    counts = pylex.arrow.line_counts(sources, columns=["docstring_bytes", "comment_bytes"])
    want = {"docstring_bytes": 4, "comment_bytes": 6, "errors": []}
    assert pa.chunked_array(counts).to_pylist() == [want]
    stripped = pylex.arrow.strip(sources, docstrings=True, compact=True)
    assert pa.chunked_array(stripped)[0]["source"].as_py() == "x\n"
    with pytest.raises(ValueError, match="not one of code"):
        pylex.arrow.line_counts(sources, columns=["words"])
