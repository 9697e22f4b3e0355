"""Reads MEDLINE text, which PubMed also exports as its "PubMed format" and as .nbib."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.readers.files import MAX_RECORD, read_lines, too_large
from medsift.io.readers.record import RETRACTED_TYPE, Record, bare_headings, make_record

_FIELD = re.compile(r"\ufeff?([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s|$)")

Fields = defaultdict[str, list[list[str]]]  # Each tag's values, each as its lines.


def read_medline(path: Path) -> Iterator[Record]:
    for fields in _split_records(path, read_lines(path)):
        identifier = _first(fields, "PMID", "PMC")
        if not identifier:
            problem = f"has a record with no PMID line, near {next(iter(fields.values()))[0][0]!r}"
            raise InputError(path, problem, "Export it again from PubMed")
        yield make_record(
            identifier,
            title=_first(fields, "TI", "BTI", "TT"),
            abstract=_values(fields, "AB"),
            date=_first(fields, "DP"),
            mesh=bare_headings(_values(fields, "MH")),
            retracted=RETRACTED_TYPE in _values(fields, "PT") or bool(fields["RIN"]),
        )


def _split_records(path: Path, lines: Iterable[str]) -> Iterator[Fields]:
    """A record starts at its id, never at a blank line, since those occur inside fields too.

    PMC's exports put a PMC line first, and may have no PMID.
    """
    fields: Fields = defaultdict(list)
    value: list[str] = []
    size = 0
    after_blank = False
    for line in lines:
        if not line[0].isspace() and (field := _FIELD.match(line)):
            tag = field[1]
            second_id = tag == "PMID" and tag in fields
            if second_id or (after_blank and tag in ("PMID", "PMC") and fields):
                yield fields
                fields, size = defaultdict(list), 0
            value = [line[field.end() :]]
            fields[tag].append(value)
        else:
            value.append(line)
        after_blank = line.isspace()
        size += len(line)
        if size > MAX_RECORD:
            raise too_large(path, "a record")
    if fields:
        yield fields


def _values(fields: Fields, tag: str) -> list[str]:
    return [" ".join(filter(None, map(str.strip, lines))) for lines in fields[tag]]


def _first(fields: Fields, *tags: str) -> str:
    return next((value for tag in tags for value in _values(fields, tag) if value), "")
