"""Reads any table that a user may hold: delimited text, a workbook, JSON Lines or Parquet.

The format is told from the content. Every cell comes back as trimmed text, so a gene called NA
stays one. Titles above the header, empty rows, comments and repeats of the header are skipped.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.errors import InputError
from medsift.io.readers.columns import Columns
from medsift.io.readers.delimited import SEPARATORS, split_rows
from medsift.io.readers.files import open_bytes, read_head, read_lines

HEADER_WITHIN = 100  # Rows.
ROWS_AT_ONCE = 10_000

_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(rb'(?:(?:#|//).*\s++)*+(\[\s*)?\{\s*"')

Row = Sequence[str]


def read_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """Each row's cells in the order of `columns.names`, with "" for a column that the file lacks.

    A list in a JSON or Parquet cell is joined by "|".
    """
    head = read_head(path)
    if head.startswith(_PARQUET):
        rows = _parquet_rows(path, columns)
    elif head.startswith(_WORKBOOKS):
        rows = _workbook_rows(path, columns)
    elif start := _JSON.match(head):
        rows = _json_rows(path, columns, one_array=bool(start[1]))
    else:
        rows = _delimited_rows(path, columns)
    return filter(any, rows)


def in_chunks(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(rows, size)), [])


def is_table(head: bytes, columns: Columns) -> bool:
    """Whether a file that starts like this is a table rather than prose."""
    if head.startswith((_PARQUET, *_WORKBOOKS)) or _JSON.match(head):
        return True
    lines = [line.strip() for line in head.decode(errors="replace").splitlines() if line.strip()]
    if len(lines) > 1 and 2 * sum("\t" in line for line in lines) > len(lines):
        return True
    # Splitting is slow and a folder may hold thousands of texts, so only short cells are tried.
    short = [line for line in lines[:10] if re.match(r"[^,;|]{0,30}[,;|]", line)]
    return len(_separator_and_header(short, columns)[1].places) > 1


class _Header(NamedTuple):
    line: int  # -1 when there is none.
    cells: Row
    places: dict[str, int]


def _best_header(rows: Iterable[Row], columns: Columns) -> _Header:
    """The first row that names the most columns, or else the first that has the most cells."""
    headers = (_Header(line, row, _named_in(row, columns)) for line, row in enumerate(rows))
    return max(headers, key=_merit, default=_Header(-1, (), {}))


def _named_in(row: Row, columns: Columns) -> dict[str, int]:
    """One name beside a number is a row of data, whose title may well be "Summary"."""
    places = columns.find(row)
    return {} if len(places) == 1 and any(map(str.isdecimal, row)) else places


def _merit(header: _Header) -> tuple[int, int]:
    return len(header.places), 0 if header.places else min(sum(map(bool, header.cells)), 2)


def _pick(path: Path, rows: Iterable[Row], header: _Header, columns: Columns) -> Iterator[Row]:
    places = [header.places.get(name) for name in columns.names]
    width = len(header.cells)
    for number, row in enumerate(rows, header.line + 2):
        if row == header.cells or (len(row) == 1 < width and row[0].startswith("#")):
            continue
        if width < len(row) and "".join(row[width:]).strip():
            problem = f"row {number} has {len(row)} cells, but the header has {width}"
            raise InputError(path, problem, "Put double quotes around text that holds a separator")
        yield ["" if at is None or at >= len(row) else _trim(row[at]) for at in places]


def _delimited_rows(path: Path, columns: Columns) -> Iterator[Row]:
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    separator, header = _separator_and_header(top, columns)
    if not header.places:
        raise columns.missing(path, header.cells)
    rows = split_rows(chain(top[header.line + 1 :], lines), separator, len(header.cells))
    try:
        yield from _pick(path, rows, header, columns)
    except csv.Error as error:
        line = header.line + 1 + getattr(rows, "line_num", 0)
        problem = f"is cut off or has a stray double quote at or before line {line} ({error})"
        fix = 'Close each quoted cell, and write a quote inside one as ""'
        raise InputError(path, problem, fix) from error


def _separator_and_header(top: list[str], columns: Columns) -> tuple[str, _Header]:
    headers = {
        separator: _best_header((_split_line(line, separator) for line in top), columns)
        for separator in SEPARATORS
    }
    return max(headers.items(), key=lambda item: _merit(item[1]))


def _split_line(line: str, separator: str) -> Row:
    try:
        return [] if line.startswith("!") else next(split_rows([line], separator), [])
    except csv.Error:
        return []


def _workbook_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """Every sheet that names the most columns, so a cover sheet does no harm."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open_bytes(path) as file:
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        ]
    except CalamineError as error:
        problem = "is a zip archive, an office document or a damaged workbook"
        raise InputError(path, problem, "Unpack it, or save the table as xlsx or CSV") from error
    tables = [[list(map(_text, row)) for row in sheet] for sheet in sheets]
    headers = [_best_header(table[:HEADER_WITHIN], columns) for table in tables]
    best = max(headers, key=_merit)
    if not best.places:
        raise columns.missing(path, best.cells)
    for table, header in zip(tables, headers, strict=True):
        if header.places.keys() == best.places.keys():
            yield from _pick(path, table[header.line + 1 :], header, columns)


