"""Reads abstracts from a table, under the column names of the common exports."""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from medsift.core.errors import InputError
from medsift.core.parallel import map_in_order
from medsift.io.readers.columns import Columns
from medsift.io.readers.record import Record, bare_headings, make_record
from medsift.io.readers.tables import Row, in_chunks, read_rows

# PubMed, Europe PMC, Scopus, Web of Science, Embase, Ovid, Dimensions, Zotero and pubmed_parser.
COLUMNS = Columns(
    {
        "pmid": ("pubmed_id", "medline_pmid", "pubmed", "pm"),
        "id": (
            "ut",  # Web of Science has an ID column too, but it holds keywords.
            *("id", "document_id", "doc_id", "article_id", "publication_id", "identifier"),
            *("uid", "ui", "external_id", "eid", "doi", "pmcid"),
        ),
        "title": ("article_title", "document_title", "ti", "titles"),
        "abstract": (
            *("abstract_text", "abstract_note", "abstract_en", "ab", "abstracts"),
            *("text", "summary", "content", "body"),
        ),
        "year": (
            *("publication_year", "pub_year", "year_of_publication", "py", "yr"),
            *("publication_date", "pub_date", "dp", "date"),
        ),
        "mesh": ("mesh_terms", "mesh_headings", "mesh_major", "mh"),
        "type": ("document_type", "dt", "publication_types", "publication_type", "pub_type", "pt"),
        "retracted": ("is_retracted",),
    },
    required=[("abstract", "title")],
)

_ROWS_PER_TASK = 500
_MISSING = frozenset(
    {"na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "\\n", "not available", "unknown"}
    | {"[no abstract available]", "no abstract available", "no abstract available."}
)
_YES = ("true", "yes", "y", "1", "retracted")
_PMID = re.compile(r"(?i:pmid:?\s*|https?://\S{0,40}pubmed\S{0,40}/)?(\d{1,12})(?:\.00?|/)?")
_GROUPED = re.compile(r"\d{1,3}(?:[\s,.'’]\d{3})+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")


def read_abstract_table(path: Path, workers: int = 1) -> Iterator[Record]:
    """A row with no id gets a digest of its text, which is the same in any file and position."""
    chunks = in_chunks(read_rows(path, COLUMNS), _ROWS_PER_TASK)
    return chain.from_iterable(map_in_order(partial(_records, path), chunks, workers))


def _records(path: Path, rows: list[Row]) -> list[Record]:
    return [_record(path, row) for row in rows]


def _record(path: Path, row: Row) -> Record:
    pmid, other_id, title, abstract, date, mesh, kind, retracted = [
        "" if 0 < len(cell) < 30 and cell.lower() in _MISSING else cell for cell in row
    ]
    record = make_record(
        _identifier(path, pmid or other_id),
        title,
        abstract,
        date,
        mesh=bare_headings(re.split(r"[|;]", mesh)) if mesh else (),
        retracted="retracted" in kind.lower() or retracted.lower() in _YES,
    )
    return record if record.id else record._replace(id=_digest(record))


def _identifier(path: Path, cell: str) -> str:
    """A number is itself however a spreadsheet has dressed it. Other ids stay as written."""
    if cell.isascii() and cell.isdecimal():
        return cell
    if _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    if number := _EXPONENT.fullmatch(cell):
        if len(number[2]) != int(number[3]):
            problem = f"has the id {cell}, which a spreadsheet may have rounded"
            raise InputError(path, problem, "Format the id column as text and export it again")
        cell = number[1] + number[2]
    pmid = _PMID.fullmatch(cell)
    return str(int(pmid[1])) if pmid else " ".join(cell.split())


def _digest(record: Record) -> str:
    text = f"{record.title}\n{record.abstract}".encode()
    return "text-" + hashlib.blake2b(text, digest_size=8).hexdigest()
