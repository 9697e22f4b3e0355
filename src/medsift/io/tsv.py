"""Writes the tab-separated results that people open in spreadsheets."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import any_of, rewrite
from medsift.core.strings import bytes_of, holding

DIGITS = 6
ROWS_AT_ONCE = 200_000


def write_tsv(table: pa.Table, path: Path) -> None:
    """Write one line per row. No cell can split a row or be read as a formula."""
    stream_tsv(table.to_batches(ROWS_AT_ONCE), table.column_names, path)


def stream_tsv(batches: Iterable[pa.RecordBatch], columns: list[str], path: Path) -> None:
    """As `write_tsv`, for a table that need not fit in memory."""
    with path.open("wb") as file:
        file.write("\t".join(columns).encode() + b"\n")
        for batch in batches:
            cells = [_cells(batch[name]) for name in columns]
            cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "", null_handling="replace")
            lines = pc.binary_join_element_wise(*cells, "\t", null_handling="replace")
            file.write(bytes_of(lines)[1].data)


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        rounded = pc.add(pc.round(column.cast(pa.float64()), DIGITS), 0.0)  # -0 + 0 is 0.
        return pc.if_else(pc.is_nan(rounded), None, rounded).cast(pa.string())
    text = column.cast(pa.string())
    if pa.types.is_integer(column.type):
        return text
    awkward = np.asarray(pc.fill_null(pc.match_substring_regex(text, r"^[=+\-@]"), False))
    awkward = awkward | holding(text, lambda each: any_of(each, b'"\t\r\n'))
    return rewrite(
        text, awkward, lambda it: pa.array(map(_plain_text, it.to_pylist()), pa.string())
    )


def _plain_text(cell: str) -> str:
    cell = " ".join(cell.split())
    if cell.startswith(("=", "+", "-", "@")):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell
