"""What part of the literature says about each gene, as one sparse vector."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from medsift.arrays import Bools, Floats, Ints
from medsift.genes.best.literature import Literature
from medsift.genes.best.phrases import MIN_PAIR_COUNT
from medsift.genes.features.sparse import (
    Matrix,
    grouping,
    hide_columns,
    row_of_cells,
    scale_columns,
    scale_rows,
    with_values,
)
from medsift.genes.features.weight import document_frequency

# The length of the stems' and of the pairs' share in each block of a profile.
ABSTRACTS, PASSAGES, NAMES = (1.0, 1.0), (1.0, 0.7), (0.8, 0.5)
FAMILY = 0.55
COMMON_TOPIC = 0.0025  # Matches per abstract, past which a topic counts for less and less.
UNSEEN_TOPICS = 2  # Keeps one stray match from settling the topic of a gene with little text.


@dataclass(frozen=True)
class Weighting:
    """Inverse document frequencies, learnt from some documents and applied to any text."""

    idf: Floats
    is_stem: Bools
    topic_weights: Floats

    @classmethod
    def fit(cls, literature: Literature, visible: Bools) -> "Weighting":
        spread = document_frequency(literature.documents, visible)
        is_stem = np.arange(len(spread)) < literature.vocabulary.stems
        documents = np.count_nonzero(np.diff(literature.documents.indptr)[visible])
        recurs = spread >= np.where(is_stem, 2, MIN_PAIR_COUNT)
        idf = np.where(recurs, np.log((2 + documents) / (1 + spread)), 0)
        matched = visible.astype(np.float32) @ literature.document_topics
        return cls(idf, is_stem, 1 / np.sqrt(1 + matched / (COMMON_TOPIC * (1 + documents))))

    def weigh(self, counts: Matrix, lengths: tuple[float, float] = (1, 1)) -> Matrix:
        return self.normalise(hide_columns(scale_columns(counts, self.idf), self.idf > 0), lengths)

    def normalise(self, vectors: Matrix, lengths: tuple[float, float]) -> Matrix:
        """Scale each row's stems and its pairs separately, to these lengths."""
        kinds = np.column_stack([self.is_stem, ~self.is_stem]).astype(np.float32)
        norms = np.sqrt(with_values(vectors, vectors.data**2) @ kinds)
        factors = (lengths / np.maximum(norms, 1e-9)).astype(np.float32)
        kind = (~self.is_stem).view(np.int8)[vectors.indices]
        return with_values(vectors, vectors.data * factors[row_of_cells(vectors), kind])


@dataclass(frozen=True)
class Profiles:
    """A row per gene. `vectors` has three blocks of text features, then the symbol families."""

    centrality: Matrix  # Genes by documents.
    vectors: Matrix
    topics: Matrix  # Genes by topics: each one's share of all that the gene's abstracts match.

    @classmethod
    def of(cls, literature: Literature, visible: Bools, weighting: Weighting) -> "Profiles":
        passages = hide_columns(literature.gene_passages, visible[literature.passage_document])
        centrality = _centrality(passages @ grouping(literature.passage_document, len(visible)).T)
        said = passages @ literature.passages
        blocks = [
            weighting.normalise(centrality @ weighting.weigh(literature.documents), ABSTRACTS),
            weighting.weigh(with_values(said, 1 + np.log(said.data)), PASSAGES),
            weighting.weigh(literature.gene_names, NAMES),
            _unit_rows(literature.gene_families) * FAMILY,
        ]
        topics = scale_columns(centrality @ literature.document_topics, weighting.topic_weights)
        shares = scale_rows(topics, 1 / (topics.sum(axis=1) + UNSEEN_TOPICS))
        return cls(centrality, hstack(blocks, format="csr"), shares)

    @property
    def abstracts(self) -> Ints:
        return np.diff(self.centrality.indptr)


def _centrality(sentences: Matrix) -> Matrix:
    """An abstract counts for a gene by the gene's share of its mentions: 1 if it names no other."""
    most = sentences.max(axis=0).toarray()
    return scale_columns(sentences, 1 / np.sqrt(np.maximum(most * sentences.sum(axis=0), 1)))


def _unit_rows(flags: Matrix) -> Matrix:
    return scale_rows(flags, 1 / np.sqrt(np.maximum(flags.sum(axis=1), 1)))
