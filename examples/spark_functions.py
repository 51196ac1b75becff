"""Drop the sources that do not compile, and write a row for each documented function of the rest.

The input is Parquet with Python sources, as text, in a `content` column.

Usage: spark-submit examples/spark_functions.py INPUT OUTPUT
"""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import SparkSession

import pylex.arrow

SCHEMA = "name string, docstring string, code string"


def documented_functions(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        # One thread, because Spark already runs a task on each core.
        checked = pa.chunked_array(pylex.arrow.check(batch["content"], threads=1))
        sources = pa.chunked_array([batch["content"]]).filter(pc.struct_field(checked, "valid"))
        outlines = pa.chunked_array(pylex.arrow.outline(sources, threads=1))
        definitions = pc.struct_field(outlines, "definitions").to_pylist()
        rows = [
            {
                "name": it["qualified_name"],
                "docstring": it["docstring"],
                "code": source[it["start_byte"] : it["end_byte"]].decode(),
            }
            for source, found in zip(sources.cast("binary").to_pylist(), definitions, strict=True)
            for it in found
            if it["kind"] != "class" and it["docstring"]
        ]
        if rows:
            yield pa.RecordBatch.from_pylist(rows)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    spark = SparkSession.builder.appName("pylex").getOrCreate()
    contents = spark.read.parquet(sys.argv[1]).select("content")
    contents.mapInArrow(documented_functions, SCHEMA).write.parquet(sys.argv[2])
