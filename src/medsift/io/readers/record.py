"""One abstract, cleaned in the same way whatever format it came in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from medsift.io.readers.markup import plain_text
from medsift.io.readers.sections import prose

RETRACTED_TYPE = "Retracted Publication"  # As against the notice, a "Retraction of Publication".

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=(?:\d{4})?(?!\d))")
_RETRACTED_TITLE = re.compile(r"retracted(?: article)?:", re.IGNORECASE)


class Record(NamedTuple):
    id: str
    title: str = ""
    abstract: str = ""
    year: int | None = None
    mesh: tuple[str, ...] = ()
    version: int = 1
    retracted: bool = False
    deletion: bool = False  # Not a document, but an order to delete this version of the id.


def make_record(
    identifier: str,
    title: str,
    abstract: str | list[str],
    date: str = "",
    mesh: Iterable[str] = (),
    version: int = 1,
    retracted: bool = False,
) -> Record:
    """A record from fields as they were written. An abstract may come as a list of sections."""
    sections = [abstract] if isinstance(abstract, str) else abstract
    title = title and plain_text(title).replace("\n", " ")
    year = date and _YEAR.search(date)
    return Record(
        identifier,
        title,
        prose("\n".join(filter(None, map(plain_text, sections)))),
        int(year[0]) if year else None,
        tuple(mesh),
        version,
        retracted or bool(_RETRACTED_TITLE.match(title)),
    )


def bare_headings(headings: Iterable[str]) -> list[str]:
    """Each MeSH heading once, without id, stars or qualifiers: *Liver/enzymology is Liver."""
    bare = (re.sub(r"^D\d{6,9}:|\*|/.*", "", name.strip()) for name in headings)
    return list(dict.fromkeys(filter(None, map(str.strip, bare))))
