"""The experiment: every model on every split, and on parts of it for a learning curve."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression

from medsift.compounds.classifier import RelationClassifier
from medsift.compounds.encoders import MeshEncoder, lexical_encoder
from medsift.compounds.features import Encoder, Features
from medsift.compounds.labelled import Labelled, Split, Texts, shrink, unseen_cases
from medsift.compounds.network import ConjugateGradientNetwork
from medsift.core.arrays import Bools, Floats
from medsift.core.parallel import map_in_order
from medsift.core.progress import progress

UNSEEDED = ("lexical-lr", "best")  # The same training rows always give the same model.

Task = tuple[str, Split]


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

    @classmethod
    def of(
        cls,
        labelled: Labelled,
        models: list[str],
        tree_numbers: dict[str, str],
        encoder: Encoder | None,
        hidden_sizes: list[int],
        iterations: int,
    ) -> "Trainer":
        paper = set(models) - {"best"}
        indicators = {name: encode(name, labelled.nouns, tree_numbers) for name in paper}
        modifiers, heads = (pa.array(side, pa.string()) for side in labelled.written.T)
        features = Features.of(modifiers, heads, encoder) if "best" in models else None
        return cls(labelled, indicators, features, hidden_sizes, iterations)

    def __call__(self, task: Task) -> Outcome:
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
        classifier = RelationClassifier().fit_features(self.features.take(split.train), targets)
        scores = classifier.scores(self.features.take(split.test))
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


def run_experiment(
    trainer: Trainer, models: list[str], splits: list[Split], workers: int = 1
) -> tuple[pa.Table, pa.Table]:
    """Each model's top three relations for each test compound, and the same for the curve."""
    data = trainer.labelled
    whole = [(model, split) for model in dict.fromkeys(models) for split in splits]
    smaller = [part for split in splits if split.name != "5-95" for part in shrink(split, data)]
    for_curve = [(model, split) for model in curve_models(models) for split in smaller]
    outcomes = _train_all(trainer, whole + for_curve, workers)

    def table(tasks: list[Task]) -> pa.Table:
        return pa.concat_tables(_rows(data, *task, outcomes[_key(task)]) for task in tasks)

    return table(whole), table(for_curve)


def deepest_mesh(models: Collection[str]) -> str:
    """The model that stands for MeSH in claims and curves. The paper's is its deepest too."""
    return max((model for model in models if model.startswith("mesh")), default="mesh6")


def curve_models(models: Collection[str]) -> list[str]:
    """One of each kind, since the MeSH levels learn alike."""
    kinds = ("lexical-lr", "lexical-nn", deepest_mesh(models), "best")
    return [model for model in kinds if model in models]


def _key(task: Task) -> tuple[object, ...]:
    """Equal for tasks that must give the same outcome, as `best` does on a given split."""
    model, split = task
    seed = None if model in UNSEEDED else split.seed
    return model, seed, split.train.tobytes(), split.test.tobytes()


def _train_all(
    trainer: Trainer, tasks: list[Task], workers: int
) -> dict[tuple[object, ...], Outcome]:
    # `best` is the slowest, so it starts first.
    distinct = {_key(task): task for task in sorted(tasks, key=lambda task: task[0] != "best")}
    trained = map_in_order(trainer, distinct.values(), workers)
    outcomes = progress(trained, "compound models", total=len(distinct), unit="models")
    return dict(zip(distinct, outcomes, strict=True))


def _rows(data: Labelled, model: str, split: Split, outcome: Outcome) -> pa.Table:
    scores = np.pad(outcome.scores, ((0, 0), (0, 2)), constant_values=-np.inf)
    ranking = np.argsort(-scores, axis=1, kind="stable")[:, :3]
    untaught = np.isinf(np.take_along_axis(scores, ranking, axis=1))
    relations = pa.array(data.relations)
    top = [relations.take(pa.array(ranking[:, rank], mask=untaught[:, rank])) for rank in range(3)]
    same = partial(np.full, len(split.test))
    columns = {
        "model": pa.repeat(model, len(split.test)),
        "split": pa.repeat(split.name, len(split.test)),
        "seed": same(split.seed),
        "modifier": data.written[split.test, 0],
        "head": data.written[split.test, 1],
        "relation": data.labels[split.test],
        **{f"top{rank}": names for rank, names in enumerate(top, 1)},
        "unseen": unseen_cases(data.nouns, split),
        "probability": same(outcome.probability, np.float32),
        "training_rows": same(len(split.train)),
        "inputs": same(outcome.inputs, np.float32),
        "hidden_units": same(outcome.hidden_units, np.float32),
    }
    return pa.table(columns)
