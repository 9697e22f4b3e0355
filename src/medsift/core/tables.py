"""Moves Arrow tables into and out of a database a piece at a time, so that it can spill them."""

from collections.abc import Iterator

import pyarrow as pa
from duckdb import DuckDBPyConnection


def append(database: DuckDBPyConnection, name: str, rows: pa.Table) -> None:
    """Add rows to a table, which the first call creates."""
    database.register("appended", rows)
    database.execute(
        f"CREATE TABLE IF NOT EXISTS {name} AS FROM appended LIMIT 0;"
        f"INSERT INTO {name} FROM appended"
    )
    database.unregister("appended")


def batches(database: DuckDBPyConnection, query: str, size: int) -> Iterator[pa.Table]:
    """A query's rows in at least one piece. The database stays free for other statements."""
    reader = database.cursor().sql(query).to_arrow_reader(size)
    yield pa.table(next(reader, reader.schema.empty_table()))
    yield from map(pa.table, reader)
