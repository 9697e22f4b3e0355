"""Reads any table that a user may hold: delimited text, a workbook, JSON or Parquet.

The format is told from the content. Every cell comes back as trimmed text, so a gene called NA
stays one. Titles above the header, empty rows and comments are skipped.
"""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.errors import InputError
from medsift.io.readers.columns import Columns
from medsift.io.readers.delimited import SEPARATORS, split_rows
from medsift.io.readers.files import open_bytes, read_head, read_lines

HEADER_WITHIN = 100  # Rows.
ROWS_AT_ONCE = 10_000

_PARQUET = b"PAR1"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(rb'(?:(?:#|//).*\s++)*+(?:\[\s*)?\{\s*"')
_ID_LIKE = re.compile(r"(?:[\w:/.-]*\w)?")
_JSON_LINES = "Write one complete JSON object on each line"
_LABEL_KEY = re.compile(r"label|category|^(?:heading|section|title|type|lang\w*)$")
_TEXT_KEYS = ("text", "#text", "value", "content", "descriptor_name", "name")

Row = Sequence[str]
Item = TypeVar("Item")


def read_rows(path: Path, columns: Columns, keep_blank: bool = False) -> Iterator[Row]:
    """Each row's cells in the order of `columns.names`, with "" for a column that the file lacks.

    A list in a JSON or Parquet cell is joined by "|". With `keep_blank`, a row that has text only
    in other columns is given too, so that it can be counted.
    """
    head = read_head(path)
    if head.startswith(_PARQUET):
        rows = _parquet_rows(path, columns)
    elif head.startswith(WORKBOOKS):
        rows = _workbook_rows(path, columns)
    elif _JSON.match(head):
        rows = _json_rows(path, columns)
    else:
        rows = _delimited_rows(path, columns)
    return rows if keep_blank else filter(any, rows)


