"""Describes nouns in several views, so that a dot product says how alike two of them are.

word        the noun itself
spelling    its endings, which tell -ase from -itis, and its runs of four letters
senses      the MeSH ancestors of every sense that it maps to
heads       the same for the MeSH names that it heads
names       the same for all MeSH names that hold it
usage       a bundled vector of the company that it keeps in abstracts
neighbours  a bundled vector of the places in MeSH of the nouns that keep similar company
"""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from medsift.compounds.mapping import NounMapper, levels
from medsift.compounds.mesh_index import MeshIndex, Votes
from medsift.core.arrays import Floats, Ints, offsets_of
from medsift.text.spelling import americanise

# Each view's share of the likeness of two nouns.
SPARSE_SHARES = {"word": 0.08, "spelling": 0.12, "senses": 0.17, "heads": 0.08, "names": 0.04}
DENSE_SHARES = {"usage": 0.28, "neighbours": 0.23}

FULL_DEPTH = 3  # Ancestors below this level count for less, or deep trees would drown the rest.
DEEP_WEIGHT = 0.4
ENDINGS = (2, 3, 4, 5)
PIECE = 4
HASHED_COLUMNS = 2**17


class NounVectors(NamedTuple):
    """A row per noun. A view that knows nothing of a noun holds zeros."""

    sparse: Any
    dense: Floats

    def take(self, rows: Ints) -> "NounVectors":
        return NounVectors(self.sparse[rows], self.dense[rows])

    def likeness(self, other: "NounVectors") -> Floats:
        """The weighted mean of the views' cosines, for each pair of nouns."""
        likeness: Floats = safe_sparse_dot(self.sparse, other.sparse.T, dense_output=True)
        likeness += self.dense @ other.dense.T
        return likeness


class NounViews:
    def __init__(self, mapper: NounMapper) -> None:
        self.mapper = mapper
        self.ancestors = ancestors(mapper.index)
        with (files("medsift") / "data/noun_vectors.parquet").open("rb") as file:
            bundled = pq.read_table(file)
        self.known = bundled["noun"]
        views = [_matrix(bundled[view]) * share**0.5 for view, share in DENSE_SHARES.items()]
        self.vectors = np.pad(np.hstack(views), ((0, 1), (0, 0)))

    def __call__(self, nouns: list[str]) -> NounVectors:
        index = self.mapper.index
        spelt = americanise(pa.array(nouns, pa.string()))
        words = spelt.to_pylist()
        votes = {
            "senses": (sense.descriptors for sense in self.mapper.map(nouns)),
            "heads": (index.by_head.get(word, {}) for word in words),
            "names": (index.by_word.get(word, {}) for word in words),
        }
        views = {view: mix_places(rows, self.ancestors) for view, rows in votes.items()}
        views["word"] = _hashed({word: 1.0} for word in words)
        views["spelling"] = _hashed(dict.fromkeys(_fragments(word), 1.0) for word in words)
        scaled = [views[view] * share**0.5 for view, share in SPARSE_SHARES.items()]
        return NounVectors(sparse.hstack(scaled, "csr"), self._bundled(spelt))

    def _bundled(self, words: pa.StringArray) -> Floats:
        """A word with no vector takes that of its last part, if it has several."""
        last_parts = pc.replace_substring_regex(words, r"^.*[ /-]", "")
        rows = pc.coalesce(*(pc.index_in(forms, self.known) for forms in (words, last_parts)))
        vectors: Floats = self.vectors[rows.fill_null(len(self.known)).to_numpy()]
        return vectors


def ancestors(index: MeshIndex) -> Any:
    """For each descriptor, every place on the way to any of its tree numbers."""
    return _hashed(
        {
            place: 1.0 if depth < FULL_DEPTH else DEEP_WEIGHT
            for number in numbers
            for depth, place in enumerate(levels(number))
        }
        for numbers in index.tree_numbers
    )


def mix_places(votes: Iterable[Votes], places: Any) -> Any:
    """For each noun, the weighted sum of its descriptors' rows of `places`, at unit length."""
    rows = list(votes)
    weights = np.array([weight for row in rows for weight in row.values()], np.float32)
    columns = np.array([descriptor for row in rows for descriptor in row], np.int32)
    offsets = offsets_of(np.array([len(row) for row in rows])).astype(np.int32)
    shape = (len(rows), places.shape[0])
    return normalize(sparse.csr_array((weights, columns, offsets), shape) @ places)


def _fragments(word: str) -> list[str]:
    marked = f"<{word}>"
    pieces = [marked[start : start + PIECE] for start in range(len(marked) - PIECE)]
    return pieces + [marked[-size - 1 :] for size in ENDINGS]


def _hashed(features: Iterable[dict[str, float]]) -> Any:
    hasher = FeatureHasher(HASHED_COLUMNS, dtype=np.float32, alternate_sign=False)
    return sparse.csr_array(normalize(hasher.transform(features)))


def _matrix(lists: pa.ChunkedArray) -> Any:
    return normalize(pc.list_flatten(lists).to_numpy().reshape(len(lists), -1).astype(np.float32))
