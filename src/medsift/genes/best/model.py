"""The `best` model: a classifier learnt from the labels, plus a prior from the ontology's wording.

The classifier is a ridge regression on the genes' profiles. Most genes are outside any one class,
so every gene without a training label joins in as a weak negative; that shows the model what
ordinary genes look like, which a small balanced training set cannot. The prior is
how much of a gene's literature matches terms below the class. Both are standardised over the
genes and added. The constants were chosen on GO processes other than those of the paper.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.best.literature import Literature
from medsift.genes.best.profiles import PASSAGES, Profiles, Weighting
from medsift.genes.best.ridge import fit_ridges
from medsift.genes.experiment.trials import Task
from medsift.genes.features.sparse import Matrix, cells_per_column, scale_rows, tasks_at_once

UNLABELLED_WEIGHT = 0.25
POSITIVE_WEIGHT, FAME_DISCOUNT = 1.4, 0.3
PENALTY = 4.0
WORDING_SLACK = 2  # Eases the penalty on the words of the class's own terms.
WORDING_PENALTY = 3.0
WORDING_SHARE = 0.3  # Of the prior: likeness to the terms' words, beside whole matches.
RARE_TOPIC = 0.2  # Draws the weight of a topic with few matches towards 0.
PRIOR_WEIGHT = 0.42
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

    def __init__(self, literature: Literature, visible: Bools) -> None:
        self.literature = literature
        self.weighting = Weighting.fit(literature, visible)
        self.profiles = Profiles.of(literature, visible, self.weighting)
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
        below = np.column_stack([self.literature.topics_under(term) for term in terms.tolist()])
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
        phrases = self.literature.topic_features
        inside = (phrases.T @ csr_array(below, dtype=np.float32)).tocsr()
        slack = WORDING_SLACK * scale_rows(inside, 1 / (1 + cells_per_column(phrases))).sqrt()
        families = csr_array((self.literature.gene_families.shape[1], below.shape[1]))
        return vstack([slack, slack, slack, families], format="csr", dtype=np.float32)

    def _prior(self, below: Bools, column: Ints, learnt_scores: Floats) -> Fit:
        """`below` is topics by classes, and `column` each task's class."""
        vectors, topics = self.profiles.vectors, self.profiles.topics
        phrases = self.weighting.weigh(self.literature.topic_features, PASSAGES)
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
class BestModel:
    literature: Literature

    def __call__(
        self, tasks: list[Task], training: Bools, tests: list[Bools]
    ) -> Iterator[tuple[int, list[Floats]]]:
        learner = Learner(self.literature, training)
        targets = [
            learner.profiles
            if np.array_equal(test, training)
            else Profiles.of(self.literature, test, learner.weighting)
            for test in tests
        ]
        step = learner.tasks_at_once
        fits = (learner.fit(tasks[at : at + step]) for at in range(0, len(tasks), step))
        scores = [[fit.score(target) for target in targets] for fit in fits]
        yield 1, [np.hstack(parts) for parts in zip(*scores, strict=True)]


def _separation(scores: Floats, signs: Floats) -> Floats:
    """Per task, the mean score of the positives less that of the negatives."""
    positives, negatives = (scores.mean(axis=0, where=side) for side in (signs > 0, signs < 0))
    gap: Floats = (positives - negatives).astype(np.float32)
    return gap
