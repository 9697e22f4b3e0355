"""Why a gene scores as it does: the terms, the abstracts and the sentence that weigh most."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, Ints, offsets_of
from medsift.genes.ranker import Fit, Learner
from medsift.genes.sparse import (
    Matrix,
    cells_per_column,
    count_pairs,
    heaviest_cells,
    row_of_cells,
    scale_columns,
    with_values,
)

TERMS, PMIDS, TOPICS = 5, 5, 3
TELLING_TERMS = 20
WHOLE = 0.999  # A term is listed only if all its words stand in a sentence that names the gene.


class Explainer:
    def __init__(self, learner: Learner) -> None:
        self.index, self.profiles = learner.index, learner.profiles
        abstracts = self.index.abstracts
        self._documents = learner.weighting.weigh(abstracts.documents)
        self._sentences = learner.weighting.weigh(abstracts.sentences)
        self._vectors = learner.profiles.vectors.tocsr()
        self._features = self._documents.shape[1]
        self._phrases = self.index.topics["phrase"].combine_chunks()
        self._stated = with_values(abstracts.coverage, abstracts.coverage.data > WHOLE)

    def explain(self, fit: Fit, task: int, genes: Ints) -> dict[str, pa.Array]:
        """Columns of evidence for these genes, under one task's model."""
        abstracts, weights = self.index.abstracts, fit.weights[:, task].copy()
        wording: Floats = weights[: self._features] + weights[self._features : 2 * self._features]
        terms = _heaviest(self._contributions(weights, genes), TERMS, least=0)
        centrality = self.profiles.centrality[genes]
        documents = _heaviest(scale_columns(centrality, self._documents @ wording), PMIDS)
        named = abstracts.mentions[genes]
        is_listed = abstracts.document[named.indices, None] == documents[row_of_cells(named)]
        passages = scale_columns(named, self._sentences @ wording)
        passages.data[~is_listed[:, 0]] = -np.inf
        stated = with_values(named, is_listed.any(axis=1)) @ self._stated
        topics = scale_columns(stated, np.sign(fit.under[:, task])).sorted_indices()
        return {
            "terms": _joined(self.index.vocabulary.spellings, terms),
            "pmids": _joined(abstracts.ids, documents),
            "sentence": _joined(abstracts.text, _heaviest(passages, 1)),
            "ontology_terms": _joined(self._phrases, _heaviest(topics, TOPICS, least=0)),
        }

    def telling_terms(self, weights: Floats, members: Ints) -> dict[str, pa.Array]:
        """The terms that add most to the score of the class's mean gene."""
        contributions = self._contributions(weights, members)
        mean: Floats = contributions.mean(axis=0)
        best = np.argsort(-mean, kind="stable")[:TELLING_TERMS]
        best = best[mean[best] > 0]
        return {
            "rank": np.arange(len(best)) + 1,
            "term": self.index.vocabulary.spellings.take(best),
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
    return np.append(weights.indices, -1)[heaviest_cells(weights, most, least)]


def _joined(names: pa.Array, chosen: Ints) -> pa.Array:
    offsets = offsets_of((chosen >= 0).sum(axis=1))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, names.take(chosen[chosen >= 0])), "|")
