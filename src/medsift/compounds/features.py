"""Describes nouns as vectors, so that a dot product says how similar two of them are.

lexical   what kind of word it is, distilled from an encoder's middle layers
topic     what it is about, distilled from the encoder's output
usage     the words around it in abstracts
place     where it lies in MeSH, and where the nouns of similar usage do
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.arrays import Floats, Ints
from medsift.core.bundled import DATA
from medsift.text.plurals import singulars
from medsift.text.spelling import americanise
from medsift.text.vectors import WordVectors, bundled_vectors, unit_rows

NOUN_VECTORS = DATA / "noun_vectors.parquet"
SHARES = {"lexical": 0.42, "topic": 0.15, "usage": 0.23, "place": 0.2}  # Of the similarity.
BESIDE_HEAD = 0.5  # What all the words of a phrase count for, beside its head word.

_AFTER_HEAD = r"(, | \(| (of|in|for|with|to|by|as|on|from|at) ).*"
_LABELS = r"(^|[^\pL\d])(\pL*\d[\pL\d]*|\pL{1,2}|[ivx]+|alpha|beta|gamma|delta|kappa)?"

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


def plain_nouns(nouns: pa.StringArray) -> pa.StringArray:
    """Singular, lower-case and American. Case is dropped last, since AIDS is no plural."""
    return americanise(pc.utf8_lower(singulars(nouns)))


def noun_vectors(nouns: pa.StringArray) -> Floats:
    """A unit row per plain noun. A phrase or an unknown word leans on its head word."""
    views = []
    for name, share in SHARES.items():
        view = _view(name)
        vectors = np.empty((len(nouns), view.width), np.float32)
        known = view.knows(nouns)
        vectors[known] = view.words(nouns.filter(known))
        if len(others := nouns.filter(~known)):
            heads = view.phrases(head_words(others))
            vectors[~known] = unit_rows(heads + BESIDE_HEAD * view.phrases(others))
        views.append(vectors * np.float32(share**0.5))
    return np.hstack(views)


@cache
def _view(name: str) -> WordVectors:
    if name in ("lexical", "topic"):
        return bundled_vectors(name)  # type: ignore[arg-type]
    table = pq.ParquetFile(NOUN_VECTORS).read(["word", name], use_threads=False)
    words, codes = (column.combine_chunks() for column in table.columns)
    return WordVectors(words, np.frombuffer(codes.buffers()[1], np.uint8).reshape(len(words), -1))


def head_words(names: pa.StringArray) -> pa.StringArray:
    """The singular noun that each lower-case name is a kind of, or "".

    It is "receptor" in "receptors, cell surface", "rate" in "rate of growth" and "interleukin"
    in "interleukin-6".
    """
    for pattern in (_AFTER_HEAD, f"({_LABELS})+$", r"^.*[^\pL\d]"):
        names = pc.replace_substring_regex(names, pattern, "", max_replacements=1)
    return singulars(names)
