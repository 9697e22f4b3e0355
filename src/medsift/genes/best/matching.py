"""Finds the ontology's terms in sentences, with their words in any order and form."""

import numpy as np
from scipy.sparse import vstack

from medsift.core.arrays import Floats
from medsift.genes.features.sparse import (
    Matrix,
    cells_per_column,
    count_pairs,
    row_of_cells,
    scale_columns,
    scale_rows,
    with_values,
)

MIN_COVERAGE = 0.6
SHARPNESS = 10  # A phrase that is 80% there counts a tenth as much as a whole one.
NO_TERM = 0.5  # The weight of a sentence being about none of the terms that it resembles.
SENTENCES_AT_ONCE, CELLS_AT_ONCE = 20_000, 50_000


def match_phrases(sentences: Matrix, phrases: Matrix) -> Matrix:
    """Sentences by phrases: how far the sentence is about the phrase. Both come as sets of stems.

    Coverage is the share of a phrase that a sentence holds, with each word weighed by its rarity
    among the phrases. The matches of one sentence compete: together they count less than 1.
    """
    rarity = np.log((1 + phrases.shape[0]) / (0.5 + cells_per_column(phrases)))
    weights = scale_columns(phrases, rarity)
    weights = scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9))
    keys = _rarest_words(weights)
    firsts = range(0, max(sentences.shape[0], 1), SENTENCES_AT_ONCE)
    parts = [_match(sentences[at : at + SENTENCES_AT_ONCE], weights, keys) for at in firsts]
    strength = vstack(parts, format="csr")
    return scale_rows(strength, 1 / (strength.sum(axis=1) + NO_TERM))


def products_at(cells: Matrix, left: Matrix, right: Matrix) -> Floats:
    """The values of `left @ right.T` in these cells only."""
    rows, products = row_of_cells(cells), np.zeros(cells.nnz, np.float32)
    for first in range(0, cells.nnz, CELLS_AT_ONCE):
        part = slice(first, first + CELLS_AT_ONCE)
        products[part] = left[rows[part]].multiply(right[cells.indices[part]]).sum(axis=1)
    return products


def _rarest_words(weights: Matrix) -> Matrix:
    """Words by phrases. Requiring this word spares comparing each sentence with each phrase."""
    phrase = np.flatnonzero(np.diff(weights.indptr))
    heaviest = np.lexsort((weights.indices, -weights.data, row_of_cells(weights)))
    return count_pairs(
        weights.indices[heaviest[weights.indptr[phrase]]], phrase, weights.shape[::-1]
    )


def _match(sentences: Matrix, weights: Matrix, keys: Matrix) -> Matrix:
    candidates = sentences @ keys
    coverage = products_at(candidates, sentences, weights)
    strength = with_values(candidates, (coverage >= MIN_COVERAGE) * coverage**SHARPNESS)
    strength.eliminate_zeros()
    strength.sort_indices()
    return strength
