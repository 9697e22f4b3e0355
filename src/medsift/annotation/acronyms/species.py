"""Finds the species that a text names both in full and with an initial, as in "E. coli".

No bracket defines these, but they are short forms all the same.
"""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.definitions import definition_table
from medsift.annotation.acronyms.fit import Fit
from medsift.annotation.acronyms.proposals import Definition

# A pattern that starts with plain text is searched for much faster.
_SHORTENED = re.compile(r"\. (?=([a-z]{4,}))(?<=\b([A-Z])\. )")
_GENUS = re.compile(r"[A-Z][a-z]{2,}$")
_LONGEST_GENUS = 30


def find_species(titles: pa.Array, abstracts: pa.Array) -> pa.Table:
    """Each document's shortened names with their full ones, as a table of definitions."""
    texts = pc.binary_join_element_wise(titles, abstracts, "\n").to_pylist()
    return definition_table(
        Definition(row, short, long, long, Fit.WHOLE)
        for row, text in enumerate(texts)
        for short, long in _pairs(text)
    )


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """A name is spelt out where it first appears."""
    for epithet, initial in dict.fromkeys(_SHORTENED.findall(text)):
        end = text.find(" " + epithet)
        genus = _GENUS.search(text, end - _LONGEST_GENUS, end)
        if genus and genus[0][0] == initial:
            yield f"{initial}. {epithet}", f"{genus[0]} {epithet}"
