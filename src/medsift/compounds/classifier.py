"""The relation classifier, `best`: kernel ridge regression on how similar two compounds are.

A relation mostly follows from the kind of head and the kind of modifier together, so the kernel
is a product: a polynomial of the modifiers' similarity, times one of the heads'. Ridge regression
gives every training row's leave-one-out scores in closed form (Rifkin and Lippert 2007). They
calibrate the probabilities, so no rows need be held out, however few there are.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from medsift.compounds.features import Encoder, Features, emphasis, noun_vectors
from medsift.compounds.labelled import Example, collect
from medsift.compounds.pretrained import PretrainedEncoder
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Floats, Ints
from medsift.core.bundled import DATA
from medsift.core.errors import InputError
from medsift.core.saving import load_model, save_model
from medsift.text.vectors import unit_rows

BUNDLED_MODEL = DATA / "relation_model.zip"
KIND = "relation classifier"
FORMAT_VERSION = 1  # A file holds nouns, not their vectors, so new bundled vectors raise this too.
_FITTED = ("weights", "offsets", "allied", "calibration")

RIDGE = 0.07
POLYNOMIALS = ((0.38, 0.48, 0.14), (0.23, 0.59, 0.18))  # The modifier's and the head's, from x^0.
DISCOUNT = 0.5  # A broad kernel pulls scores towards the common relations. Half is taken back.
ENCODER_WEIGHT, BESIDE_ENCODER = 1.4, 0.2  # An encoder knows more than the static vectors do.
ENCODER_SHARPNESS = (0.7, 0.8)  # For the modifier and the head.

COMPONENTS = (128, 256)  # Of a compact model: for the modifier and for the head.
ROWS_AT_ONCE = 256
HEADS_AT_ONCE = 4096
MAX_ROWS = 16_000  # The kernel matrix is quadratic: larger sets train several and average them.


class RelationClassifier:
    """Learns the relation between a modifier and a head from labelled pairs.

    `encoder` names a Hugging Face model, or its folder, that reads each pair as a phrase.
    `compact` keeps only the main components of the nouns' vectors, which predicts twice as fast.
    """

    def __init__(self, encoder: str | None = None, workers: int = 1, compact: bool = False) -> None:
        self.encoder, self.workers, self.compact = encoder, workers, compact

    def fit(self, pairs: Iterable[Sequence[str]], relations: Iterable[str]) -> Self:
        """Each pair is a modifier and a head. Several relations of one are joined by "|"."""
        examples = [
            Example(modifier, head, [name for name in names.split("|") if name])
            for (modifier, head), names in zip(pairs, relations, strict=True)
        ]
        return self.fit_examples(examples, Tally(""))

    def fit_examples(self, examples: Sequence[Example], tally: Tally) -> Self:
        if not any(example.relations for example in examples):
            raise InputError("the labelled set", "is empty", "Add compounds that have a relation")
        data = collect(examples, str.casefold, tally)
        self.relations_: list[str] = data.relations.tolist()
        modifiers, heads = (pa.array(side, pa.string()) for side in data.written.T)
        return self.fit_features(Features.of(modifiers, heads, self._encode), data.targets)

    def fit_features(self, features: Features, targets: Bools) -> Self:
        """`targets` has a row per compound and a column per relation."""
        from sklearn.linear_model import LogisticRegression  # Predicting needs no slow import.

        axes = _main_axes(features) if self.compact else None
        self.kernel_ = Kernel(features, emphasis(features), axes)
        self.weights_ = np.empty(targets.shape, np.float32)
        left_out = np.empty_like(self.weights_)
        count = math.ceil(len(features) / MAX_ROWS)
        for rows in (np.arange(first, len(features), count) for first in range(count)):
            kernel = Kernel(features.take(rows), self.kernel_.scales, axes, self.kernel_.centre)
            weights, left_out[rows] = solve_ridge(kernel.matrix(), targets[rows])
            self.weights_[rows] = weights / count
        self.offsets_ = (-DISCOUNT * targets.mean(axis=0)).astype(np.float32)
        # Two relations are allied if the rarer one mostly comes with the other.
        together = targets.T.astype(np.float32) @ targets
        self.allied_ = together > np.minimum.outer(*2 * [together.diagonal()]) / 2
        left_out += self.offsets_
        hits = targets[np.arange(len(targets)), left_out.argmax(axis=1)]
        # One sure hit and one sure miss stand in for the evidence that a tiny set lacks.
        evidence = np.concatenate([self._evidence(left_out), [[1, 1], [0, 0]]])
        fitted = LogisticRegression(C=10).fit(evidence, [*hits, True, False])
        self.calibration_ = np.append(fitted.coef_, fitted.intercept_)
        return self

    def predict(self, pairs: Iterable[Sequence[str]]) -> list[str]:
        """The likeliest relation of each modifier and head."""
        modifiers, heads = list(zip(*pairs, strict=True)) or ((), ())
        found = self.classify(pa.array(modifiers, pa.string()), pa.array(heads, pa.string()))
        relations: list[str] = found[0].to_pylist()
        return relations

    def classify(
        self, modifiers: pa.StringArray, heads: pa.StringArray
    ) -> tuple[pa.StringArray, Floats]:
        """Each pair's likeliest relation, and the chance that it is right."""
        features = Features.of(modifiers, heads, self._encode)
        codes = features.pairs @ np.array([len(features.nouns), 1])
        _, first, repeats = np.unique(codes, return_index=True, return_inverse=True)
        scores = self.scores(features.take(first))[repeats]
        return pa.array(self.relations_).take(scores.argmax(axis=1)), self.probability(scores)

    def scores(self, features: Features) -> Floats:
        """A score per compound and relation."""
        scores = np.empty((len(features), len(self.offsets_)), np.float32)
        for rows, block in self.kernel_.blocks(features):
            scores[rows] = block @ self.weights_
        scores += self.offsets_
        return scores

    def probability(self, scores: Floats) -> Floats:
        """The chance that the relation with the highest score is right."""
        logits = self._evidence(scores) @ self.calibration_[:-1] + self.calibration_[-1]
        chances: Floats = 1 / (1 + np.exp(-logits))
        return chances

    def save(self, path: str | Path) -> None:
        known = self.kernel_.known
        parts = {
            "encoder": self.encoder,
            "relations": self.relations_,
            "nouns": pa.table({"noun": known.nouns}),
            "pairs": known.pairs.astype(np.int32),
            "encoded": known.encoded,
            "scales": self.kernel_.scales,
            "axes": self.kernel_.axes,
            **{name: getattr(self, f"{name}_") for name in _FITTED},
        }
        save_model(path, KIND, FORMAT_VERSION, parts)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, KIND, FORMAT_VERSION)
        model = cls(parts["encoder"], compact=parts["axes"] is not None)
        nouns = parts["nouns"]["noun"].combine_chunks()
        known = Features(nouns, noun_vectors(nouns), parts["pairs"], parts["encoded"])
        model.kernel_ = Kernel(known, parts["scales"], parts["axes"])
        for name in ("relations", *_FITTED):
            setattr(model, f"{name}_", parts[name])
        return model

    @cached_property
    def _encode(self) -> Encoder | None:
        return PretrainedEncoder(self.encoder, self.workers) if self.encoder else None

    def _evidence(self, scores: Floats) -> Floats:
        """The highest score, and its lead over the relations that seldom come with that one."""
        top = scores.max(axis=1)
        rivals = np.where(self.allied_[scores.argmax(axis=1)], 0, scores)
        return np.column_stack([top, top - rivals.max(axis=1)])


