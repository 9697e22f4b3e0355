"""Reads plain text: a file that is one document, or the passages of a PubTator file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.folders import text_stem
from medsift.io.readers.files import MAX_RECORD, read_lines, too_large
from medsift.io.readers.record import Record, pmid_like
from medsift.text.cleaning import prose

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_ANNOTATION = re.compile(r"[^\s|]+\t")
_LONGEST_TITLE = 400
_WRAP_WIDTHS = range(40, 133)


def read_pubtator(path: Path) -> Iterator[Record]:
    """The titles and abstracts. The annotations are not used."""
    identifier = title = ""
    sections: list[str] = []
    for number, line in enumerate(read_lines(path), 1):
        if passage := _PASSAGE.match(line):
            if passage[2] == "t" or passage[1] != identifier:
                if identifier:
                    yield Record(identifier, title, sections, pmid=pmid_like(identifier))
                identifier, title, sections = passage[1], "", []
            if passage[2] == "t":
                title = passage[3]
            else:
                sections.append(passage[3])
        elif identifier and line.strip() and line[0] != "#" and not _ANNOTATION.match(line):
            problem = f"line {number} is not a PubTator title, abstract or annotation"
            raise InputError(path, problem, "Keep each title and each abstract on one line")
    yield Record(identifier, title, sections, pmid=pmid_like(identifier))


def read_text_file(path: Path, root: Path) -> Record:
    """The id is the file's path below `root` without `.txt`; a file named by a PMID has that."""
    lines = []
    size = 0
    for line in read_lines(path):
        size += len(line)
        if size > MAX_RECORD:
            raise too_large(path, "a text")
        lines.append(line.strip())
    title, abstract = _title_and_abstract("\n".join(lines).strip())
    stem = text_stem(path)
    below = Path(os.path.relpath(path.parent, root))
    identifier = stem if pmid_like(stem) else (below / stem).as_posix()
    return Record(identifier, title, abstract, pmid=pmid_like(stem))


def _title_and_abstract(text: str) -> tuple[str, list[str]]:
    """The title is a short first line that was ended on purpose, or a short first paragraph."""
    paragraphs = re.split(r"\n{2,}", text)
    lines = paragraphs[0].split("\n")
    title = paragraphs[0] if _is_wrapped(lines) else lines[0]
    if title == text or len(title) > _LONGEST_TITLE or prose(title) != title:
        title = ""
    rest = (paragraph.split("\n") for paragraph in text[len(title) :].strip().split("\n\n"))
    return title, [(" " if _is_wrapped(lines) else "\n").join(lines) for lines in rest]


def _is_wrapped(lines: list[str]) -> bool:
    """Whether the first line ends only because its next word would not have fitted."""
    if len(lines) < 2 or not lines[1]:
        return False
    width = max(map(len, lines))
    full = len(lines[0]) + 1 + len(lines[1].split()[0]) > width
    runs_on = lines[1][0].islower() or (len(lines) > 2 and width in _WRAP_WIDTHS)
    return full and runs_on and width <= max(_WRAP_WIDTHS)
