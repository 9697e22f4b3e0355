"""Trains any one of the models on a split, and scores the test compounds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from medsift.compounds.best import RelationClassifier
from medsift.compounds.encoders import MeshEncoder, lexical_encoder
from medsift.compounds.features import Features
from medsift.compounds.labelled import Labelled, Split, Texts
from medsift.compounds.network import ConjugateGradientNetwork
from medsift.core.arrays import Bools, Floats

UNSEEDED = ("lexical-lr", "best")  # The same training rows always give the same model.


class Outcome(NamedTuple):
    scores: Floats  # Per test compound and relation. A relation absent from training is -inf.
    probability: Floats | None = None  # That the top relation is right; from `best` alone.
    inputs: float | None = None  # Per noun.
    hidden_units: int | None = None


def encode(model: str, nouns: Texts, tree_numbers: dict[str, str]) -> Any:
    """The inputs of one of the paper's models, for all the compounds at once."""
    if model.startswith("mesh"):
        return MeshEncoder(tree_numbers, int(model.removeprefix("mesh"))).fit_transform(nouns)
    return lexical_encoder().fit_transform(nouns)


@dataclass(frozen=True)
class Trainer:
    labelled: Labelled
    indicators: dict[str, Any]  # For each of the paper's models: what `encode` gives.
    features: Features | None  # Only `best` needs them.
    hidden_sizes: list[int]
    iterations: int

    def __call__(self, task: tuple[str, Split]) -> Outcome:
        model, split = task
        targets = self.labelled.targets[split.train]
        taught = targets.any(axis=0)
        train = self._best if model == "best" else self._paper_model
        outcome = train(model, split, targets[:, taught])
        scores = np.full((len(split.test), targets.shape[1]), -np.inf, np.float32)
        scores[:, taught] = outcome.scores
        return outcome._replace(scores=scores)

    def _best(self, model: str, split: Split, targets: Bools) -> Outcome:
        assert self.features
        classifier = RelationClassifier().fit(self.features.take(split.train), targets)
        scores = classifier.decision_function(self.features.take(split.test))
        return Outcome(scores, classifier.probability(scores))

    def _paper_model(self, model: str, split: Split, targets: Bools) -> Outcome:
        indicators = self.indicators[model]
        seen = np.unique(indicators[split.train].indices)  # As if encoded from these rows alone.
        train, test = (indicators[rows][:, seen] for rows in (split.train, split.test))
        inputs = train.shape[1] / 2
        if targets.shape[1] == 1:
            return Outcome(np.ones((len(split.test), 1)), inputs=inputs)
        if model == "lexical-lr":
            return Outcome(_logistic(train, targets).predict_proba(test), inputs=inputs)
        network = ConjugateGradientNetwork(
            self.hidden_sizes, max_iter=self.iterations, random_state=split.seed
        ).fit(train, targets)
        return Outcome(network.predict_proba(test), None, inputs, network.weights_.shape[1])


def _logistic(train: Any, targets: Bools) -> LogisticRegression:
    """A compound with several relations is shown once for each."""
    rows, relations = np.nonzero(targets)
    return LogisticRegression(C=10, solver="newton-cg").fit(train[rows], relations)
