"""What part of the literature says about each gene, as one sparse vector."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.abstracts import Abstracts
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
    trimmed,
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
# Per block, over all genes. Past it, the genes with the most text keep their heaviest features.
MAX_CELLS = 12_000_000


@dataclass(frozen=True)
class Weighting:
    """Inverse document frequencies, learnt from some documents and applied to any text."""

    spread: Ints  # Per feature: the documents that have it.
    idf: Floats
    is_stem: Bools
    topic_weights: Floats

    @classmethod
    def fit(cls, index: Index, visible: Bools) -> "Weighting":
        spread = np.zeros(len(index.vocabulary), np.int64)
        matched = np.zeros(len(index.topics), np.float32)
        for abstracts, shown in index.by_part(visible):
            spread += document_frequency(abstracts.documents, shown)
            matched += shown[abstracts.document].astype(np.float32) @ compete(abstracts.coverage)
        is_stem = np.arange(len(spread)) < len(index.vocabulary.stems)
        documents = np.count_nonzero(visible)
        recurs = spread >= np.where(is_stem, 2, MIN_PAIR_COUNT)
        idf = np.where(recurs, np.log((2 + documents) / (1 + spread)), 0)
        topic_weights = 1 / np.sqrt(1 + matched / (COMMON_TOPIC * (1 + documents)))
        return cls(spread, idf, is_stem, topic_weights)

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
        names = weighting.weigh(index.gene_names, NAMES)
        parts = (_Sums.of(*part, names, weighting) for part in index.by_part(visible))
        sums = reduce(partial(_Sums.plus, weighting=weighting), parts)
        blocks = [
            weighting.normalise(sums.abstracts, ABSTRACTS),
            weighting.weigh(with_values(sums.passages, 1 + np.log(sums.passages.data)), PASSAGES),
            names,
            unit_rows(index.families[1]) * FAMILY,
        ]
        matches = sums.matches + NAME_SENTENCES * compete(index.name_coverage)
        topics = scale_columns(matches, weighting.topic_weights)
        shares = scale_rows(topics, 1 / (topics.sum(axis=1) + sums.lost_matches + UNSEEN_TOPICS))
        confidence = IN_PASSING + (1 - IN_PASSING) * sums.best_share
        return cls(sums.centrality, hstack(blocks, format="csr").tocsc(), shares, confidence)

    @property
    def abstracts(self) -> Ints:
        return np.diff(self.centrality.indptr)


class _Sums(NamedTuple):
    """What some parts of the index add to each gene's profile."""

    centrality: Matrix
    abstracts: Matrix  # By features, as is `passages`.
    passages: Matrix
    matches: Matrix  # By topics.
    lost_matches: Floats  # The weight of those that were trimmed away.
    best_share: Floats

    @classmethod
    def of(cls, part: Abstracts, visible: Bools, names: Matrix, weighting: Weighting) -> "_Sums":
        passages = hide_columns(part.mentions, visible[part.document])
        share = gene_shares(passages @ part.into_documents.T)
        documents = weighting.weigh(part.documents)
        # An abstract that echoes a gene's full names is likelier to be on it than on a namesake.
        likeness = products_at(share, names, documents)
        centrality = with_values(share, share.data * (UNLIKE_NAMES + LIKE_NAMES * likeness))
        return cls(
            centrality,
            centrality @ documents,
            passages @ part.sentences,
            centrality @ (part.into_documents @ compete(part.coverage)),
            np.zeros(share.shape[0], np.float32),
            row_maxima(share),
        )

    def plus(self, other: "_Sums", weighting: Weighting) -> "_Sums":
        said, matches = self.passages + other.passages, self.matches + other.matches
        merit = (1 + np.log(said.data)) * weighting.idf.astype(np.float32).take(said.indices)
        kept = trimmed(matches, MAX_CELLS)
        return _Sums(
            hstack([self.centrality, other.centrality], format="csr"),
            trimmed(self.abstracts + other.abstracts, MAX_CELLS),
            trimmed(said, MAX_CELLS, merit),
            kept,
            self.lost_matches
            + (matches @ weighting.topic_weights - kept @ weighting.topic_weights),
            np.maximum(self.best_share, other.best_share),
        )


def gene_shares(sentences: Matrix) -> Matrix:
    """An abstract counts for a gene by the gene's share of its mentions: 1 if it names no other."""
    most = row_maxima(sentences.T.tocsr())
    return scale_columns(sentences, 1 / np.sqrt(np.maximum(most * sentences.sum(axis=0), 1)))


def compete(coverage: Matrix) -> Matrix:
    """How far each sentence is about each topic. One sentence's topics add up to less than 1."""
    strength = with_values(coverage, coverage.data**SHARPNESS)
    return scale_rows(strength, 1 / (strength.sum(axis=1) + NO_TERM))
