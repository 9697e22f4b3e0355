"""Reads the citation formats: MEDLINE text, RIS, Web of Science's and EndNote's text, and BibTeX.

The first four are lines that start with a tag, and share one splitter. rispy is not used for RIS,
since it drops a last record that lacks its `ER` line without a word, and cannot stream.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.readers.files import MAX_RECORD, read_head, read_lines, too_large
from medsift.io.readers.record import (
    Record,
    bare_headings,
    doi_in,
    is_retracted,
    pmid_in,
    year_in,
)

_MEDLINE_TAG = re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s|$)")
_WEB_OF_SCIENCE_TAG = re.compile(r"(?!FN|VR|EF)([A-Z][A-Z0-9])(?:\s|$)")
_ENDNOTE_TAG = re.compile(r"%(\S)(?:\s|$)")
# RIS has no tag for a PMID, so each database has its own.
_PMID_TAGS = {"scopus": "C2", "embase": "C5", "ovid medline": "ID", "pubmed|nlm|medline": "AN"}


class Fields(defaultdict[str, list[list[str]]]):
    """One record's values by tag, each value as its lines."""

    def __init__(self) -> None:
        super().__init__(list)

    def all(self, tags: str, joint: str = " ") -> list[str]:
        """The values of these tags, which are given with spaces between them."""
        values = (lines for tag in tags.split() for lines in self.get(tag, ()))
        joined = (joint.join(filter(None, map(str.strip, lines))) for lines in values)
        return list(dict.fromkeys(filter(None, joined)))

    def first(self, tags: str) -> str:
        return next(iter(self.all(tags)), "")

    def text(self, tags: str) -> str:
        return "\n".join(self.all(tags, "\n"))

    def number(self, tags: str) -> int:
        value = self.first(tags)
        return int(value) if re.fullmatch(r"[0-9]{1,12}", value) else 0


def read_medline(path: Path) -> Iterator[Record]:
    """PubMed's "PubMed" format and .nbib. PMC's exports put a PMC line first, and may lack PMID."""

    def opens(tag: str, fields: Fields, after_blank: bool) -> bool:
        return tag in ("PMID", "PMC") and (after_blank or (tag == "PMID" and tag in fields))

    for fields in _split(path, _MEDLINE_TAG, opens):
        if not (identifier := fields.first("PMID PMC")):
            problem = f"has a record with no PMID line, near {next(iter(fields.values()))[0][0]!r}"
            raise InputError(path, problem, "Export it again from PubMed")
        dois = (value for value in fields.all("LID AID") if value.endswith("[doi]"))
        yield Record(
            identifier,
            fields.first("TI BTI TT"),
            fields.all("AB"),
            year_in(fields.first("DP")),
            bare_headings(fields.all("MH")),
            fields.number("PMID"),
            doi_in(next(dois, "")),
            retracted=is_retracted(fields.text("PT"), "RIN" in fields or "RRI" in fields),
            from_pubmed=True,
        )


def read_ris(path: Path) -> Iterator[Record]:
    # A wrapped line may start with "CI - ", so a tag must be spaced as the file's first one is.
    gap = re.findall(r"TY(\s*)-", read_head(path).decode(errors="replace"))[0]
    tag = re.compile(rf"(?!\d)([A-Z0-9]{{2}})(?:{gap}|\s\s)[-–](?:\s|$)")
    for fields in _split(path, tag, _at_second("TY"), last="ER"):
        source = fields.text("DB DP").lower() + " ".join(re.findall(r"www\.\w+", fields.text("UR")))
        tags = [tag for name, tag in _PMID_TAGS.items() if re.search(name, source)][:1]
        yield _record(
            pmid=fields.number(" ".join(["PM", *tags]))
            or pmid_in(fields.text("UR L1 L2 C3 N1 AN")),
            doi=fields.text("DO DI L3") + " " + _doi_link(fields.text("UR L2")),
            own_id=fields.first("AN ID"),
            title=fields.first("TI T1 CT TT BT ST"),
            abstract=fields.all("AB", "\n") or fields.all("N2", "\n"),
            date=fields.text("PY Y1 DA"),
            types=fields.text("M3 PT"),
        )


def read_web_of_science(path: Path) -> Iterator[Record]:
    for fields in _split(path, _WEB_OF_SCIENCE_TAG, _at_second("PT"), last="ER"):
        yield _record(
            pmid=fields.number("PM"),
            doi=fields.text("DI"),
            own_id=fields.first("UT"),
            title=fields.first("TI"),
            abstract=fields.text("AB"),
            date=fields.text("PY EA PD"),
            types=fields.text("DT"),
        )


