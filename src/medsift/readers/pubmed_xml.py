"""Reads PubMed XML: baseline and update files, and what efetch returns."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from lxml import etree

from medsift.errors import InputError
from medsift.parallel import map_in_order
from medsift.readers import xml
from medsift.readers.record import RETRACTED_TYPE, Record, make_record

RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", *RECORDS[:2])

_WORTH_A_POOL = 2_000_000  # Bytes on disk.
_END = b"</PubmedArticle>"
_UNUSED = (b"AuthorList", b"GrantList", b"ChemicalList", b"KeywordList", b"PubmedData")


def _strings(path: str) -> etree.XPath:
    return etree.XPath(path, smart_strings=False)


_DATE = _strings(
    "(Article/Journal/JournalIssue | Book)/PubDate/*[self::Year or self::MedlineDate]/text()"
)
_HEADINGS = _strings("MeshHeadingList/MeshHeading/DescriptorName/text()")
_SECTIONS = _strings("Article/Abstract/AbstractText | Abstract/AbstractText")
_RETRACTED = _strings(
    f"boolean(Article/PublicationTypeList/PublicationType[. = '{RETRACTED_TYPE}']"
    f" | PublicationType[. = '{RETRACTED_TYPE}']"
    " | CommentsCorrectionsList/CommentsCorrections[@RefType = 'RetractionIn'])"
)
_TITLES = (
    *("Article/ArticleTitle", "ArticleTitle", "Book/BookTitle"),
    *("Article/VernacularTitle", "VernacularTitle"),
)


def read_pubmed_xml(path: Path, workers: int = 1) -> Iterator[Record]:
    """The file's articles, books and deletions, in order."""
    workers = workers if path.stat().st_size > _WORTH_A_POOL else 1
    blocks = xml.read_blocks(path, RECORDS)
    return chain.from_iterable(map_in_order(partial(_parse, path), blocks, workers))


def _parse(path: Path, block: bytes) -> list[Record]:
    records = []
    for element in xml.parse_block(path, _pruned(block)):
        if element.tag in ("DeleteCitation", "DeleteDocument"):
            records += [Record(_text(pmid).strip(), deletion=True) for pmid in element.iter("PMID")]
        elif element.tag in RECORDS:
            records.append(_record(path, element))
        else:
            problem = f"holds <{element.tag}> in place of a record: {_text(element).strip()[:80]!r}"
            raise InputError(path, problem, "Download or export it again")
    return records


def _pruned(block: bytes) -> bytes:
    """Cut authors, references and the like, which are most of the bytes, before parsing."""
    if b"<!" in block:  # In a comment or CDATA section, what looks like a tag may be none.
        return block
    return _END.join(map(_pruned_record, block.split(_END)))


def _pruned_record(record: bytes) -> bytes:
    pieces = []
    position = 0
    for name in _UNUSED:  # In the order of the DTD, so that one pass finds them all.
        start = record.find(b"<" + name, position)
        if start < 0 or record[record.find(b">", start) - 1] == ord("/"):
            continue
        end = record.find(b"</%s>" % name, start)
        if end >= 0:
            pieces.append(record[position:start])
            position = end + len(name) + 3
    return b"".join([*pieces, record[position:]])


def _record(path: Path, article: etree._Element) -> Record:
    citation = next(article.iterchildren("MedlineCitation", "BookDocument"), article)
    pmid = next(citation.iterchildren("PMID"), None)
    if pmid is None or not (identifier := _text(pmid).strip()):
        raise InputError(path, "has a record with no PMID", "Use the file as NLM publishes it")
    version = pmid.get("Version", "")
    titles = (_text(title) for place in _TITLES for title in citation.iterfind(place))
    # A line break inside a section is layout; a blank line is what parts two sections.
    sections = (_text(section).replace("\n", " ") for section in _SECTIONS(citation))
    return make_record(
        identifier,
        title=next(filter(str.strip, titles), ""),
        abstract="\n\n".join(sections),
        date=" ".join(_DATE(citation)),
        mesh=_HEADINGS(citation),
        version=int(version[:4]) if version.isdecimal() else 1,
        retracted=_RETRACTED(citation),
    )


def _text(element: etree._Element) -> str:
    """All the text inside. Formulas stay as MathML, which `plain_text` knows how to space."""
    if not len(element):
        return element.text or ""
    for formula in list(element.iter("{*}math")):
        source = etree.tostring(formula, encoding="unicode", with_tail=False)
        formula.clear(keep_tail=True)
        formula.text = source
    return "".join(element.itertext())
