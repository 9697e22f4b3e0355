"""Genes' names and labels, as the readers give them and the catalogue takes them."""

from functools import cache
from typing import Literal, NamedTuple

# A designation is a full name other than the official one. An xref is another database's id: it
# joins labels to genes, and is never looked for in text.
Kind = Literal["id", "symbol", "synonym", "name", "designation", "xref"]

_ASPECTS = {"process": "P", "function": "F", "component": "C", "p": "P", "f": "F", "c": "C"}


class Name(NamedTuple):
    gene: str
    alias: str
    kind: Kind


class GeneList(NamedTuple):
    """What a file of names holds."""

    names: list[Name]
    types: dict[str, str]  # By gene, where the file says: protein-coding, pseudo and so on.
    taxon: int | None


class Subject(NamedTuple):
    """A gene as the file of labels names it."""

    gene: str
    symbol: str
    name: str
    synonyms: tuple[str, ...]
    database: str = ""
    type: str = ""
    taxon: str = ""


class Label(NamedTuple):
    subject: Subject
    label: str
    label_name: str
    aspect: str  # P, F, C or "".
    evidence: str
    negated: bool
    pmids: list[str]
    qualifier: str = ""  # The relation of the gene to the term, such as involved_in.


@cache
def aspect_letter(name: str) -> str:
    """P, F or C for any usual spelling of one of GO's three aspects, else ""."""
    return _ASPECTS.get(name.lower().replace("_", " ").rpartition(" ")[2], "")
