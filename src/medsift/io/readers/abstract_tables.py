"""Reads abstracts from a table, under the column names of the common exports."""

import re
from collections.abc import Iterator
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.readers.columns import Columns
from medsift.io.readers.record import Record, bare_headings, doi_in, is_retracted, pmid_in, year_in
from medsift.io.readers.tables import Row, read_rows

# The databases, reference managers and screening tools that docs/inputs.md lists.
COLUMNS = Columns(
    {
        "pmid": ("pubmed_id", "medline_pmid", "pubmed", "pm", "ids_pmid"),
        "id": (
            "ut",  # Web of Science has an ID column too, but it holds keywords.
            *("id", "document_id", "doc_id", "article_id", "publication_id", "identifier"),
            *("uid", "ui", "external_id", "eid"),
        ),
        "doi": ("di", "do", "doi_link"),
        "accession": (
            *("pmcid", "accession", "accession_number", "an", "pui", "lens_id", "central_id"),
            *("source_id", "reference_id", "covidence", "key"),
        ),
        "url": ("link",),
        "extra": (),  # Where Zotero keeps the PMID.
        "title": (
            *("article_title", "document_title", "ti", "titles"),
            *("title_primary", "primary_title", "display_name"),
        ),
        "abstract": (
            *("abstract_text", "abstract_note", "abstract_en", "ab", "abstracts", "notes_abstract"),
            *("text", "summary", "content", "body"),
        ),
        "year": (
            *("publication_year", "pub_year", "year_of_publication", "published_year", "py", "yr"),
            *("year_published", "publication_date", "pub_date", "date_of_publication"),
            *("date_published", "issued", "dp", "date"),
        ),
        "mesh": ("mesh_terms", "mesh_headings", "mesh_major", "mh"),
        "type": ("document_type", "dt", "publication_types", "publication_type", "pub_type", "pt"),
        "retracted": ("is_retracted",),
    },
    required=[("abstract", "title")],
    prose=("title", "abstract"),
)

_MISSING = frozenset(
    {"na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "\\n", "not available", "unknown"}
    | {"[no abstract available]", "no abstract available", "no abstract available."}
)
_YES = ("true", "yes", "y", "1", "retracted")
_PMID = re.compile(
    r"(?i:(?:pmid|pubmed):?\s*|https?://\S{0,40}pubmed\S{0,40}/)?([0-9]{1,12})(?:[.,]00?|/)?"
)
_GROUPED = re.compile(r"\d{1,3}(?:[\s,.'’]\d{3})+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")


def read_abstract_table(path: Path) -> Iterator[Record]:
    return (_record(path, row) for row in read_rows(path, COLUMNS, keep_blank=True))


def _record(path: Path, row: Row) -> Record:
    pmid, own_id, doi, accession, url, extra, title, abstract, date, mesh, kind, retracted = [
        "" if cell and len(cell) < 30 and cell.lower() in _MISSING else cell for cell in row
    ]
    given, own_id = _identifier(path, pmid), _identifier(path, own_id)
    if given.isdecimal() and len(given) <= 12:
        number, given = int(given), ""  # 0 stands for none.
    else:
        number = 0 if given or own_id or not (url or extra) else pmid_in(f"{url}\n{extra}")
    doi = doi_in(doi or own_id) if doi or "/" in own_id else ""
    return Record(
        str(number or given or own_id or doi or " ".join(accession.split())),
        title,
        abstract,
        year_in(date) if date else None,
        bare_headings(re.split(r"[|;]", mesh)) if mesh else (),
        number,
        doi,
        retracted=is_retracted(kind, retracted.lower() in _YES) if kind or retracted else None,
    )


def _identifier(path: Path, cell: str) -> str:
    """A number is itself however a spreadsheet has dressed it. Other ids stay as written."""
    if not cell or (cell.isascii() and cell.isdecimal()):
        return cell
    if cell.startswith('="') and cell.endswith('"'):
        cell = cell[2:-1]
    if _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    if number := _EXPONENT.fullmatch(cell):
        if len(number[2]) != int(number[3]):
            problem = f"has the id {cell}, which a spreadsheet may have rounded"
            raise InputError(path, problem, "Format the id column as text and export it again")
        cell = number[1] + number[2]
    pmid = _PMID.fullmatch(cell)
    return str(int(pmid[1])) if pmid else " ".join(cell.split())
