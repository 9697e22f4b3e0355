"""The `best` model: a classifier learnt from the labels, plus a prior from the ontology's wording.

The classifier is a ridge regression on the genes' profiles. Most genes are outside any one class,
so every gene without a training label joins in as a weak negative; that shows the model what
ordinary genes look like, which a small balanced training set cannot. The prior is
how much of a gene's literature matches terms below the class. Both are standardised over the
genes and added. The constants were chosen on GO processes other than those of the paper.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from medsift.core.arrays import Bools, Floats, Ints, among, find
from medsift.core.saving import load_model, save_model
from medsift.genes.classes import Task
from medsift.genes.index import Index
from medsift.genes.profiles import PASSAGES, Profiles, Weighting
from medsift.genes.ridge import fit_ridges
from medsift.genes.sparse import Matrix, cells_per_column, scale_rows, tasks_at_once

UNLABELLED_WEIGHT = 0.25
POSITIVE_WEIGHT, FAME_DISCOUNT = 1.4, 0.3
PENALTY = 4.0
WORDING_SLACK = 2  # Eases the penalty on the words of the class's own terms.
WORDING_PENALTY = 3.0
WORDING_SHARE = 0.3  # Of the prior: likeness to the terms' words, beside whole matches.
RARE_TOPIC = 0.2  # Draws the weight of a topic with few matches towards 0.
PRIOR_WEIGHT = 0.42
KIND, FORMAT = "gene ranker", 1
THRESHOLD = 0.5  # Standard deviations above the mean gene, where a balanced test is best split.


@dataclass(frozen=True)
class Fit:
    """The models of several tasks, a column each."""

    weights: Floats  # By the columns of a profile.
    under: Floats  # By topic: the weight of a match, 0 outside the class.
    mean: Floats  # Of the genes' support.

    def of_tasks(self, tasks: Ints) -> "Fit":
        return Fit(self.weights[:, tasks], self.under[:, tasks], self.mean[tasks])

    def support(self, profiles: Profiles) -> Floats:
        return profiles.vectors @ self.weights + np.sqrt(profiles.topics @ self.under)

    def score(self, profiles: Profiles) -> Floats:
        return profiles.confidence[:, None] * (self.support(profiles) - self.mean) - THRESHOLD


class Learner:
    """Learns from the visible documents alone."""

    def __init__(self, index: Index, visible: Bools | None = None) -> None:
        visible = np.ones(len(index.documents), bool) if visible is None else visible
        self.index = index
        self.weighting = Weighting.fit(index, visible)
        self.profiles = Profiles.of(index, visible, self.weighting)
        self.tasks_at_once = tasks_at_once(self.profiles.vectors.shape[1])
        self._has_text = self.profiles.abstracts > 0

    def fit(self, tasks: list[Task], hidden: Bools | None = None) -> Fit:
        """`hidden`, genes by tasks, marks the genes that must not serve even as weak negatives."""
        vectors = self.profiles.vectors
        signs = np.zeros((vectors.shape[0], len(tasks)), np.float32)
        for number, task in enumerate(tasks):
            signs[task.genes, number] = np.where(task.labels, 1, -1)
        trust = self._trust(signs) * (True if hidden is None else ~hidden)
        terms, column = np.unique([task.term for task in tasks], return_inverse=True)
        below = np.column_stack([self.index.topics_under(term) for term in terms.tolist()])
        learnt = fit_ridges(vectors, signs > 0, trust, PENALTY, self._slack(below[:, column]))
        support = vectors @ learnt
        scores, spread = self._standardised(support)

        prior = self._prior(below, column, scores)
        prior_support = prior.support(self.profiles)
        prior_scores, prior_spread = self._standardised(prior_support)
        # A label whose wording says nothing of its genes, or misleads, gets no prior.
        say = PRIOR_WEIGHT * _separation(prior_scores, signs).clip(0, 1) / prior_spread
        mean = (support / spread + say * prior_support)[self._has_text].mean(axis=0)
        return Fit(learnt / spread + say * prior.weights, say**2 * prior.under, mean)

    def _trust(self, signs: Floats) -> Floats:
        """Each gene's weight. The more is written on a positive, the less of it is on the class."""
        abstracts = np.maximum(self.profiles.abstracts, 1)[:, None]
        positive = POSITIVE_WEIGHT / (1 + FAME_DISCOUNT * np.log(abstracts))
        trust = np.select([signs > 0, signs < 0], [positive, 1], UNLABELLED_WEIGHT)
        return np.where(self._has_text[:, None], trust, 0)

    def _slack(self, below: Bools) -> Matrix:
        """Profile columns by tasks: grows with the share of a word's topics that are below."""
        phrases = self.index.topic_features
        inside = (phrases.T @ csr_array(below, dtype=np.float32)).tocsr()
        slack = WORDING_SLACK * scale_rows(inside, 1 / (1 + cells_per_column(phrases))).sqrt()
        families = csr_array((self.index.families[1].shape[1], below.shape[1]))
        return vstack([slack, slack, slack, families], format="csr", dtype=np.float32)

    def _prior(self, below: Bools, column: Ints, learnt_scores: Floats) -> Fit:
        """`below` is topics by classes, and `column` each task's class."""
        vectors, topics = self.profiles.vectors, self.profiles.topics
        phrases = self.weighting.weigh(self.index.topic_features, PASSAGES)
        wording = fit_ridges(phrases.tocsc(), below, np.ones(below.shape), WORDING_PENALTY)
        weights = np.zeros((vectors.shape[1], below.shape[1]), np.float32)
        weights[: 2 * len(wording)] = np.tile(wording, (2, 1))  # For abstracts and passages.
        weights *= WORDING_SHARE / self._standardised(vectors @ weights)[1]

        # Some terms match by accident. Each counts by the classifier's mean score of its genes.
        agreement = topics.T @ learnt_scores / (topics.sum(axis=0)[:, None] + RARE_TOPIC)
        under = below[:, column] * agreement.clip(0)
        under /= self._standardised(np.sqrt(topics @ under))[1] ** 2
        return Fit(weights.take(column, axis=1), under, np.zeros(len(column)))

    def _standardised(self, scores: Floats) -> tuple[Floats, Floats]:
        """Scores in standard deviations from the mean gene, and those deviations."""
        read = scores[self._has_text]
        spread = read.std(axis=0)
        spread[spread < 1e-9] = 1
        return (scores - read.mean(axis=0)) / spread, spread