def read_endnote(path: Path) -> Iterator[Record]:
    """EndNote's tagged text, .enw, whose tags are a percent sign and one character."""
    for fields in _split(path, _ENDNOTE_TAG, _at_second("0")):
        from_pubmed = re.search(r"(?i)pubmed|nlm|medline", fields.text("W ~"))
        yield _record(
            pmid=fields.number("M") if from_pubmed else pmid_in(fields.text("U Z M")),
            doi=fields.text("R") + " " + _doi_link(fields.text("U")),
            own_id=fields.first("M F"),
            title=fields.first("T Q"),
            abstract=fields.all("X", "\n"),
            date=fields.text("D 8"),
            types=fields.text("9"),
        )


def read_bibtex(path: Path) -> Iterator[Record]:
    for key, fields in _bibtex_entries(path):
        eprint = "eprint" if fields.first("eprinttype").lower() in ("pubmed", "pmid") else ""
        yield _record(
            pmid=fields.number(f"pmid pubmed_id pubmed {eprint}")
            or pmid_in(fields.text("url note")),
            doi=re.sub(r"[\\{}]", "", fields.text("doi") + " " + _doi_link(fields.text("url"))),
            own_id=key,
            title=_from_latex(fields.first("title booktitle")),
            abstract=_from_latex(fields.first("abstract abstractnote")),
            date=fields.text("year date"),
            types=fields.text("type"),
        )


def _record(
    pmid: int, doi: str, own_id: str, title: str, abstract: str | list[str], date: str, types: str
) -> Record:
    doi = doi_in(doi)
    identifier = str(pmid or doi or own_id)
    return Record(identifier, title, abstract, year_in(date), (), pmid, doi, 1, is_retracted(types))


def _doi_link(addresses: str) -> str:
    return "".join(re.findall(r"doi\.org/\S+", addresses)[:1])


def _at_second(opening: str) -> Callable[[str, Fields, bool], bool]:
    return lambda tag, fields, _: tag == opening and tag in fields


def _split(
    path: Path, tagged: re.Pattern[str], opens: Callable[[str, Fields, bool], bool], last: str = ""
) -> Iterator[Fields]:
    """Each record's fields. A blank line never ends one, since those occur inside fields too.

    `opens` says whether a tag starts a new record, given the fields so far and whether a blank
    line came before. `last` is the tag that closes a record, where the format has one.
    """
    fields = Fields()
    value: list[str] = []
    size, after_blank = 0, False
    for line in read_lines(path):
        if field := tagged.match(line):
            if fields and (field[1] == last or opens(field[1], fields, after_blank)):
                yield fields
                fields, size = Fields(), 0
            value = [line[field.end() :]]
            if field[1] != last:
                fields[field[1]].append(value)
        else:
            value.append(line)
        after_blank = line.isspace()
        size += len(line)
        if size > MAX_RECORD:
            raise too_large(path, "a record")
    if fields:
        if last:
            logging.warning("%s: the last record has no %s line, so it may be cut off", path, last)
        yield fields


def _bibtex_entries(path: Path) -> Iterator[tuple[str, Fields]]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    # EndNote writes entries without a key.
    text = re.sub(r"(?m)^(@\w+\s*\{)(?=\s*[\w-]+\s*=)", r"\1,", "".join(read_lines(path)))
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Failures are reported below.
    for block in parse_string(text, parse_stack=[]).blocks:
        # An entry that repeats a key or a field, as exports do, is kept inside its error.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            problem = f"has an entry at line {(block.start_line or 0) + 1} that is not valid BibTeX"
            raise InputError(path, problem, "Balance its braces, or export the records as RIS")
        if isinstance(entry, Entry):
            fields = Fields()
            for field in entry.fields:
                value = re.sub(r'(?s)^[{"](.*)[}"]$', r"\1", field.value)
                fields[field.key.lower()].append(value.splitlines())
            yield entry.key, fields


def _from_latex(text: str) -> str:
    """Exports mix LaTeX with plain text, in which % & ~ '' and a lone $ mean only themselves."""
    if not re.search(r"\\|\$[\^_]", text):
        return re.sub(r"[{}]", "", text).replace("--", "–")
    special = r"(?<!\\)[%&#]" if len(re.findall(r"(?<!\\)\$", text)) % 2 == 0 else r"(?<!\\)[%&#$]"
    text = re.sub(special, r"\\\g<0>", text)
    text = re.sub(r"(?<!\\)~(?=\d)", r"\\textasciitilde{}", text)
    # Ca$^{2+}$ is Ca2+, as it is in HTML.
    text = re.sub(r"(?<!\\)\$(?:[^$\\]|\\.)*\$", lambda math: re.sub(r"[\^_]", "", math[0]), text)
    return _latex_reader()(text)


@cache
def _latex_reader() -> Callable[[str], str]:
    from pylatexenc import latex2text  # type: ignore[import-untyped]

    macros = latex2text.get_default_latex_context_db()
    signs = {"textless": "<", "textgreater": ">", "textunderscore": "_", "textbar": "|"}
    macros.add_context_category(
        "exports", [latex2text.MacroTextSpec(*sign) for sign in signs.items()]
    )
    read: Callable[[str], str] = latex2text.LatexNodes2Text(macros).latex_to_text
    return read
