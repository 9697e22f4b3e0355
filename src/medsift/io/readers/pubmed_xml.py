"""Reads PubMed XML: baseline and update files, books, and what efetch returns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from medsift.core.errors import InputError
from medsift.io.readers import xml
from medsift.io.readers.record import Record, is_retracted, year_in

_DELETIONS = ("DeleteCitation", "DeleteDocument")
RECORDS = ("PubmedArticle", "PubmedBookArticle", *_DELETIONS)
_BOOKS = ("BookDocument", "DeleteDocument")  # Elsewhere BookDocument is a part of a record.
ROOTS = {
    **dict.fromkeys(("PubmedArticleSet", "PubmedBookArticleSet", *RECORDS[:2]), RECORDS),
    **dict.fromkeys(("BookDocumentSet", "BookDocument"), _BOOKS),
}

_TITLES = ("ArticleTitle", "BookTitle", "VernacularTitle")  # Best first.
_FIELDS = (
    *(*_TITLES, "Abstract", "PubDate", "DescriptorName"),
    *("PublicationType", "CommentsCorrections", "ELocationID"),
)
_OPENING, _CLOSING = b"<PubmedArticle>", b"</PubmedArticle>"
_LOCATION = re.compile(rb"<ELocationID[^>]*>[^<]*</ELocationID>")
_HEADING = re.compile(rb"<DescriptorName[^>]*+(?<!/)>([^<]*)")


def read_blocks(path: Path, root: str) -> Iterator[xml.Block]:
    """The file in pieces for `parse_block`, which other cores may parse."""
    return xml.read_blocks(path, ROOTS[root])


def parse_block(block: xml.Block) -> list[Record]:
    """Its articles, books and deletions, in order."""
    records: list[Record] = []
    for element in replace(block, data=_abridged(block.data)).parse():
        if element.tag in _DELETIONS:
            records += (_citation(block.path, pmid, deletion=True) for pmid in element.iter("PMID"))
        elif element.tag in RECORDS or element.tag in _BOOKS:
            records.append(_record(block.path, element))
        else:
            problem = f"holds <{element.tag}> in place of a record: {_text(element).strip()[:80]!r}"
            raise InputError(block.path, problem, "Download or export it again")
    return records


def _abridged(data: bytes) -> bytes:
    """Cut each article down to the elements that are read, since parsing is most of the work."""
    if _has_declaration(data):
        return data
    pieces = []
    position = 0
    while (start := data.find(_OPENING, position)) >= 0 and (end := data.find(_CLOSING, start)) > 0:
        if data.find(_OPENING, start + 1, end) > 0:  # One was cut off: let the parser say so.
            break
        pieces += [data[position:start], _OPENING, *_used_elements(data, start, end)]
        position = end
    return b"".join([*pieces, data[position:]])


def _has_declaration(data: bytes) -> bool:
    """Whether "<!" occurs: in a comment or CDATA section, what looks like a tag may be none."""
    place = data.find(b"!")  # Far quicker to find than a string that starts with "<".
    while place >= 0 and data[place - 1] != ord("<"):
        place = data.find(b"!", place + 1)
    return place >= 0


def _used_elements(data: bytes, start: int, end: int) -> list[bytes]:
    if (references := data.find(b"<ReferenceList", start, end)) > 0:
        end = references  # They have DOIs of their own.

    def element(opening: bytes, closing: bytes) -> bytes:
        first = data.find(opening, start, end)
        last = data.find(closing, first, end) if first > 0 else -1
        return data[first : last + len(closing)] if last > 0 else b""

    title = element(b"<ArticleTitle", b"</ArticleTitle>")
    headings = _HEADING.findall(element(b"<MeshHeadingList", b"</MeshHeadingList>"))
    used = [
        element(b"<PMID", b"</PMID>"),
        element(b"<PubDate", b"</PubDate>"),
        title,
        element(b"<Abstract>", b"</Abstract>"),
        element(b'<ArticleId IdType="doi"', b"</ArticleId>")
        or b"".join(_LOCATION.findall(data, start, end)),
        *[b"<DescriptorName>%s</DescriptorName>" % heading for heading in headings],
    ]
    if len(title) < 100 and not re.search(rb">\s*[^<\s]", title):
        used.append(element(b"<VernacularTitle", b"</VernacularTitle>"))
    if data.find(b"Retract", start, end) > 0:
        used.append(element(b"<PublicationTypeList", b"</PublicationTypeList>"))
        used.append(element(b"<CommentsCorrectionsList", b"</CommentsCorrectionsList>"))
    return used


def _record(path: Path, article: etree._Element) -> Record:
    citation = next(article.iterchildren("MedlineCitation", "BookDocument"), article)
    fields = defaultdict(list)
    for element in citation.iter(_FIELDS):
        fields[element.tag].append(element)
    titles = (_text(title) for name in _TITLES for title in fields[name])
    sections = (part for whole in fields["Abstract"] for part in whole.iter("AbstractText"))
    dates = (part for whole in fields["PubDate"] for part in whole.iter("Year", "MedlineDate"))
    ids = [*article.iter("ArticleId"), *fields["ELocationID"]]
    dois = (_text(each) for each in ids if "doi" in each.values() and not _is_cited(each))
    links = {link.get("RefType") for link in fields["CommentsCorrections"]}
    return _citation(
        path,
        next(citation.iterchildren("PMID"), None),
        title=next(filter(str.strip, titles), ""),
        abstract=[_text(section).replace("\n", " ") for section in sections],
        year=year_in(next(map(_text, dates), "")),
        mesh=[heading.text for heading in fields["DescriptorName"] if heading.text],
        doi=next(dois, "").strip(),
        retracted=is_retracted(
            "|".join(map(_text, fields["PublicationType"])),
            not links.isdisjoint(("RetractionIn", "RetractedandRepublishedIn")),
        ),
    )


def _citation(path: Path, pmid: etree._Element | None, **fields: object) -> Record:
    number = "" if pmid is None else _text(pmid).strip()
    if pmid is None or not number.isdecimal() or len(number) > 12:
        raise InputError(path, "has a record with no PMID", "Use the file as NLM publishes it")
    version = pmid.get("Version", "")
    return Record(
        number,
        pmid=int(number),
        version=int(version[:4]) if version.isdecimal() else 1,
        from_pubmed=True,
        **fields,  # type: ignore[arg-type]
    )


def _is_cited(identifier: etree._Element) -> bool:
    return next(identifier.iterancestors("Reference"), None) is not None


def _text(element: etree._Element) -> str:
    """All the text inside. Formulas stay as MathML, which the cleaning knows how to space."""
    if not len(element):
        return element.text or ""
    for formula in list(element.iter("{*}math")):
        source = etree.tostring(formula, encoding="unicode", with_tail=False)
        formula.clear(keep_tail=True)
        formula.text = source
    return "".join(element.itertext())