def _parquet_rows(path: Path, columns: Columns) -> Iterator[Row]:
    with open_bytes(path) as file:
        try:
            parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            header = parquet.schema_arrow.names
            sources = {name: header[place] for name, place in columns.find(header).items()}
            if not sources:
                raise columns.missing(path, header)
            for batch in parquet.iter_batches(ROWS_AT_ONCE, columns=list(sources.values())):
                for row in batch.to_pylist():
                    yield [_text(row.get(sources.get(name))) for name in columns.names]
        except (pa.ArrowException, OSError) as error:
            problem = "is a Parquet file that is cut off or damaged"
            raise InputError(path, problem, "Export or copy it again") from error


def _json_rows(path: Path, columns: Columns, one_array: bool) -> Iterator[Row]:
    # Objects may differ in their keys, but seldom do.
    find = lru_cache(Columns(columns.names).find)
    keys: tuple[str, ...] = ()
    found = False
    try:
        for item in _json_objects(path, one_array):
            keys, values = tuple(item), list(item.values())
            found = found or bool(columns.find(keys))
            places = find(keys)
            yield [_text(values[places[name]]) if name in places else "" for name in columns.names]
    except RecursionError:
        raise InputError(path, "is JSON nested hundreds of levels deep", "Flatten it") from None
    if not found:
        raise columns.missing(path, keys)


def _json_objects(path: Path, one_array: bool) -> Iterator[dict[str, Any]]:
    lines = ("\n" if line.startswith(("#", "//")) else line for line in read_lines(path))
    fix = "Write one complete JSON object on each line"
    for number, text in enumerate(["".join(lines)] if one_array else lines, 1):
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except ValueError as error:
            problem = f"is cut off or is not valid JSON from line {number}"
            raise InputError(path, problem, fix) from error
        for item in value if one_array else [value]:
            if not isinstance(item, dict):
                raise InputError(path, f"line {number} holds something other than an object", fix)
            yield item


def _trim(cell: str) -> str:
    return cell.strip().replace("\xa0", " ")


def _text(value: Any) -> str:
    """A typed cell as it would stand in a text file: 123.0 is "123", and NaN is empty."""
    match value:
        case str():
            # JSON can spell half of a surrogate pair, which UTF-8 cannot hold.
            return _trim(value).encode(errors="replace").decode()
        case list():
            return "|".join(filter(None, map(_text, value)))
        case dict():
            return "\n".join(f"{key}: {_text(item)}" for key, item in value.items())
        case bytes():
            return _trim(value.decode(errors="replace"))
        case float() if value.is_integer():
            return str(int(value))
    return "" if value is None or value != value else str(value)
