"""Cuts gene names into pieces, and says what two spellings of one name may differ in.

A piece is a run of digits, a run of letters of one case, or any other sign. A name's *key* is the
normaliser's, after three changes that authors make freely: TNF-α is TNFA, IGF-I is IGF1, and
"tumour" is "tumor". Its *loose key* also ignores the order of the words and fillers such as
"subunit", so that "β-catenin" finds "catenin beta".
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, among, find, matches, offsets_of, ranges, rewrite
from medsift.text.atoms import symbol_spellings
from medsift.text.keys import Hashes, Keys, paired
from medsift.text.spelling import americanise

PIECE = re.compile(r"(?<![A-Za-z\d])[A-Z][a-z]+|[A-Z]+|[a-z]+|[0-9]+|\S")
GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "kappa")
FILLERS = (
    *("protein", "gene", "type", "subunit", "subtype", "member", "family", "isoform", "form"),
    *("chain", "polypeptide", "homolog", "precursor", "human", "containing", "of", "the", "for"),
)

_ROMAN = pa.array(["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
_PIECE_OR_END = re.compile(PIECE.pattern + r"|\n")


def spell(pieces: pa.StringArray) -> pa.StringArray:
    """What each piece adds to a key. A number is closed by ";", and punctuation adds nothing."""
    number = find(pieces, _ROMAN)
    spelled = symbol_spellings(pc.if_else(number >= 0, pc.cast(number + 1, pa.string()), pieces))
    spelled = rewrite(spelled, matches(spelled, "^[a-z]{5}"), americanise)
    spelled = rewrite(spelled, matches(spelled, "|".join(GREEK)), _greek_initials)
    closing = pc.if_else(pc.ascii_is_decimal(spelled), ";", "")
    return pc.binary_join_element_wise(spelled, closing, "")


def _greek_initials(words: pa.StringArray) -> pa.StringArray:
    for name in GREEK:
        words = pc.replace_substring(words, name, name[0])
    return words


def word_hashes(spelled: pa.StringArray) -> Hashes:
    """What each piece adds to a loose key, which is their sum. Fillers and signs add nothing."""
    keys = Keys.of(spelled)
    counts = (keys.length > 0) & ~among(spelled, FILLERS)
    return paired(paired(keys.value, keys.length), keys.length) * counts


def is_word(spelled: pa.StringArray) -> Bools:
    """Which pieces are long enough to mean something by themselves."""
    return matches(spelled, "^[a-z]{4}") & ~among(spelled, FILLERS)


@dataclass(frozen=True)
class Pieces:
    """Whole strings, cut as running text is."""

    spelled: pa.StringArray  # Per distinct piece.
    piece: Ints  # Per piece of a string: its place in `spelled`.
    offsets: Ints  # Each string's first piece, then the number of pieces.

    @classmethod
    def of(cls, strings: pa.StringArray) -> "Pieces":
        split = pc.utf8_split_whitespace(strings)
        words = pc.dictionary_encode(split.flatten())
        # One scan of all the words, a line each, costs far less than a scan of each.
        lines = "\n".join([*words.dictionary.to_pylist(), ""])
        cut = pc.dictionary_encode(pa.array(_PIECE_OR_END.findall(lines), pa.string()))
        number = cut.indices.to_numpy()
        ends = np.flatnonzero(among(cut.dictionary, ["\n"])[number])
        starts, word = np.append(0, ends + 1)[:-1], words.indices.to_numpy()
        counts = (ends - starts)[word]
        offsets = offsets_of(counts)[split.offsets.to_numpy() - split.offsets[0].as_py()]
        return cls(spell(cut.dictionary), number[ranges(starts[word], counts)], offsets)

    def keys(self) -> pa.StringArray:
        parts = pa.ListArray.from_arrays(self.offsets, self.spelled.take(self.piece))
        return pc.binary_join(parts, "")

    def loose_keys(self) -> Hashes:
        return self.total(self.hashes)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Per string: the sum of a value that each distinct piece has."""
        sums = np.cumsum(values[self.piece])
        return np.diff(np.concatenate([np.zeros(1, sums.dtype), sums])[self.offsets])

    @cached_property
    def hashes(self) -> Hashes:
        return word_hashes(self.spelled)


def keys_of(strings: pa.StringArray) -> pa.StringArray:
    return Pieces.of(strings).keys()


def strings_of(column: pd.Series, rows: Ints | None = None) -> pa.StringArray:
    """A column of text, or some rows of it, for Arrow's string functions."""
    strings = pa.table([pa.array(column)], ["text"])["text"]
    return (strings if rows is None else strings.take(rows)).cast(pa.string()).combine_chunks()
