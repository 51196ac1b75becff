"""Ask DuckDB for the most used names and the TODO comments of a folder of Python code.

Usage: python examples/query_repository.py FOLDER
"""

import sys

import duckdb

import pylex.arrow

tokens = pylex.arrow.scan(
    sys.argv[1], columns=["path", "type", "text", "start_row", "keyword", "error"]
)

print("The most used names")
duckdb.sql("""
    SELECT text AS name, count(*) AS uses FROM tokens
    WHERE type = 'NAME' AND keyword IS DISTINCT FROM 'hard'
    GROUP BY name ORDER BY uses DESC, name LIMIT 10
""").show()

print("TODO comments")
duckdb.sql("""
    SELECT path, start_row, text FROM tokens WHERE type = 'COMMENT' AND text LIKE '%TODO%'
""").show()

print("Files that did not lex")
duckdb.sql("SELECT path, start_row, error FROM tokens WHERE type = 'ERROR'").show()
