"""Writes a table for Excel, which would turn the genes SEP3 and OCT1 of a text file into dates."""

from datetime import datetime
from pathlib import Path

import pyarrow as pa
from xlsxwriter import Workbook

MAX_ROWS = 1_048_575  # Excel's limit, less the header. Further rows go on further sheets.
MAX_WIDTH = 60


def write_workbook(table: pa.Table, path: Path) -> None:
    """Every cell but a number or a flag is text: never a date, a formula or a link."""
    with Workbook(path, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # Else no two runs are identical.
        for first in range(0, max(len(table), 1), MAX_ROWS):
            _add_sheet(book, table.slice(first, MAX_ROWS))


def _add_sheet(book: Workbook, table: pa.Table) -> None:
    sheet = book.add_worksheet()
    text, number = (book.add_format({"num_format": code}) for code in ("@", "0.000"))
    sheet.write_row(0, 0, table.column_names, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    cells = []
    for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        longest = max(len(str(value)) for value in [name, *column[:100].to_pylist()])
        sheet.set_column(place, place, min(longest + 3, MAX_WIDTH))
        is_text = pa.types.is_string(column.type)
        cells.append((sheet.write_string, text) if is_text else (sheet.write, number))
    columns = (column.to_pylist() for column in table.columns)
    for row, values in enumerate(zip(*columns, strict=True), 1):
        for place, ((write, style), value) in enumerate(zip(cells, values, strict=True)):
            if value != "":
                write(row, place, value, style)
