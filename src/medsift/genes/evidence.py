"""Why a gene scores as it does: the terms, the abstracts and the sentence that weigh most."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Floats, Ints, offsets_of
from medsift.genes.ranker import Fit, Learner
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    empty,
    heaviest_cells,
    hide_columns,
    keep_cells,
    row_of_cells,
    scale_columns,
)

TERMS, PMIDS, TOPICS = 5, 5, 3
TELLING_TERMS = 20
WHOLE = 0.999  # A term is listed only if all its words stand in a sentence that names the gene.


class Question(NamedTuple):
    """What is asked of one model, and of the genes that it scored."""

    genes: Ints
    terms: pa.Array  # Per gene: the features that add most to its score.
    wording: Floats  # Per feature: its weight in a text.
    is_below: Bools  # Per topic: it counts for the class.


class Explainer:
    def __init__(self, learner: Learner) -> None:
        self.index, self.profiles = learner.index, learner.profiles
        self._weigh, self._features = learner.weighting.weigh, len(self.index.vocabulary)
        self._vectors = learner.profiles.vectors.tocsr()
        self._phrases = self.index.topics["phrase"].combine_chunks()

    def ask(self, fit: Fit, task: int, genes: Ints) -> Question:
        weights = fit.weights[:, task].copy()
        wording = weights[: self._features] + weights[self._features : 2 * self._features]
        terms = _heaviest(self._contributions(weights, genes), TERMS, least=0)
        spelt = _joined(self.index.vocabulary.spellings, terms)
        return Question(genes, spelt, wording, fit.under[:, task] > 0)

    def explain(self, questions: list[Question]) -> Iterator[dict[str, pa.Array]]:
        """Columns of evidence for each question. Two readings of the index answer them all."""
        listed = self._best_documents(questions)
        shown = [pa.repeat("", len(it.genes)) for it in questions]
        stated = [empty((len(it.genes), len(self._phrases))) for it in questions]
        for abstracts, numbers in self.index.by_part(np.arange(len(self.index.documents))):
            sentences = self._weigh(abstracts.sentences)
            whole = binary(keep_cells(abstracts.coverage, abstracts.coverage.data > WHOLE))
            for at, question in enumerate(questions):
                named = abstracts.mentions[question.genes]
                document = numbers[abstracts.document[named.indices]]
                is_listed = document[:, None] == listed[at][row_of_cells(named)]
                passages = scale_columns(named, sentences @ question.wording)
                best = _heaviest(keep_cells(passages, is_listed[:, 0]), 1)
                shown[at] = pc.if_else(best[:, 0] >= 0, _joined(abstracts.text, best), shown[at])
                stated[at] = stated[at] + keep_cells(named, is_listed.any(axis=1)) @ whole
        for at, question in enumerate(questions):
            topics = hide_columns(stated[at], question.is_below).sorted_indices()
            yield {
                "terms": question.terms,
                "pmids": _joined(self.index.documents, listed[at]),
                "sentence": shown[at],
                "ontology_terms": _joined(self._phrases, _heaviest(topics, TOPICS)),
            }

    def _best_documents(self, questions: list[Question]) -> list[Ints]:
        wording = np.column_stack([it.wording for it in questions])
        scores = np.vstack([self._weigh(it.documents) @ wording for it in self.index.parts])
        return [
            _heaviest(scale_columns(self.profiles.centrality[question.genes], own), PMIDS)
            for question, own in zip(questions, scores.T, strict=True)
        ]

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
