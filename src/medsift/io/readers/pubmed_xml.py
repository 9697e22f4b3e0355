"""Reads PubMed XML: baseline and update files, and what efetch returns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from lxml import etree

from medsift.core.errors import InputError
from medsift.core.parallel import map_in_order
from medsift.io.readers import xml
from medsift.io.readers.record import RETRACTED_TYPE, Record, make_record

RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", *RECORDS[:2])

_END = b"</PubmedArticle>"
_UNUSED = (b"AuthorList", b"GrantList", b"ChemicalList", b"KeywordList")  # In the DTD's order.
_TITLES = ("ArticleTitle", "BookTitle", "VernacularTitle")  # Best first.
_FIELDS = (
    *_TITLES,
    "Abstract",
    "PubDate",
    "DescriptorName",
    "PublicationType",
    "CommentsCorrections",
)


def read_pubmed_xml(path: Path, workers: int = 1) -> Iterator[Record]:
    """The file's articles, books and deletions, in order."""
    return chain.from_iterable(map_in_order(_parse, xml.read_blocks(path, RECORDS), workers))


def _parse(block: xml.Block) -> list[Record]:
    records: list[Record] = []
    for element in replace(block, data=_pruned(block.data)).parse():
        if element.tag in ("DeleteCitation", "DeleteDocument"):
            records += map(_deletion, element.iter("PMID"))
        elif element.tag in RECORDS:
            records.append(_record(block.path, element))
        else:
            problem = f"holds <{element.tag}> in place of a record: {_text(element).strip()[:80]!r}"
            raise InputError(block.path, problem, "Download or export it again")
    return records


def _pruned(data: bytes) -> bytes:
    """Cut out authors, references and the like, which are most of the bytes, before parsing."""
    if _has_declaration(data):
        return data
    pieces = []
    position = 0
    for start, stop in _unused_spans(data):
        pieces.append(data[position:start])
        position = stop
    return b"".join([*pieces, data[position:]])


def _has_declaration(data: bytes) -> bool:
    """Whether "<!" occurs: in a comment or CDATA section, what looks like a tag may be none."""
    place = data.find(b"!")  # Far quicker to find than a string that starts with "<".
    while place >= 0 and data[place - 1] != ord("<"):
        place = data.find(b"!", place + 1)
    return place >= 0


def _unused_spans(data: bytes) -> Iterator[tuple[int, int]]:
    position = 0
    while (end := data.find(_END, position)) >= 0:
        history = data.find(b"<PubmedData>", position, end)
        for name in _UNUSED:
            start = data.find(b"<" + name, position, end if history < 0 else history)
            if start < 0 or data[data.find(b">", start) - 1] == ord("/"):
                continue
            if (stop := data.find(b"</%s>" % name, start, end)) >= 0:
                position = stop + len(name) + 3
                yield start, position
        # A second record's start in there means that this one was cut off: let the parser say so.
        if history >= position and data.find(b"<MedlineCitation", history, end) < 0:
            yield history, end
        position = end + len(_END)


def _record(path: Path, article: etree._Element) -> Record:
    citation = next(article.iterchildren("MedlineCitation", "BookDocument"), article)
    pmid = next(citation.iterchildren("PMID"), None)
    if pmid is None or not (identifier := _text(pmid).strip()):
        raise InputError(path, "has a record with no PMID", "Use the file as NLM publishes it")
    fields = defaultdict(list)
    for element in citation.iter(_FIELDS):
        fields[element.tag].append(element)
    titles = (_text(title) for name in _TITLES for title in fields[name])
    sections = (part for whole in fields["Abstract"] for part in whole.iter("AbstractText"))
    dates = (part for whole in fields["PubDate"] for part in whole.iter("Year", "MedlineDate"))
    return make_record(
        identifier,
        title=next(filter(str.strip, titles), ""),
        abstract=[_text(section).replace("\n", " ") for section in sections],
        date=next(map(_text, dates), ""),
        mesh=[heading.text for heading in fields["DescriptorName"] if heading.text],
        version=_version(pmid),
        retracted=RETRACTED_TYPE in [kind.text for kind in fields["PublicationType"]]
        or "RetractionIn" in [link.get("RefType") for link in fields["CommentsCorrections"]],
    )


def _deletion(pmid: etree._Element) -> Record:
    return Record(_text(pmid).strip(), version=_version(pmid), deletion=True)


def _version(pmid: etree._Element) -> int:
    version = pmid.get("Version", "")
    return int(version[:4]) if version.isdecimal() else 1


def _text(element: etree._Element) -> str:
    """All the text inside. Formulas stay as MathML, which `plain_text` knows how to space."""
    if not len(element):
        return element.text or ""
    for formula in list(element.iter("{*}math")):
        source = etree.tostring(formula, encoding="unicode", with_tail=False)
        formula.clear(keep_tail=True)
        formula.text = source
    return "".join(element.itertext())
