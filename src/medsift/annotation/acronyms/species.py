"""Finds the species that a text names both in full and with an initial, as in "E. coli".

No bracket defines these, but they are short forms all the same.
"""

import re
from collections.abc import Iterator

import pyarrow as pa

from medsift.annotation.acronyms.definitions import SCHEMA, Fit, join_parts
from medsift.core.arrays import Column

# A pattern that starts with plain text is searched for much faster.
_SHORTENED = re.compile(r"\. (?<=\b([A-Z])\. )(?=([a-z]{4,}))")
_GENUS = re.compile(r"[A-Z][a-z]{2,}$")
_LONGEST_GENUS = 30


def find_species(titles: Column, abstracts: Column) -> pa.Table:
    """Each document's shortened names with their full ones, as a table of definitions."""
    texts = enumerate(join_parts(titles, abstracts))
    found = [each for row, text in texts for each in _species_in(row, text)]
    return (
        pa.table(list(zip(*found, strict=True)), schema=SCHEMA) if found else SCHEMA.empty_table()
    )


def _species_in(row: int, text: str) -> Iterator[tuple[int | str, ...]]:
    """A name is spelt out where it first appears."""
    for initial, epithet in dict.fromkeys(_SHORTENED.findall(text)):
        gap = text.find(" " + epithet)
        genus = _GENUS.search(text, gap - _LONGEST_GENUS, gap)
        if genus and genus[0][0] == initial:
            short, long = f"{initial}. {epithet}", f"{genus[0]} {epithet}"
            start = text.find(short)
            places = start, start + len(short), genus.start(), genus.start() + len(long)
            yield row, short, long, long, Fit.WHOLE, *places
