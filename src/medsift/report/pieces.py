"""Cuts tables into the small files that static/store.js loads on demand.

A piece is a script, since a page opened from disk may run files but not fetch them. It holds
Arrow IPC, gzipped and in Base64, so nothing from a user's data is ever read as code.
"""

from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection
from isal import igzip, isal_zlib

Save = Callable[[str, bytes], object]  # Takes a path inside the explorer's folder, and content.


class Layout(NamedTuple):
    """How one table is stored. If it has a column `key`, the query sorts by that."""

    sql: str
    size: int = 4096  # Rows in a piece.
    apart: Sequence[str] = ()  # Long columns, which get smaller pieces of their own.
    apart_size: int = 512  # It divides `size`.
    choices: Sequence[str] = ()  # Columns whose distinct values a filter offers.


def save_table(
    database: DuckDBPyConnection, name: str, layout: Layout, save: Save
) -> dict[str, Any]:
    """Save the pieces one by one, and return what the page needs to find its way in them."""
    batches = database.sql(layout.sql).to_arrow_reader(layout.size)
    columns = batches.schema.names
    parts = [(name, layout.size, [column for column in columns if column not in layout.apart])]
    if layout.apart:
        parts.append((f"{name}-text", layout.apart_size, list(layout.apart)))
    rows, version, filled = 0, 0, set()
    keys: list[str | int] = []
    choices: dict[str, set[str | None]] = {column: set() for column in layout.choices}
    for batch in map(_repeatable, batches):
        for folder, size, own in parts:
            for start in range(0, len(batch), size):
                piece = f"{folder}/{(rows + start) // size}"
                script = _script(piece, batch.select(own).slice(start, size))
                version = isal_zlib.crc32(script, version)
                save(f"data/{piece}.js", script)
        rows += len(batch)
        keys += batch["key"][:1].to_pylist() if "key" in columns else []
        filled |= {column for column in columns if batch[column].null_count < len(batch)}
        for column, values in choices.items():
            values.update(batch[column].unique().to_pylist())
    return {
        "rows": rows,
        "parts": [{"folder": folder, "size": size, "columns": own} for folder, size, own in parts],
        "keys": keys,
        "empty": [column for column in columns if column not in filled],
        "choices": {column: sorted(filter(None, values)) for column, values in choices.items()},
        "version": version,  # Keeps a browser from mixing in the pieces of an earlier run.
    }


def _repeatable(batch: pa.RecordBatch) -> pa.RecordBatch:
    """DuckDB leaves stray bytes behind a null, which would differ from run to run."""

    def zeroed(column: pa.Array) -> pa.Array:
        if not (column.null_count and pa.types.is_primitive(column.type)):
            return column
        values = column.fill_null(pa.scalar(0).cast(column.type)).buffers()[1]
        return pa.Array.from_buffers(column.type, len(column), [column.buffers()[0], values])

    return pa.record_batch(list(map(zeroed, batch.columns)), batch.schema)


def _compact(column: pa.Array) -> pa.Array:
    """Text that repeats is stored, and so decoded by the browser, only once."""
    if not pa.types.is_string(column.type):
        return column
    encoded = column.dictionary_encode()
    return encoded if 0 < 2 * len(encoded.dictionary) < len(column) else column


def _script(name: str, batch: pa.RecordBatch) -> bytes:
    batch = pa.record_batch(list(map(_compact, batch.columns)), batch.schema.names)
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, batch.schema) as writer:
        writer.write_batch(batch)
    packed = igzip.compress(stream.getvalue(), compresslevel=1, mtime=0)
    return b'piece("%s", "%s");\n' % (name.encode(), b64encode(packed))