def in_chunks(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    return iter(lambda: list(islice(items, size)), [])


def is_table(head: bytes, columns: Columns) -> bool:
    """Whether a file that starts like this is a table rather than prose."""
    if head.startswith((_PARQUET, *WORKBOOKS)) or _JSON.match(head):
        return True
    lines = [line.strip() for line in head.decode(errors="replace").splitlines() if line.strip()]
    if len(lines) > 1 and 2 * sum("\t" in line for line in lines) > len(lines):
        return True
    # Splitting is slow and a folder may hold thousands of texts, so only short cells are tried.
    short = [line for line in lines[:10] if re.match(r"[^,;|]{0,30}[,;|]", line)]
    separator, header = _separator_and_header(short, columns)
    rows = [_split_line(line, separator) for line in short]
    return len(header.places) > 1 or _field_column(rows, columns) is not None


class _Header(NamedTuple):
    line: int  # -1 when there is none.
    cells: Row
    places: dict[str, int]


def _best_header(rows: Iterable[Row], columns: Columns) -> _Header:
    """The first row that names two columns; or else one; or else the first with two cells."""
    headers = (_Header(line, row, _named_in(row, columns)) for line, row in enumerate(rows))
    return max(headers, key=_merit, default=_Header(-1, (), {}))


def _named_in(row: Row, columns: Columns) -> dict[str, int]:
    """One name beside a number is a row of data, whose title may well be "Summary"."""
    places = columns.find(row)
    return {} if len(places) == 1 and any(map(str.isdecimal, row)) else places


def _merit(header: _Header) -> tuple[int, int]:
    return min(len(header.places), 2), 0 if header.places else min(sum(map(bool, header.cells)), 2)


def _pick(
    path: Path, rows: Iterable[Row], header: _Header, columns: Columns, above: Sequence[Row]
) -> Iterator[Row]:
    """The wanted cells of the rows below a header. `above` holds the rows before it.

    Where exports were joined, a later header takes over, and the lines above it are skipped.
    """
    preamble = {row[0] for row in above if row and row[0].strip()}
    places = [header.places.get(name) for name in columns.names]
    starts = {cell.strip().lower() for cell in header.cells}
    previous: Row = ()
    for number, row in enumerate(rows, header.line + 2):
        width = len(header.cells)
        if not any(map(str.strip, row)):
            continue
        if len(row) != width or (len(row[0]) < 100 and row[0].strip().lower() in starts):
            if row == header.cells or (len(row) == 1 < width and row[0].startswith("#")):
                continue
            if len(found := columns.find(row)) > 1 and not any(map(str.isdecimal, row)):
                header, previous = _Header(header.line, row, found), ()
                places = [found.get(name) for name in columns.names]
                starts.update(cell.strip().lower() for cell in row)
                continue
        if row[0] in preamble and not any(row[2:]) and width > 2:
            continue
        if len(row) != width:
            _check_width(path, number, row, previous, header, columns)
        previous = row
        yield ["" if at is None or at >= len(row) else _trim(row[at]) for at in places]


def _check_width(
    path: Path, number: int, row: Row, previous: Row, header: _Header, columns: Columns
) -> None:
    """A row may leave out empty cells at its end, unless it reads as the rest of the one before."""
    width = len(header.cells)
    if "".join(row[width:]).strip():
        problem = f"row {number} has {len(row)} cells, but the header has {width}"
        raise InputError(path, problem, "Put double quotes around text that holds a separator")
    ends_in_prose = len(previous) - 1 in map(header.places.get, columns.prose)
    if len(row) < width and ends_in_prose and not _ID_LIKE.fullmatch(row[0].strip()):
        if header.places.get("title") == 0 and len(previous) + len(row) - 1 != width:
            return
        problem = f"line {number} ({row[0][:30]!r}) seems to go on from the line before it"
        raise InputError(path, problem, "Put double quotes around text that holds a line break")


def _field_column(top: Sequence[Row], columns: Columns) -> int | None:
    """Embase can write a row per field, with its name in capitals. The column of those names."""
    for place in (0, 1):
        names = [row[place].strip() for row in top if len(row) > 1 and row[place].strip()]
        capitals = [name for name in names if name.isupper()]
        if 2 * len(capitals) > len(names) and len(columns.find(capitals)) > 1:
            return place
    return None


def _by_field(path: Path, rows: Iterable[Row], place: int, columns: Columns) -> Iterator[Row]:
    """A record ends where the first of its wanted fields comes again."""
    record: dict[str, str] = {}
    for row in rows:
        if len(row) > place and columns.knows(name := row[place].strip()):
            if name in record:
                yield _from_object(record, columns)
                record = {}
            values = [*row[:place], *row[place + 1 :]]
            record[name], *others = [value for value in values if value.strip()] or [""]
            if others and _places(columns, (name,)).keys() & set(columns.prose):
                problem = f"has more than one cell for the {name} {record[name][:30]!r}"
                fix = "Remove the extra column, or put double quotes around the text"
                raise InputError(path, problem, fix)
    yield _from_object(record, columns)


def _delimited_rows(path: Path, columns: Columns) -> Iterator[Row]:
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    separator, header = _separator_and_header(top, columns)
    split = [_split_line(line, separator) for line in top]
    fields = _field_column(split, columns) if len(header.places) < 2 else None
    if fields is not None:
        header = _Header(-1, (), {})
    elif not header.places:
        raise columns.missing(path, header.cells)
    rows = split_rows(chain(top[header.line + 1 :], lines), separator, len(header.cells))
    try:
        if fields is None:
            yield from _pick(path, rows, header, columns, split[: header.line])
        else:
            yield from _by_field(path, rows, fields, columns)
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
    return max(headers.items(), key=lambda item: (_merit(item[1]), len(item[1].cells)))


def _split_line(line: str, separator: str) -> Row:
    try:
        return [] if line.startswith("!") else next(split_rows([line], separator), [])
    except csv.Error:
        return []


def _workbook_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """Every visible sheet with a header. On a cover sheet, a lone "Title" or "Summary" is none."""
    sheets = visible_sheets(path)
    headers = {name: _best_header(rows[:HEADER_WITHIN], columns) for name, rows in sheets.items()}
    best = max(headers.values(), key=_merit, default=_Header(-1, (), {}))
    fields = {name: _field_column(rows, columns) for name, rows in sheets.items()}
    by_field = {name: place for name, place in fields.items() if place is not None}
    if len(best.places) < 2 and by_field:
        for name, place in by_field.items():
            yield from _by_field(path, sheets[name], place, columns)
        return
    if not best.places:
        raise columns.missing(path, best.cells)
    for name, header in headers.items():
        rows, at = sheets[name], header.line
        is_part = at == 0 and set(header.cells) <= set(best.cells)
        if len(header.places) >= min(len(best.places), 2) or (header.places and is_part):
            yield from _pick(path, rows[at + 1 :], header, columns, rows[:at])
        elif len(rows) > 1:
            logging.warning("%s: the sheet %r was not read, as it has no header", path, name)


def visible_sheets(path: Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with open_bytes(path) as file:
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        problem = "is a zip archive, an office document or a damaged workbook"
        raise InputError(path, problem, "Unpack it, or save the table as xlsx or CSV") from error
    return {name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}


def _parquet_rows(path: Path, columns: Columns) -> Iterator[Row]:
    with open_bytes(path) as file:
        try:
            parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            header = parquet.schema_arrow.names
            sources = {name: header[place] for name, place in columns.find(header).items()}
            if not sources:
                raise columns.missing(path, header)
            for batch in parquet.iter_batches(ROWS_AT_ONCE, columns=list(sources.values())):
                yield from (_from_object(row, columns) for row in batch.to_pylist())
        except (pa.ArrowException, OSError) as error:
            problem = "is a Parquet file that is cut off or damaged"
            raise InputError(path, problem, "Export or copy it again") from error


def _json_rows(path: Path, columns: Columns) -> Iterator[Row]:
    keys: tuple[str, ...] = ()
    found = False
    try:
        for number, value in _json_values(path):
            for item in _objects(value, columns):
                if not isinstance(item, dict):
                    problem = f"line {number} holds something other than an object"
                    raise InputError(path, problem, _JSON_LINES)
                keys = tuple(item)
                found = found or bool(columns.find(keys))
                yield _from_object(item, columns)
    except RecursionError:
        raise InputError(path, "is JSON nested hundreds of levels deep", "Flatten it") from None
    if not found:
        raise columns.missing(path, keys)


def _json_values(path: Path) -> Iterator[tuple[int, Any]]:
    """Each value with its line's number. If the first line is not whole, the file is one value."""
    lines = ("\n" if line.startswith(("#", "//")) else line for line in read_lines(path))
    started = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            try:
                value = json.loads(line)
            except ValueError:
                if started:
                    raise
                value = json.loads(line + "".join(lines))
        except ValueError as error:
            problem = f"is cut off or is not valid JSON from line {number}"
            raise InputError(path, problem, _JSON_LINES) from error
        started = True
        yield number, value


def _objects(value: Any, columns: Columns) -> list[Any]:
    """The records in a JSON value: in any layout of pandas, or under a key, as APIs give them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = [row if isinstance(row, list) else [row] for row in value["data"]]
        return [dict(zip(value["columns"], row, strict=False)) for row in rows]
    if not (places := _places(columns, tuple(value))):
        if parts and all(isinstance(p, dict) and _places(columns, tuple(p)) for p in parts):
            return [{"key": key, **part} for key, part in value.items()]
        lists = (part for part in parts if isinstance(part, list) and part)
        return next((part for part in lists if isinstance(part[0], dict)), [value])
    wanted = {name: parts[place] for name, place in places.items()}
    if len(wanted) > 1 and all(isinstance(part, list) for part in wanted.values()):
        wanted = {name: dict(enumerate(part)) for name, part in wanted.items()}
    if not all(isinstance(part, dict) for part in wanted.values()):
        return [value]
    # By column, each maps the rows' labels to cells. One alone may be an abstract in sections.
    labels = dict.fromkeys(chain.from_iterable(wanted.values()))
    if len(wanted) == 1 and not all(map(str.isdecimal, labels)):
        return [value]
    return [{name: part.get(row) for name, part in wanted.items()} for row in labels]


def _from_object(item: dict[str, Any], columns: Columns) -> Row:
    places, values = _places(columns, tuple(item)), list(item.values())
    return [
        _text(values[places[name]], "\n\n" if name in columns.prose else "|")
        if name in places
        else ""
        for name in columns.names
    ]


@lru_cache
def _places(columns: Columns, keys: tuple[str, ...]) -> dict[str, int]:
    """Objects may differ in their keys, but seldom do. One may lack even a required column."""
    return Columns(columns.names).find(list(map(str, keys)))


def _trim(cell: str) -> str:
    return cell.strip().replace("\xa0", " ")


def _text(value: Any, joint: str = "|") -> str:
    """A typed cell as it would stand in a text file: 123.0 is "123", and NaN is empty.

    Of an object, such as a section with its label, only the text counts.
    """
    match value:
        case str():
            # JSON can spell half of a surrogate pair, which UTF-8 cannot hold.
            return _trim(value).encode(errors="replace").decode()
        case list():
            return joint.join(filter(None, (_text(item, joint) for item in value)))
        case dict():
            named = {key.lower(): item for key, item in value.items()}
            texts = [named[key] for key in _TEXT_KEYS if key in named][:1]
            return _text(
                texts or [v for key, v in named.items() if not _LABEL_KEY.search(key)], joint
            )
        case bytes():
            return _trim(value.decode(errors="replace"))
        case float() if value.is_integer():
            return str(int(value))
    return "" if value is None or value != value else str(value)
