"""The `best` model: a classifier learnt from the labels, plus a prior from the ontology's wording.

The classifier is a ridge regression on the genes' profiles. Most genes are outside any one class,
so every gene without a training label joins in as a weak negative; that shows the model what
ordinary genes look like, which a small balanced training set cannot. The prior needs no labels:
it is how much of a gene's literature matches terms below the class. Both are standardised over the
genes and added. The constants were chosen on GO processes other than those of the paper.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from medsift.arrays import Bools, Floats
from medsift.genes.best.literature import Literature
from medsift.genes.best.profiles import PASSAGES, Profiles, Weighting
from medsift.genes.best.ridge import fit_ridges
from medsift.genes.experiment.trials import Task

UNLABELLED_WEIGHT = 0.25
PENALTY = 4.0
WORDING_PENALTY = 3.0
WORDING_SHARE = 0.3  # Of the prior: likeness to the terms' words, beside whole matches.
PRIOR_WEIGHT = 0.45
THRESHOLD = 0.5  # Standard deviations above the mean gene, where a balanced test is best split.
TASKS_AT_ONCE = 50


@dataclass(frozen=True)
class Fit:
    """The models of several tasks, a column each."""

    weights: Floats  # By the columns of a profile.
    under: Floats  # By topic: the weight of a match, 0 outside the class.
    bias: Floats

    def score(self, profiles: Profiles) -> Floats:
        return profiles.vectors @ self.weights + np.sqrt(profiles.topics @ self.under) + self.bias


class Learner:
    """Learns from the visible documents alone."""

    def __init__(self, literature: Literature, visible: Bools) -> None:
        self.literature = literature
        self.weighting = Weighting.fit(literature, visible)
        self.profiles = Profiles.of(literature, visible, self.weighting)

    def fit(self, tasks: list[Task], hidden: Bools | None = None) -> Fit:
        """`hidden`, genes by tasks, marks the genes that must not serve even as weak negatives."""
        vectors = self.profiles.vectors
        signs = np.zeros((vectors.shape[0], len(tasks)), np.float32)
        for number, task in enumerate(tasks):
            signs[task.genes, number] = np.where(task.labels, 1, -1)
        trust = np.where(signs, 1, UNLABELLED_WEIGHT) * self.profiles.has_text[:, None]
        if hidden is not None:
            trust[hidden] = 0
        learnt = fit_ridges(vectors, signs > 0, trust, PENALTY)
        learnt /= self._spread(vectors @ learnt)

        terms, column = np.unique([task.term for task in tasks], return_inverse=True)
        prior = self._prior(terms.tolist())
        # A label whose wording says nothing of its genes, or misleads, gets no prior.
        scale = PRIOR_WEIGHT * _separation(prior.score(self.profiles)[:, column], signs).clip(0, 1)
        learnt += scale * prior.weights[:, column]
        return self._centred(learnt, scale**2 * prior.under[:, column], THRESHOLD)

    def _prior(self, terms: list[str]) -> Fit:
        """Standardised scores from the ontology alone."""
        vectors = self.profiles.vectors
        under = np.column_stack([self.literature.topics_under(term) for term in terms])
        phrases = self.weighting.weigh(self.literature.topic_features, PASSAGES)
        wording = fit_ridges(phrases, under, np.ones(under.shape), WORDING_PENALTY)
        weights = np.zeros((vectors.shape[1], len(terms)), np.float32)
        weights[: 2 * len(wording)] = np.tile(wording, (2, 1))  # For abstracts and passages.
        weights *= WORDING_SHARE / self._spread(vectors @ weights)
        under = under / self._spread(np.sqrt(self.profiles.topics @ under)) ** 2
        spread = self._spread(self._centred(weights, under).score(self.profiles))
        return self._centred(weights / spread, under / spread**2)

    def _centred(self, weights: Floats, under: Floats, threshold: float = 0) -> Fit:
        scores = Fit(weights, under, np.zeros(1)).score(self.profiles)
        return Fit(weights, under, -scores[self.profiles.has_text].mean(axis=0) - threshold)

    def _spread(self, scores: Floats) -> Floats:
        spread = scores[self.profiles.has_text].std(axis=0, dtype=np.float32)
        return np.where(spread > 1e-9, spread, 1)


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
        fits = (
            learner.fit(tasks[at : at + TASKS_AT_ONCE])
            for at in range(0, len(tasks), TASKS_AT_ONCE)
        )
        scores = [[fit.score(target) for target in targets] for fit in fits]
        yield 1, [np.hstack(parts) for parts in zip(*scores, strict=True)]


def _separation(scores: Floats, signs: Floats) -> Floats:
    """Per task, the mean score of the positives less that of the negatives."""
    positives, negatives = (scores.mean(axis=0, where=side) for side in (signs > 0, signs < 0))
    gap: Floats = (positives - negatives).astype(np.float32)
    return gap
