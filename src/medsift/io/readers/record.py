"""A record as its file gives it, and the table of cleaned records that every format becomes."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import matches
from medsift.text.cleaning import clean_abstracts, clean_titles

SHARD = 10_000  # Records that later stages take as their unit of work.
SHARD_BYTES = 30_000_000  # Fewer records when they are far longer than abstracts.
BY_TEXT = "text-"  # How the id starts that a record without one is given.

DOCUMENT = pa.schema(
    [(name, pa.string()) for name in ("id", "title", "abstract")]
    + [("year", pa.int16()), ("mesh", pa.list_(pa.string()))]
)
SCHEMA = pa.schema(
    [*DOCUMENT, ("pmid", pa.int64()), ("doi", pa.string()), ("version", pa.int16())]
    + [(name, pa.bool_()) for name in ("retracted", "deletion", "from_pubmed")]
)

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=(?:\d{4})?(?!\d))")
_DOI = re.compile(r"\b10\.[\d.]+/[^\s|]*[^\s|.,;]")
_PMID_NOTE = re.compile(
    r"""(?imx) (?: (?:^|\|) \s* (?:PMID|PubMed(?:[ ]ID)?) [:\s]+
                 | \bpubmed(?:\.ncbi\.nlm\.nih\.gov)?/ | europepmc\.org/\w+/MED/ )
    ([1-9]\d{0,8}) \b"""
)
_RETRACTED_TYPE = re.compile(r"(?i)(?:^|[;|,\n])\s*retracted\b")
_NOTICE_TYPE = re.compile(r"(?i)\bretraction\b")
_RETRACTED_TITLE = r"(?i)^retracted(?: article)?:"


class Record(NamedTuple):
    id: str  # Its PMID if it has one. Empty if the file gives it no id at all.
    title: str = ""
    abstract: str | Sequence[str] = ""  # Before cleaning, it may be a list of sections.
    year: int | None = None
    mesh: Sequence[str] = ()
    pmid: int = 0  # Set only where the file says that the number is a PMID.
    doi: str = ""
    version: int = 1
    retracted: bool | None = None  # None leaves it to the title.
    deletion: bool = False  # Not a document, but an order to delete this version of the PMID.
    from_pubmed: bool = False  # In one of PubMed's own formats, where a later copy is a revision.


def record_table(records: Sequence[Record]) -> pa.Table:
    """The records with their text cleaned. One without an id gets a digest of its text."""
    values = zip(*records, strict=True) if records else [()] * len(SCHEMA)
    columns: dict[str, pa.Array] = dict(zip(Record._fields, values, strict=True))
    titles = columns["title"] = clean_titles(columns["title"])
    abstracts = columns["abstract"] = clean_abstracts(columns["abstract"])
    columns["id"] = [
        given or _digest(f"{titles[row]}\n{abstracts[row]}")
        for row, given in enumerate(columns["id"])
    ]
    stated = pa.array(columns["retracted"], pa.bool_())
    columns["retracted"] = pc.coalesce(stated, matches(titles, _RETRACTED_TITLE))
    return pa.table(columns, SCHEMA)


def _digest(text: str) -> str:
    return BY_TEXT + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def in_shards(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The same rows, in tables of `SHARD` rows or `SHARD_BYTES` of abstracts."""
    held: list[pa.Table] = []
    rows = size = 0
    for table in tables:
        while len(table):
            sizes = size + np.cumsum(pc.binary_length(table["abstract"]), dtype=np.int64)
            count = min(SHARD - rows, int(np.searchsorted(sizes, SHARD_BYTES)) + 1, len(table))
            held.append(table[:count])
            table, rows, size = table[count:], rows + count, int(sizes[count - 1])
            if rows == SHARD or size >= SHARD_BYTES:
                yield pa.concat_tables(held).combine_chunks()
                held, rows, size = [], 0, 0
    if held:
        yield pa.concat_tables(held).combine_chunks()


def year_in(date: str) -> int | None:
    """The first year in a date, however it is written."""
    year = _YEAR.search(date)
    return int(year[0]) if year else None


def doi_in(text: str) -> str:
    """The first DOI in a field or an address, or ""."""
    doi = _DOI.search(unquote(text))
    return doi[0] if doi else ""


def pmid_in(notes: str) -> int:
    """The one PMID that links to PubMed or lines such as "PMID: 123" give, or else 0."""
    pmids = set(_PMID_NOTE.findall(notes))
    return int(pmids.pop()) if len(pmids) == 1 else 0


def pmid_like(name: str) -> int:
    """A bare number of five to nine digits is taken for a PMID. Anything else gives 0."""
    return int(name) if re.fullmatch(r"[1-9][0-9]{4,8}", name) else 0


def is_retracted(types: str, linked: bool = False) -> bool | None:
    """By a record's publication types, and whether it links to its retraction. None if unsaid.

    The notice of a retraction stays, though its title too may start with "Retracted:".
    """
    if linked or _RETRACTED_TYPE.search(types):
        return True
    return False if _NOTICE_TYPE.search(types) else None


def bare_headings(headings: Iterable[str]) -> list[str]:
    """Each MeSH heading once, without id, stars or qualifiers: *Liver/enzymology is Liver."""
    bare = (re.sub(r"^D\d{6,9}:|\*|/.*", "", name.strip()) for name in headings)
    return list(dict.fromkeys(filter(None, map(str.strip, bare))))
