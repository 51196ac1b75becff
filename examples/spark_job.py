"""Add line counts, tokens and errors to Parquet that has Python sources in a `content` column.

Usage: spark-submit examples/spark_job.py INPUT OUTPUT
"""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

import pylex.arrow

TEXT, NUMBER = pa.string(), pa.int32()
POSITIONS = dict.fromkeys(["start_row", "start_column", "end_row", "end_column"], NUMBER)
TOKEN = pa.struct({"type": TEXT, "text": TEXT, **POSITIONS, "keyword": TEXT})
ERROR = pa.struct({"class": TEXT, "message": TEXT, "line": NUMBER, "offset": NUMBER})
COUNTS = dict.fromkeys(["code", "comment", "docstring", "blank"], NUMBER)
ADDED = pa.schema({**COUNTS, "tokens": pa.list_(TOKEN), "errors": pa.list_(ERROR)})


def add_columns(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        # One thread, because Spark already runs a task on each core.
        counts = pa.chunked_array(pylex.arrow.line_counts(batch["content"], threads=1))
        lexed = pa.chunked_array(pylex.arrow.tokens(batch["content"], threads=1))
        code, comment, docstring, blank, _ = counts.flatten()
        tokens, errors = lexed.flatten()
        # Spark takes no dictionaries, so `type` and `keyword` become plain strings.
        columns = [code, comment, docstring, blank, tokens.cast(pa.list_(TOKEN)), errors]
        table = pa.table(batch.columns + columns, names=batch.schema.names + ADDED.names)
        yield from table.to_batches()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    spark = SparkSession.builder.appName("pylex").getOrCreate()
    sources = spark.read.parquet(sys.argv[1])
    schema = StructType(sources.schema.fields + from_arrow_schema(ADDED).fields)
    sources.mapInArrow(add_columns, schema).write.parquet(sys.argv[2])
