"""Tells a file's format from its content, and hands it to that format's reader."""

import re
from collections.abc import Iterable
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.folders import text_stem
from medsift.io.readers import xml
from medsift.io.readers.abstract_tables import COLUMNS, read_abstract_table
from medsift.io.readers.files import read_head
from medsift.io.readers.medline import read_medline
from medsift.io.readers.pubmed_xml import ROOTS, read_pubmed_xml
from medsift.io.readers.pubtator import read_pubtator
from medsift.io.readers.record import Record
from medsift.io.readers.tables import is_table
from medsift.io.readers.text_files import read_text_file

_EXPORT = 'Export the records from PubMed, choosing the format "PubMed"'
_ELSEWHERE = "Name it under its own setting, not under `corpus`"
_FULL_TEXT = ("PMC full-text XML", _EXPORT)
_OTHER_XML = {
    "article": _FULL_TEXT,
    "pmc-articleset": _FULL_TEXT,
    "DescriptorRecordSet": ("MeSH descriptor XML", _ELSEWHERE),
    "eSearchResult": ("a PubMed search result", 'Write "pubmed:QUERY" to fetch the records'),
    "eFetchResult": ("an error reply from E-utilities", "Fetch the records again"),
}
_OTHER_TEXT = (
    (rb"TY  - ", "an RIS export", _EXPORT),
    (rb"(%.*\s+)*@\w+\{", "a BibTeX file", _EXPORT),
    (rb"FN .*\s+VR \d", "a Web of Science plain-text export", "Export it tab-delimited"),
    (rb"(?s)1[.:] .*\nPMID: \d+.*\n2[.:] ", "PubMed's summary or abstract display", _EXPORT),
    (rb"(?:\d++\s++){2,}+\d*\Z", "a list of PMIDs with no text", _EXPORT),
    (rb"\*NEWRECORD", "MeSH in ASCII", _ELSEWHERE),
    (rb"!gaf-version", "a GO annotation file", _ELSEWHERE),
    (rb"format-version:", "an OBO ontology", _ELSEWHERE),
)
_MEDLINE = re.compile(rb"(?:^|[\r\n])(?:PMID- *\d|PMC - PMC\d)")
_PUBTATOR = re.compile(rb"(?:^|[\r\n])[^\s|]+\|[ta]\|")
_WORTH_A_POOL = 2_000_000  # Bytes on disk.
_PREAMBLE = 1000  # Bytes in which a text format must show itself.


def read_abstracts(path: Path, workers: int = 1, text_root: Path | None = None) -> Iterable[Record]:
    """The file's records, in order. `text_root` is where the ids of plain text files start."""
    head = read_head(path)
    workers = workers if path.stat().st_size > _WORTH_A_POOL else 1
    root = xml.root_name(head)
    if root in ROOTS:
        return read_pubmed_xml(path, workers)
    _refuse_other_kinds(path, head, root)
    if _MEDLINE.search(head, 0, _PREAMBLE):
        return read_medline(path)
    if _PUBTATOR.search(head, 0, _PREAMBLE):
        return read_pubtator(path)
    if text_stem(path) and not is_table(head, COLUMNS):
        return [read_text_file(path, text_root or path.parent)]
    return read_abstract_table(path, workers)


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
