"""Reads an ontology in OBO format, such as go-basic.obo."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from medsift.core.errors import InputError
from medsift.io.readers.files import read_lines

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_COMMENT = re.compile(r"\s+(?:!.*|\{\w+=.*)")

Stanza = dict[str, list[str]]


class Term(NamedTuple):
    term: str
    name: str
    namespace: str
    definition: str
    synonyms: list[str]
    parents: list[str]  # By `is_a` and `part_of`, the only links that annotations pass up.
    alt_ids: list[str]
    obsolete: bool
    replaced_by: str


def read_obo(path: Path) -> list[Term]:
    """Every term, obsolete ones included, in the file's order."""
    terms = [_term(stanza) for stanza in _term_stanzas(path) if stanza["id"]]
    if not terms:
        raise InputError(path, "holds no [Term] stanza", "Give an OBO file, such as go-basic.obo")
    return terms


def _term_stanzas(path: Path) -> Iterator[Stanza]:
    stanza: Stanza = defaultdict(list)
    is_term = False
    for line in map(str.strip, read_lines(path)):
        if line.startswith("["):
            yield stanza
            stanza, is_term = defaultdict(list), line.lower() == "[term]"
        elif is_term:
            tag, _, value = line.partition(":")
            if value:
                stanza[tag].append(value.strip())
    yield stanza


def _term(stanza: Stanza) -> Term:
    def plain(tag: str) -> list[str]:
        return [_unescape(_COMMENT.sub("", value)) for value in stanza.get(tag, ())]

    def quoted(tag: str) -> list[str]:
        return [_unescape(found[1]) for found in map(_QUOTED.match, stanza[tag]) if found]

    links = map(str.split, plain("relationship"))
    return Term(
        term=_first(plain("id")),
        name=_first(plain("name")),
        namespace=_first(plain("namespace")),
        definition=_first(quoted("def")),
        synonyms=quoted("synonym"),
        parents=plain("is_a") + [link[-1] for link in links if link[0] == "part_of"],
        alt_ids=plain("alt_id"),
        obsolete=_first(plain("is_obsolete")).lower() == "true",
        replaced_by=_first(plain("replaced_by")),
    )


def _first(values: list[str]) -> str:
    return values[0] if values else ""


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", re.sub(r"\\[ntW]", " ", value)) if "\\" in value else value
