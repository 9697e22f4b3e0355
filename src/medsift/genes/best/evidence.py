"""Why a gene scores as it does: the terms, the abstracts and the sentence that weigh most."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, Ints, offsets_of
from medsift.genes.best.model import Fit, Learner
from medsift.genes.features.sparse import (
    Matrix,
    cells_per_column,
    count_pairs,
    row_of_cells,
    scale_columns,
)

TERMS, PMIDS, TOPICS = 5, 5, 3
TELLING_TERMS = 20
MIN_TOPIC_SHARE = 0.01


class Explainer:
    def __init__(self, learner: Learner) -> None:
        self.literature, self.profiles = learner.literature, learner.profiles
        self._spellings = self.literature.vocabulary.spellings  # First, while memory is free.
        self._documents = learner.weighting.weigh(self.literature.documents)
        self._passages = learner.weighting.weigh(self.literature.passages)
        self._vectors = learner.profiles.vectors.tocsr()
        self._features = self._documents.shape[1]

    def explain(self, fit: Fit, task: int, genes: Ints) -> dict[str, pa.Array]:
        """Columns of evidence for these genes, under one task's model."""
        literature, weights = self.literature, fit.weights[:, task].copy()
        wording: Floats = weights[: self._features] + weights[self._features : 2 * self._features]
        terms = _heaviest(self._contributions(weights, genes), TERMS, least=0)
        centrality = self.profiles.centrality[genes]
        documents = _heaviest(scale_columns(centrality, self._documents @ wording), PMIDS)
        passages = scale_columns(literature.gene_passages[genes], self._passages @ wording)
        source = literature.passage_document[passages.indices]
        passages.data[source != documents[row_of_cells(passages), 0]] = -np.inf  # First PMID only.
        topics = scale_columns(self.profiles.topics[genes], np.sign(fit.under[:, task]))
        phrases = literature.topics["phrase"].combine_chunks()
        return {
            "terms": _joined(self._spellings, terms),
            "pmids": _joined(literature.links.columns, documents),
            "sentence": _joined(literature.passage_text, _heaviest(passages, 1)),
            "ontology_terms": _joined(phrases, _heaviest(topics, TOPICS, MIN_TOPIC_SHARE)),
        }

    def telling_terms(self, weights: Floats, members: Ints) -> dict[str, pa.Array]:
        """The terms that add most to the score of the class's mean gene."""
        contributions = self._contributions(weights, members)
        mean: Floats = contributions.mean(axis=0)
        best = np.argsort(-mean, kind="stable")[:TELLING_TERMS]
        best = best[mean[best] > 0]
        return {
            "rank": np.arange(len(best)) + 1,
            "term": self._spellings.take(best),
            "weight": mean[best],
            "genes": cells_per_column(contributions)[best],
        }

    def _contributions(self, weights: Floats, genes: Ints) -> Matrix:
        """Genes by features: what each adds to the score, in abstracts, passages and names."""
        return scale_columns(self._vectors[genes], weights) @ self._merge_blocks

    @cached_property
    def _merge_blocks(self) -> Matrix:
        columns = np.arange(3 * self._features)
        shape = (self.profiles.vectors.shape[1], self._features)
        return count_pairs(columns, columns % self._features, shape)


def _heaviest(weights: Matrix, most: int, least: float = -np.inf) -> Ints:
    """Per row, its heaviest columns above `least`, heaviest first, padded with -1."""
    filled = np.flatnonzero(np.diff(weights.indptr))
    values, row = weights.data.copy(), row_of_cells(weights)
    chosen = np.full((weights.shape[0], most), -1)
    for place in range(most):  # A few passes are much cheaper than sorting every row.
        top = np.zeros(weights.shape[0], values.dtype)
        top[filled] = np.maximum.reduceat(values, weights.indptr[filled])
        cells = np.flatnonzero((values == top[row]) & (values > least))
        rows, first = np.unique(row[cells], return_index=True)
        chosen[rows, place], values[cells[first]] = weights.indices[cells[first]], -np.inf
    return chosen


def _joined(names: pa.Array, chosen: Ints) -> pa.Array:
    offsets = offsets_of((chosen >= 0).sum(axis=1))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, names.take(chosen[chosen >= 0])), "|")
