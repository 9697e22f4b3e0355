"""Reads PubMed XML: baseline and update files, books, and what efetch returns.

Building the tree of authors, grants and references would be most of the work. So an ordinary
article is skimmed for its few fields, and only the other records go whole through the parser.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from medsift.core.errors import InputError
from medsift.io.readers import xml
from medsift.io.readers.files import read_head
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
_PMID = re.compile(rb'\s*<MedlineCitation[^>]*>\s*<PMID Version="(\d)">(\d{1,12})</PMID>')
_DATE = re.compile(rb"<PubDate>\s*<(?:Year|MedlineDate)>([^<]*)")
_SECTION = re.compile(rb"\s*<AbstractText[^>]*+(?<!/)>")
_HEADING = re.compile(r"<DescriptorName[^>]*+(?<!/)>([^<]+)")


def read_blocks(path: Path) -> Iterator[xml.Block]:
    """The file in pieces for `parse_block`, which other cores may parse."""
    return xml.read_blocks(path, ROOTS[xml.root_name(read_head(path))])


def parse_block(block: xml.Block) -> list[Record]:
    """Its articles, books and deletions, in order."""
    data = block.data
    records: list[Record] = []
    done = 0
    if block.encoding.upper() == b"UTF-8" and not _has_declaration(data):
        start = data.find(_OPENING)
        while start >= 0:
            following = data.find(_OPENING, start + 1)
            end = data.rfind(_CLOSING, start, following if following > 0 else None)
            if end > 0 and (record := _skim(block, data[start + len(_OPENING) : end])):
                records += [*_parse(block, data[done:start]), record]
                done = end + len(_CLOSING)
            start = following
    return records + _parse(block, data[done:])


def _parse(block: xml.Block, data: bytes) -> list[Record]:
    records: list[Record] = []
    for element in replace(block, data=data).parse() if data.strip() else ():
        if element.tag in _DELETIONS:
            records += (_citation(block.path, pmid, deletion=True) for pmid in element.iter("PMID"))
        elif element.tag in RECORDS or element.tag in _BOOKS:
            records.append(_record(block.path, element))
        else:
            problem = f"holds <{element.tag}> in place of a record: {_text(element).strip()[:80]!r}"
            raise InputError(block.path, problem, "Download or export it again")
    return records


def _has_declaration(data: bytes) -> bool:
    """Whether "<!" occurs: in a comment or CDATA section, what looks like a tag may be none."""
    place = data.find(b"!")  # Far quicker to find than a string that starts with "<".
    while place >= 0 and data[place - 1] != ord("<"):
        place = data.find(b"!", place + 1)
    return place >= 0


def _skim(block: xml.Block, article: bytes) -> Record | None:
    """The record of an article written as NLM writes most, and not retracted. Otherwise None."""
    pmid, date = _PMID.match(article), _DATE.search(article)
    title, after = _inside(article, b"<ArticleTitle>", b"</ArticleTitle>", 0)
    end = article.find(b"</MedlineCitation>", after)
    if not (pmid and date and title and end > 0) or article.find(b"Retract", 0, end) >= 0:
        return None
    abstract, after = _inside(article, b"<Abstract>", b"</Abstract>", after, end)
    headings, _ = _inside(article, b"<MeshHeadingList>", b"</MeshHeadingList>", after, end)
    references = article.find(b"<ReferenceList", end)  # They have DOIs of their own.
    doi, _ = _inside(
        article, b'<ArticleId IdType="doi">', b"</", end, references if references > 0 else None
    )
    *sections, rest = abstract.split(b"</AbstractText>")
    texts = [part[opening.end() :] for part in sections if (opening := _SECTION.match(part))]
    if len(texts) < len(sections) or b"<AbstractText" in rest:
        return None
    title_text = _decode(block, title)
    if not title_text.strip() or (not doi and b'EIdType="doi"' in article):
        return None
    mesh = _HEADING.findall(headings.decode(errors="replace"))
    return Record(
        pmid[2].decode(),
        title_text,
        [_decode(block, text).replace("\n", " ") for text in texts],
        year_in(date[1].decode(errors="replace")),
        list(map(html.unescape, mesh)) if b"&" in headings else mesh,
        int(pmid[2]),
        _decode(block, doi).strip(),
        int(pmid[1]),
        from_pubmed=True,
    )


def _inside(
    data: bytes, opening: bytes, closing: bytes, start: int, end: int | None = None
) -> tuple[bytes, int]:
    """The content of the first such element from `start` on, and the place to search on from."""
    first = data.find(opening, start, end)
    last = data.find(closing, first + len(opening), end) if first >= 0 else -1
    return (data[first + len(opening) : last], last) if last >= 0 else (b"", start)


def _decode(block: xml.Block, content: bytes) -> str:
    text = content.decode(errors="replace")
    if "<" in text or "&" in text or "\r" in text or "\ufffd" in text:
        return _text(xml.Block(block.path, content, b"", block.encoding).parse())
    return text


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
