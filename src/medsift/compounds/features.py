"""Describes nouns as vectors, so that a dot product says how similar two of them are.

lexical   what kind of word it is, distilled from an encoder's middle layers
topic     what it is about, distilled from the encoder's output
usage     the words around it in abstracts
place     where it lies in MeSH, and where the nouns of similar usage do
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.compounds.phrases import bundled_counts, word_keys
from medsift.core.arrays import Floats, Ints, matches, rewrite
from medsift.core.bundled import DATA
from medsift.text.plurals import singulars
from medsift.text.spelling import americanise
from medsift.text.vectors import BUNDLED, WordVectors, unit_rows

WORD_VECTORS, NOUN_VECTORS = BUNDLED, DATA / "noun_vectors.parquet"
# Each file's views, and their shares of the similarity.
SHARES = {
    WORD_VECTORS: {"lexical": 0.42, "topic": 0.15},
    NOUN_VECTORS: {"usage": 0.23, "place": 0.2},
}
# The last two views come from biomedical text, so they count for less in general English.
GENERAL_SHARES = {"lexical": 0.7, "topic": 0.2, "usage": 0.05, "place": 0.05}
BIOMEDICAL = 0.25  # A set is, if this share of its compounds occur in the bundled phrase counts.
BESIDE_HEAD = 0.5  # What all the words of a phrase count for, beside its head word.

_AFTER_HEAD = r"(, | \(| (of|in|for|with|to|by|as|on|from|at) ).*"
_LABELS = r"(^|[^\pL\d])(\pL*\d[\pL\d]*|\pL{1,2}|[ivx]+|alpha|beta|gamma|delta|kappa)?"
_ENDS_IN_HEAD = "(^| )([a-z]{3,}[b-hj-uwyz]|[a-z]{5,}[aivx])$"  # So it needs no slow search.

Encoder = Callable[[list[str], list[str]], Floats]


@dataclass(frozen=True)
class Features:
    """What the relation classifier knows of some pairs of a modifier and a head."""

    nouns: pa.StringArray  # The distinct ones.
    vectors: Floats  # A row per noun.
    pairs: Ints  # Per compound: the rows of its modifier and its head.
    encoded: Floats | None = None  # Per compound: a pretrained encoder's vector for each noun.

    @classmethod
    def of(
        cls, modifiers: pa.StringArray, heads: pa.StringArray, encoder: Encoder | None = None
    ) -> Self:
        written = pc.dictionary_encode(pa.concat_arrays([modifiers, heads]))
        nouns = pc.dictionary_encode(plain_nouns(written.dictionary))
        pairs = nouns.indices.take(written.indices).to_numpy().reshape(2, -1).T
        sides = (nouns.dictionary.take(side).to_pylist() for side in pairs.T)
        encoded = encoder(*sides) if encoder else None
        return cls(nouns.dictionary, noun_vectors(nouns.dictionary), pairs, encoded)

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, rows: Ints) -> "Features":
        used, pairs = np.unique(self.pairs[rows], return_inverse=True)
        encoded = None if self.encoded is None else self.encoded[rows]
        return Features(self.nouns.take(used), self.vectors[used], pairs.reshape(-1, 2), encoded)


def emphasis(features: Features) -> Floats:
    """What to multiply each number of the vectors by, for a set of compounds like these."""
    keys = word_keys(features.nouns)
    uses = bundled_counts()[keys[features.pairs[:, 0]] + keys[features.pairs[:, 1]]]
    if uses.any(axis=1).mean() >= BIOMEDICAL:
        return np.ones(features.vectors.shape[1], np.float32)
    ratios = [GENERAL_SHARES[name] / each[name] for each in SHARES.values() for name in each]
    widths = [width for path in SHARES for width in word_vectors(path)[1]]
    scales: Floats = np.sqrt(np.repeat(ratios, widths), dtype=np.float32)
    return scales


def plain_nouns(nouns: pa.StringArray) -> pa.StringArray:
    """Singular, lower-case and American. Case is dropped last, since AIDS is no plural."""
    return americanise(pc.utf8_lower(singulars(nouns)))


def noun_vectors(nouns: pa.StringArray) -> Floats:
    """A unit row per plain noun. A phrase or an unknown word leans on its head word."""
    views = []
    for path, shares in SHARES.items():
        table, widths = word_vectors(path)
        vectors = np.empty((len(nouns), table.width), np.float32)
        known = table.knows(nouns)
        vectors[known] = table.words(nouns.filter(known))
        if len(others := nouns.filter(~known)):
            heads, whole = np.split(
                table.phrases(pa.concat_arrays([head_words(others), others])), 2
            )
            vectors[~known] = heads + BESIDE_HEAD * whole
        for view, share in zip(np.split(vectors, widths[:1], axis=1), shares.values(), strict=True):
            views.append(unit_rows(view) * np.float32(share**0.5))
    return np.hstack(views)


@cache
def word_vectors(path: Path) -> tuple[WordVectors, list[int]]:
    """A file's two views side by side, so that each word is looked up once, and their widths."""
    table = pq.ParquetFile(path).read(["word", *SHARES[path]], use_threads=False)
    words, *views = (column.combine_chunks() for column in table.columns)
    codes = [np.frombuffer(view.buffers()[1], np.uint8).reshape(len(words), -1) for view in views]
    return WordVectors(words, np.hstack(codes)), [2 * each.shape[1] for each in codes]


def head_words(names: pa.StringArray) -> pa.StringArray:
    """The singular noun that each lower-case name is a kind of, or "".

    It is "receptor" in "receptors, cell surface", "rate" in "rate of growth" and "interleukin"
    in "interleukin-6".
    """
    plain = matches(names, _ENDS_IN_HEAD) & ~matches(names, _AFTER_HEAD)
    words = pc.ascii_split_whitespace(rewrite(names, ~plain, _head_words))
    return singulars(words.values.take(words.offsets.to_numpy()[1:] - 1))


def _head_words(names: pa.StringArray) -> pa.StringArray:
    for pattern in (_AFTER_HEAD, f"({_LABELS})+$", r"^.*[^\pL\d]"):
        names = pc.replace_substring_regex(names, pattern, "", max_replacements=1)
    return names