@dataclass(frozen=True)
class GeneRanker:
    """`best` as an estimator. Its features have names, so it can rank another index's genes."""

    terms: list[str]
    features: pa.Table  # The names of the rows of the weights, and then of the topics.
    model: Fit

    @classmethod
    def fit(
        cls,
        index: Index,
        members: Mapping[str, Collection[str]],
        others: Mapping[str, Collection[str]] | None = None,
    ) -> "GeneRanker":
        """From each term's genes, and any that are known to be outside it, by id."""
        index, tasks = index.about(members), []
        for term, inside in members.items():
            member = among(index.ids, inside)
            genes = np.flatnonzero(member | among(index.ids, (others or {}).get(term, ())))
            if not member.any():
                raise ValueError(f"no gene of {term} is mentioned in the abstracts")
            tasks.append(Task(term, genes, member[genes]))
        return cls(list(members), _feature_names(index), Learner(index).fit(tasks))

    def score(self, index: Index) -> pa.Table:
        """A row per gene and a column per term. A score above 0 predicts the class."""
        index = index.about(self.terms)
        profiles = Learner(index).profiles
        known = np.vstack([self.model.weights, self.model.under, np.zeros(len(self.terms))])
        rows = known[find(_feature_names(index)["name"], self.features["name"])]
        weights, under = np.split(rows, [profiles.vectors.shape[1]])
        scores = Fit(weights, under, self.model.mean).score(profiles)
        return pa.table([index.ids, *scores.T], ["gene", *self.terms])

    def save(self, path: str | Path) -> None:
        parts = {"terms": self.terms, "features": self.features} | vars(self.model)
        save_model(path, KIND, FORMAT, parts)

    @classmethod
    def load(cls, path: str | Path) -> "GeneRanker":
        parts = load_model(path, KIND, FORMAT)
        return cls(parts.pop("terms"), parts.pop("features"), Fit(**parts))


@dataclass(frozen=True)
class BestModel:
    """`best` as the experiment runs it."""

    index: Index
    documents: pa.Array  # The corpus's ids, which the experiment marks as visible or not.

    def __call__(
        self, tasks: list[Task], training: Bools, tests: list[Bools]
    ) -> Iterator[tuple[int, list[Floats]]]:
        index = self.index.about(task.term for task in tasks)
        indexed = find(index.documents, self.documents)
        learner = Learner(index, training[indexed])
        targets = [
            learner.profiles
            if np.array_equal(test, training)
            else Profiles.of(index, test[indexed], learner.weighting)
            for test in tests
        ]
        step = learner.tasks_at_once
        fits = (learner.fit(tasks[at : at + step]) for at in range(0, len(tasks), step))
        scores = [[fit.score(target) for target in targets] for fit in fits]
        yield 1, [np.hstack(parts) for parts in zip(*scores, strict=True)]


def _feature_names(index: Index) -> pa.Table:
    words, topics = index.vocabulary.names(), index.topics
    blocks = dict.fromkeys(("abstracts", "passages", "names"), words)
    blocks["family"] = index.families[0]
    blocks["topic"] = pc.binary_join_element_wise(topics["term"], topics["phrase"], " ")
    named = (pc.binary_join_element_wise(block, names, ":") for block, names in blocks.items())
    return pa.concat_tables(pa.table({"name": names}) for names in named)


def _separation(scores: Floats, signs: Floats) -> Floats:
    """Per task, the mean score of the positives less that of the negatives, or of all genes."""
    positives, negatives = (
        scores.sum(axis=0, where=side) / np.maximum(side.sum(axis=0), 1)
        for side in (signs > 0, signs < 0)
    )
    gap: Floats = (positives - negatives).astype(np.float32)
    return gap
