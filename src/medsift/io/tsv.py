"""Writes the tab-separated results that people open in spreadsheets."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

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
            lines = pc.binary_join_element_wise(*cells, "\t", null_handling="replace")
            ended = pc.binary_join_element_wise(lines, "", "\n")
            file.write(
                pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "")[0].as_buffer()
            )


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        rounded = pc.add(pc.round(column.cast(pa.float64()), DIGITS), 0.0)  # -0 + 0 is 0.
        return pc.if_else(pc.is_nan(rounded), None, rounded).cast(pa.string())
    text = column.cast(pa.string())
    if pa.types.is_integer(column.type):
        return text
    awkward = pc.fill_null(pc.match_substring_regex(text, r'^[=+\-@]|["\t\r\n]'), False)
    safe = pa.array(map(_plain_text, text.filter(awkward).to_pylist()), pa.string())
    return pc.replace_with_mask(text, awkward, safe)


def _plain_text(cell: str) -> str:
    cell = " ".join(cell.split())
    if cell.startswith(("=", "+", "-", "@")):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell
