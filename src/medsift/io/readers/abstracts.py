"""Reads files of abstracts in any format, which it tells from their content, and counts them."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, in_one_piece, matches
from medsift.core.errors import InputError
from medsift.core.parallel import map_in_order
from medsift.core.strings import holding
from medsift.io.folders import files_in, text_stem
from medsift.io.readers import citations, pubmed_xml, xml
from medsift.io.readers.abstract_tables import COLUMNS, read_abstract_table
from medsift.io.readers.files import SAVE_AS_UTF8, UNREADABLE, is_blank, read_head
from medsift.io.readers.record import SCHEMA as RECORD
from medsift.io.readers.record import Record, in_shards, record_table
from medsift.io.readers.tables import in_chunks, is_table
from medsift.io.readers.text_files import read_pubtator, read_text_file

Reader = Callable[..., Any]

SCHEMA = RECORD.append(pa.field("file", pa.string()))

_EXPORT = 'Export the records from PubMed, choosing the format "PubMed"'
_AS_RIS = "Export the records as RIS"
_ELSEWHERE = "Name it under its own setting, not under `corpus`"
_GIVE_RECORDS = "Export it again with titles or abstracts, or leave it out"
_FULL_TEXT = ("PMC full-text XML", _EXPORT)
_OTHER_XML = {
    "article": _FULL_TEXT,
    "pmc-articleset": _FULL_TEXT,
    "xml": ("EndNote XML", _AS_RIS),
    "DescriptorRecordSet": ("MeSH descriptor XML", _ELSEWHERE),
    "eSearchResult": ("a PubMed search result", 'Write "pubmed:QUERY" to fetch the records'),
    "eFetchResult": ("an error reply from E-utilities", "Fetch the records again"),
}
_OTHER_TEXT = (
    (rb"RT \w.*\s+[A-Z][A-Z\d] ", "RefWorks' tagged text", _AS_RIS),
    (rb"(?s).{0,1000}?<1>\s+(?:[A-Z][A-Z\d] +- |Unique Id|Accession N)", "Ovid's text", _AS_RIS),
    (rb"(?s)1[.:] .*\nPMID: \d+.*\n2[.:] ", "PubMed's summary or abstract display", _EXPORT),
    (rb"(?:\d++\s++){2,}+\d*\Z", "a list of PMIDs with no text", _EXPORT),
    (rb"\*NEWRECORD", "MeSH in ASCII", _ELSEWHERE),
    (rb"!gaf-version", "a GO annotation file", _ELSEWHERE),
    (rb"format-version:", "an OBO ontology", _ELSEWHERE),
)
# How a line near the top starts in each format. The first such line decides.
_TEXT_FORMATS: dict[bytes, Reader] = {
    rb"PMID- *\d|PMC - PMC\d": citations.read_medline,
    rb"TY[ \t]{1,3}-\s": citations.read_ris,
    rb"FN .*\s+VR \d|PT [A-Z]\s+[A-Z][A-Z\d] ": citations.read_web_of_science,
    rb"%0 \w": citations.read_endnote,
    rb"[ \t]*@[A-Za-z]+\s*\{": citations.read_bibtex,
    rb"[^\s|]+\|[ta]\|": read_pubtator,
}
_TEXT_FORMAT = re.compile(rb"(?<![^\r\n])(?:(%s))" % b")|(".join(_TEXT_FORMATS))
_PREAMBLE = 4000  # Bytes in which a text format must show itself.
_WORTH_A_POOL = 2_000_000  # Bytes on disk.
_DAMAGED = f"have {UNREADABLE} in place of a character"
_MOST_DAMAGED, _MOST_DAMAGED_SHARE = 3, 0.05  # Past both, the whole file is misread.
_RECORDS_PER_TASK, _BLOCKS_PER_TASK = 2000, 32


def read_files(
    sources: Sequence[Path], tally: Tally, workers: int = 1, text_root: Path | None = None
) -> Iterator[pa.Table]:
    """The records of files, and of the files in folders, in order and by shard.

    `text_root` is the folder from which the ids of plain text files start.
    """
    files = [file for source in sources for file in files_in(source)]
    # Among many texts, an empty one is a paper with no abstract rather than a failed export.
    blank = {file for file in files if text_stem(file) and is_blank(file)}
    if len(blank) == len(files):
        raise InputError(sources[0], "is empty", _GIVE_RECORDS)
    tally.drop("records", len(blank), "empty text file")
    return in_shards(_counted([f for f in files if f not in blank], tally, workers, text_root))


def read_abstracts(path: Path, workers: int = 1, text_root: Path | None = None) -> Iterator[Record]:
    """One file's records, cleaned and in order, empty ones and duplicates included."""
    for table in _tables(path, _reader(path), workers, text_root):
        for row in zip(*table.to_pydict().values(), strict=True):
            yield Record._make(row)


def _counted(
    files: list[Path], tally: Tally, workers: int, text_root: Path | None
) -> Iterator[pa.Table]:
    for reader, same in groupby(files, _reader):
        if reader is not read_text_file:
            for file in same:
                yield from _with_text(file, _tables(file, reader, workers, text_root), tally)
            continue
        # A folder may hold thousands of texts, too many for a table each.
        for texts in in_chunks(same, _RECORDS_PER_TASK):
            records = [read_text_file(text, text_root or text.parent) for text in texts]
            yield from _with_text(texts[0], [record_table(records)], tally, texts)


def _reader(path: Path) -> Reader:
    head = read_head(path)
    root = xml.root_name(head)
    if root in pubmed_xml.ROOTS:
        return pubmed_xml.read_blocks
    _refuse_other_kinds(path, head, root)
    line = _TEXT_FORMAT.search(head, 0, _PREAMBLE)
    if line and not is_table(head[: line.start()], COLUMNS):  # A cell may quote another format.
        return list(_TEXT_FORMATS.values())[(line.lastindex or 0) - 1]
    return (
        read_text_file if text_stem(path) and not is_table(head, COLUMNS) else read_abstract_table
    )


def _tables(path: Path, reader: Reader, workers: int, text_root: Path | None) -> Iterator[pa.Table]:
    workers = workers if path.stat().st_size > _WORTH_A_POOL else 1
    if reader is read_text_file:
        return iter([record_table([read_text_file(path, text_root or path.parent)])])
    if reader is pubmed_xml.read_blocks:
        return map_in_order(_xml_table, in_chunks(reader(path), _BLOCKS_PER_TASK), workers)
    return map_in_order(record_table, in_chunks(reader(path), _RECORDS_PER_TASK), workers)


def _xml_table(blocks: Iterable[xml.Block]) -> pa.Table:
    return record_table([record for block in blocks for record in pubmed_xml.parse_block(block)])


def _refuse_other_kinds(path: Path, head: bytes, root: str) -> None:
    # Text may open with a tag such as <i>, and HTML is named when the text is opened.
    is_xml = root in _OTHER_XML or head.startswith(b"<?xml") or not text_stem(path)
    if root and root.lower() != "html" and is_xml:
        kind, fix = _OTHER_XML.get(root, (f"XML of <{root}>", _EXPORT))
        raise InputError(path, f"is {kind}, not PubMed records", fix)
    if not root and head.startswith(b"<?xml"):
        raise InputError(path, "is XML that is cut off", "Download or export it again")
    for signature, kind, fix in _OTHER_TEXT:
        if re.match(signature, head):
            raise InputError(path, f"is {kind}, which cannot be read as a corpus", fix)


def _with_text(
    path: Path, tables: Iterable[pa.Table], tally: Tally, texts: Sequence[Path] = ()
) -> Iterator[pa.Table]:
    """Leave out the records with no text, and count them all. `texts` has a file for each row."""
    names = pa.array([str(file).encode(errors="replace").decode() for file in texts or [path]])
    counts: Counter[str] = Counter()
    for table in tables:
        title, abstract = (
            np.asarray(pc.binary_length(table[n])) > 0 for n in ("title", "abstract")
        )
        deletion = np.asarray(table["deletion"])
        empty = ~(title | abstract | deletion)
        damaged = _is_damaged(table["title"]) | _is_damaged(table["abstract"])
        kinds = {
            "whole": abstract & ~damaged,
            "title": title & ~abstract & ~damaged,
            "damaged": damaged,
            "deletion": deletion,
            "empty": empty,
        }
        counts.update({kind: np.count_nonzero(rows) for kind, rows in kinds.items()})
        named = table.append_column("file", names if texts else pa.repeat(names[0], len(table)))
        yield named.filter(~empty) if empty.any() else named
    if counts.total() == counts["empty"]:
        raise InputError(path, "holds no record with a title or an abstract", _GIVE_RECORDS)
    if counts["damaged"] > max(_MOST_DAMAGED, _MOST_DAMAGED_SHARE * counts.total()):
        problem = f"is damaged, or in an unknown encoding: {counts['damaged']:,} records {_DAMAGED}"
        raise InputError(path, problem, SAVE_AS_UTF8)
    for item, kind, remark in [
        ("records", "whole", ""),
        ("records", "title", "title only"),
        ("records", "damaged", _DAMAGED),
        ("deletion notices", "deletion", ""),
    ]:
        if counts[kind]:
            tally.keep(item, counts[kind], remark)
    tally.drop("records", counts["empty"], "no title and no abstract")
    logging.info("%s: %d records", path, counts.total())
    if counts["damaged"]:
        logging.warning("%s: %d records %s", path, counts["damaged"], _DAMAGED)
    if counts["title"] > 1 and not counts["whole"]:
        logging.warning("%s: only titles were found, and no abstract", path)


def _is_damaged(texts: pa.ChunkedArray) -> Bools:
    column = in_one_piece(texts)
    found = holding(column, lambda text: text == UNREADABLE.encode()[0])
    found[found] = matches(column.filter(found), UNREADABLE)
    return found
