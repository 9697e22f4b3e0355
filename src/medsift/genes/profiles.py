"""What part of the literature says about each gene, as one sparse vector."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.index import Index
from medsift.genes.sparse import (
    ByColumn,
    Matrix,
    document_frequency,
    hide_columns,
    products_at,
    row_maxima,
    row_of_cells,
    scale_columns,
    scale_rows,
    unit_rows,
    with_values,
)
from medsift.genes.vocabulary import MIN_PAIR_COUNT

# The length of the stems' and of the pairs' share in each block of a profile.
ABSTRACTS, PASSAGES, NAMES = (1.0, 1.0), (1.0, 0.7), (0.8, 0.5)
FAMILY = 0.55
SHARPNESS = 10  # A phrase that is 80% there counts a tenth as much as a whole one.
NO_TERM = 0.5  # The weight of a sentence being about none of the terms that it resembles.
COMMON_TOPIC = 0.0025  # Matches per abstract, past which a topic counts for less and less.
UNSEEN_TOPICS = 2  # Keeps one stray match from settling the topic of a gene with little text.
NAME_SENTENCES = 3  # A topic in a gene's names counts as this many sentences on it.
UNLIKE_NAMES, LIKE_NAMES = 0.5, 3  # An abstract's weight: base, and slope in its likeness to them.
IN_PASSING = 0.8  # What is left of the score of a gene that every abstract names only in passing.


@dataclass(frozen=True)
class Weighting:
    """Inverse document frequencies, learnt from some documents and applied to any text."""

    idf: Floats
    is_stem: Bools
    topic_weights: Floats

    @classmethod
    def fit(cls, index: Index, visible: Bools) -> "Weighting":
        abstracts = index.abstracts
        spread = document_frequency(abstracts.documents, visible)
        is_stem = np.arange(len(spread)) < len(index.vocabulary.stems)
        documents = np.count_nonzero(visible)
        recurs = spread >= np.where(is_stem, 2, MIN_PAIR_COUNT)
        idf = np.where(recurs, np.log((2 + documents) / (1 + spread)), 0)
        matched = visible[abstracts.document].astype(np.float32) @ compete(abstracts.coverage)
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
    vectors: ByColumn
    topics: Matrix  # Genes by topics: each one's share of all that the gene's text matches.
    confidence: Floats  # 1 for a gene with an abstract to itself.

    @classmethod
    def of(cls, index: Index, visible: Bools, weighting: Weighting) -> "Profiles":
        abstracts = index.abstracts
        passages = hide_columns(abstracts.mentions, visible[abstracts.document])
        share = gene_shares(passages @ abstracts.into_documents.T)
        confidence = IN_PASSING + (1 - IN_PASSING) * row_maxima(share)
        documents = weighting.weigh(abstracts.documents)
        names = weighting.weigh(index.gene_names, NAMES)
        # An abstract that echoes a gene's full names is likelier to be on it than on a namesake.
        likeness = products_at(share, names, documents)
        centrality = with_values(share, share.data * (UNLIKE_NAMES + LIKE_NAMES * likeness))
        said = passages @ abstracts.sentences
        blocks = [
            weighting.normalise(centrality @ documents, ABSTRACTS),
            weighting.weigh(with_values(said, 1 + np.log(said.data)), PASSAGES),
            names,
            unit_rows(index.families[1]) * FAMILY,
        ]
        matches = centrality @ (abstracts.into_documents @ compete(abstracts.coverage))
        matches = matches + NAME_SENTENCES * compete(index.name_coverage)
        topics = scale_columns(matches, weighting.topic_weights)
        shares = scale_rows(topics, 1 / (topics.sum(axis=1) + UNSEEN_TOPICS))
        return cls(centrality, hstack(blocks, format="csr").tocsc(), shares, confidence)

    @property
    def abstracts(self) -> Ints:
        return np.diff(self.centrality.indptr)


def gene_shares(sentences: Matrix) -> Matrix:
    """An abstract counts for a gene by the gene's share of its mentions: 1 if it names no other."""
    most = row_maxima(sentences.T.tocsr())
    return scale_columns(sentences, 1 / np.sqrt(np.maximum(most * sentences.sum(axis=0), 1)))


def compete(coverage: Matrix) -> Matrix:
    """How far each sentence is about each topic. One sentence's topics add up to less than 1."""
    strength = with_values(coverage, coverage.data**SHARPNESS)
    return scale_rows(strength, 1 / (strength.sum(axis=1) + NO_TERM))