@cache
def bundled_classifier() -> RelationClassifier:
    """Fitted on the bundled compounds by tools/train_compound_models.py."""
    return RelationClassifier.load(BUNDLED_MODEL)


def solve_ridge(kernel: Floats, targets: Bools) -> tuple[Floats, Floats]:
    """The weights, and the leave-one-out scores. `kernel` is factored and inverted in place."""
    from scipy.linalg import cho_solve, cholesky
    from scipy.linalg.lapack import strtri

    kernel.flat[:: len(kernel) + 1] += RIDGE
    factor = cholesky(kernel.T, overwrite_a=True, check_finite=False)
    weights = cho_solve((factor, False), targets.astype(np.float32), check_finite=False)
    inverse, _ = strtri(factor, overwrite_c=True)
    return weights, targets - weights / np.einsum("ij,ij->i", inverse, inverse)[:, None]


def _main_axes(features: Features) -> Floats:
    """The principal axes of the modifiers' vectors, then those of the heads'."""
    sides = (features.vectors[np.unique(side)].astype(float) for side in features.pairs.T)
    axes = [
        np.linalg.eigh(vectors.T @ vectors)[1][:, -count:]
        for vectors, count in zip(sides, COMPONENTS, strict=True)
    ]
    return np.hstack(axes).astype(np.float16)


