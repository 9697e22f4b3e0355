"""Splits lines of delimited text into cells."""

import csv
import re
from collections.abc import Iterable, Iterator

from medsift.io.readers.files import MAX_RECORD

SEPARATORS = "\t,;|"

_INSIDE = r'(?:[^"\t]++|"")*+'
_OPENS = re.compile(rf'(?:^|\t)"{_INSIDE}\Z')
_CONTINUES = re.compile(rf"{_INSIDE}\Z")
_CLOSES = re.compile(rf'{_INSIDE}"(?:\t|$)')
_CELL = re.compile(r'\t(?:"((?:[^"]++|"")*+)"(?=\t|\Z)|([^\t]*))')

csv.field_size_limit(MAX_RECORD)


def split_rows(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[list[str]]:
    """Each row's cells. `width` is the number expected, if known. Raises `csv.Error`.

    Tab-separated files come both with and without quoting, and nothing in them says which.
    So a quote there opens a quoted cell only if that cell is well formed; otherwise it is text.
    """
    if separator == "\t":
        return (_tab_cells(row.removesuffix("\n"), width) for row in _join_quoted(lines))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _join_quoted(lines: Iterable[str]) -> Iterator[str]:
    """Join the lines that a quoted cell spans. A tab before the closing quote shows a new row."""
    held: list[str] = []
    for line in lines:
        if held:
            if _CONTINUES.match(line):
                held.append(line)
                continue
            if _CLOSES.match(line):
                line = "".join([*held, line])
            else:
                yield from held
            held = []
        if '"' in line and _OPENS.search(line):
            held = [line]
        else:
            yield line
    yield from held


def _tab_cells(row: str, width: int) -> list[str]:
    plain = row.split("\t")
    if '"' not in row:
        return plain
    # The tab in front gives the first cell, even an empty one, a match of its own.
    cells = [quoted.replace('""', '"') or bare for quoted, bare in _CELL.findall("\t" + row)]
    return plain if len(cells) < len(plain) == width else cells
