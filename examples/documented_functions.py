"""With DuckDB, drop the files that do not compile, and write the documented functions of the rest.

Usage: python examples/documented_functions.py FOLDER OUTPUT.parquet
"""

import sys

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

import pylex.arrow

if len(sys.argv) != 3:
    sys.exit(__doc__)
pattern = f"{sys.argv[1]}/**/*.py"
files = pa.table(duckdb.sql("SELECT filename, content FROM read_blob(?)", params=[pattern]))
files = files.filter(
    pc.struct_field(pa.chunked_array(pylex.arrow.check(files["content"])), "valid")
)
files = files.append_column("outline", pa.chunked_array(pylex.arrow.outline(files["content"])))

# The code is null where it is not UTF-8.
duckdb.sql("""
    SELECT filename, it.qualified_name AS name, it.line, it.docstring,
        try(decode(content[it.start_byte + 1 : it.end_byte])) AS code
    FROM (SELECT filename, content, unnest(outline.definitions) AS it FROM files)
    WHERE it.kind != 'class' AND it.docstring != ''
""").write_parquet(sys.argv[2])