class Kernel:
    """The similarity of any compounds to the `known` ones.

    Nouns' vectors are multiplied by `scales`, and projected on `axes` if there are any.
    """

    def __init__(
        self,
        known: Features,
        scales: Floats,
        axes: Floats | None = None,
        centre: Floats | None = None,
    ) -> None:
        self.known, self.scales, self.axes, self.centre = known, scales, axes, centre
        self._axes = [] if axes is None else np.hsplit(axes.astype(np.float32), COMPONENTS[:1])
        self._sides = []
        for side, rows in enumerate(known.pairs.T):
            nouns, columns = np.unique(rows, return_inverse=True)
            self._sides.append((self._reduce(side, known.vectors[nouns]).T.copy(), columns))
        if known.encoded is not None:
            self.centre = known.encoded.mean(axis=0) if centre is None else centre
            self._directions = self._direct(known.encoded)

    def matrix(self) -> Floats:
        matrix = np.empty((len(self.known), len(self.known)), np.float32)
        for rows, block in self.blocks(self.known):
            matrix[rows] = block
        return matrix

    def blocks(self, features: Features) -> Iterator[tuple[Ints, Floats]]:
        """Some rows at a time, in an order that lets them share the work done for each noun."""
        heads, head = np.unique(features.pairs[:, 1], return_inverse=True)
        for start in range(0, len(heads), HEADS_AT_ONCE):
            by_head = self._factors(1, features.vectors[heads[start : start + HEADS_AT_ONCE]])
            some = np.flatnonzero((head >= start) & (head < start + HEADS_AT_ONCE))
            some = some[np.argsort(features.pairs[some, 0], kind="stable")]
            for rows in np.split(some, range(ROWS_AT_ONCE, len(some), ROWS_AT_ONCE)):
                modifiers, modifier = np.unique(features.pairs[rows, 0], return_inverse=True)
                block = self._factors(0, features.vectors[modifiers])[modifier]
                block *= by_head[head[rows] - start]
                if features.encoded is not None:
                    cosines = self._direct(features.encoded[rows]) @ self._directions.T
                    block *= BESIDE_ENCODER
                    block += ENCODER_WEIGHT * np.exp(cosines - sum(ENCODER_SHARPNESS))
                yield rows, block

    def _factors(self, side: int, vectors: Floats) -> Floats:
        """For each of these nouns, as a modifier or as a head: its factor for each known pair."""
        known, columns = self._sides[side]
        constant, linear, square = POLYNOMIALS[side]
        cosines = self._reduce(side, vectors) @ known
        factors: Floats = square * cosines
        factors += linear
        factors *= cosines
        factors += constant
        return factors.take(columns, axis=1, mode="wrap")  # That mode checks no bounds.

    def _reduce(self, side: int, vectors: Floats) -> Floats:
        vectors = vectors * self.scales
        return unit_rows(vectors @ self._axes[side]) if self._axes else vectors

    def _direct(self, encoded: Floats) -> Floats:
        """Both nouns' centred vectors side by side, so that one product sums their cosines."""
        assert self.centre is not None
        centred = encoded - self.centre
        lengths = np.linalg.norm(centred, axis=2, keepdims=True).clip(min=1e-6)
        scales = np.sqrt(ENCODER_SHARPNESS, dtype=np.float32)[:, None]
        directions: Floats = (centred * (scales / lengths)).reshape(len(encoded), -1)
        return directions
