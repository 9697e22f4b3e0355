"""Reads the titles and abstracts of a PubTator file. Its annotations are not used."""

import re
from collections.abc import Iterator
from pathlib import Path

from medsift.core.errors import InputError
from medsift.io.readers.files import read_lines
from medsift.io.readers.record import Record, make_record

_PASSAGE = re.compile(r"\ufeff?([^\s|]+)\|([ta])\|(.*)")
_ANNOTATION = re.compile(r"[^\s|]+\t")


def read_pubtator(path: Path) -> Iterator[Record]:
    identifier = title = ""
    sections: list[str] = []
    for number, line in enumerate(read_lines(path), 1):
        if passage := _PASSAGE.match(line):
            if passage[2] == "t" or passage[1] != identifier:
                if identifier:
                    yield make_record(identifier, title, sections)
                identifier, title, sections = passage[1], "", []
            if passage[2] == "t":
                title = passage[3]
            else:
                sections.append(passage[3])
        elif identifier and line.strip() and line[0] != "#" and not _ANNOTATION.match(line):
            problem = f"line {number} is not a PubTator title, abstract or annotation"
            raise InputError(path, problem, "Keep each title and each abstract on one line")
    yield make_record(identifier, title, sections)
