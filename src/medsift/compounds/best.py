"""`best`: kernel ridge regression on how alike two compounds' modifiers and heads are.

A relation mostly follows from the kind of head and the kind of modifier together, so the kernel
holds the product of the two likenesses as well as each alone. Ridge regression gives every
training row's leave-one-out scores in closed form (Rifkin and Lippert 2007). They calibrate the
probabilities, so no rows need be held out, however few there are.
"""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.lapack import strtri
from sklearn.linear_model import LogisticRegression

from medsift.compounds.features import Features
from medsift.core.arrays import Bools, Floats

RIDGE = 0.07
MODIFIER, HEAD, BOTH, HEAD_SQUARED = 0.1, 0.17, 0.52, 0.21  # The kernel's terms.
ENCODER_WEIGHT, BESIDE_ENCODER = 1.4, 0.2  # An encoder knows more than the other views do.
ENCODER_SHARPNESS = (0.7, 0.8)  # For the modifier and the head.
# The encoder's kernel is broad, and pulls scores towards the common relations. Half is taken back.
ENCODER_DISCOUNT = 0.5

ROWS_AT_ONCE = 512
MAX_ROWS = 16_000  # The kernel matrix is quadratic: larger sets train several and average them.


class RelationClassifier:
    def fit(self, features: Features, targets: Bools) -> Self:
        """`targets` has a row per compound and a column per relation."""
        count = math.ceil(len(features) / MAX_ROWS)
        parts = [np.arange(first, len(features), count) for first in range(count)]
        self.members_ = [KernelRidge(features.take(rows), targets[rows]) for rows in parts]
        self.discount_ = 0 if features.encoded is None else ENCODER_DISCOUNT * targets.mean(axis=0)
        scores = np.concatenate([member.left_out for member in self.members_]) - self.discount_
        hits = targets[np.concatenate(parts), scores.argmax(axis=1)]
        # One sure hit and one sure miss stand in for the evidence that a tiny set lacks.
        evidence = np.concatenate([_evidence(scores), [[1, 1], [0, 0]]])
        self.calibration_ = LogisticRegression(C=10).fit(evidence, [*hits, True, False])
        return self

    def decision_function(self, features: Features) -> Floats:
        """A score per compound and relation."""
        each = [member.scores(features) for member in self.members_]
        scores: Floats = np.mean(each, axis=0) - self.discount_
        return scores

    def probability(self, scores: Floats) -> Floats:
        """The chance that the relation with the highest score is right."""
        chance: Floats = self.calibration_.predict_proba(_evidence(scores))[:, 1]
        return chance


def _evidence(scores: Floats) -> Floats:
    """The highest score, and its lead over the next."""
    ranked = np.sort(np.pad(scores, ((0, 0), (0, 1))), axis=1)
    return np.column_stack([ranked[:, -1], ranked[:, -1] - ranked[:, -2]])


class KernelRidge:
    """Regresses each relation's indicator. The one matrix is factored and inverted in place."""

    def __init__(self, known: Features, targets: Bools) -> None:
        self.known = known
        if known.encoded is not None:
            self.centre = known.encoded.mean(axis=0)
            self.directions = self._directions(known.encoded)
        matrix = np.empty((len(known), len(known)), np.float32)
        for rows, block in self.kernel(known):
            matrix[rows] = block
        matrix.flat[:: len(known) + 1] += RIDGE
        factor = cholesky(matrix.T, overwrite_a=True, check_finite=False)
        self.weights = cho_solve((factor, False), targets.astype(np.float32), check_finite=False)
        inverse, _ = strtri(factor, overwrite_c=True)
        self.left_out = targets - self.weights / np.einsum("ij,ij->i", inverse, inverse)[:, None]

    def scores(self, features: Features) -> Floats:
        return np.concatenate([block @ self.weights for _, block in self.kernel(features)])

    def kernel(self, features: Features) -> Iterator[tuple[slice, Floats]]:
        """The likeness of these compounds to the known ones, some rows at a time."""
        likeness = features.nouns.likeness(self.known.nouns)
        for start in range(0, len(features), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            modifier, head = (
                likeness[features.pairs[rows, side]].take(self.known.pairs[:, side], axis=1)
                for side in (0, 1)
            )
            block = MODIFIER * modifier + head * (HEAD + BOTH * modifier + HEAD_SQUARED * head)
            if features.encoded is not None:
                cosines = self._directions(features.encoded[rows]) @ self.directions.T
                block *= BESIDE_ENCODER
                block += ENCODER_WEIGHT * np.exp(cosines - sum(ENCODER_SHARPNESS))
            yield rows, block

    def _directions(self, encoded: Floats) -> Floats:
        """Both nouns' centred vectors side by side, so that one product sums their cosines."""
        centred = encoded - self.centre
        lengths = np.linalg.norm(centred, axis=2, keepdims=True).clip(min=1e-6)
        scales = np.sqrt(ENCODER_SHARPNESS, dtype=np.float32)[:, None]
        directions: Floats = (centred * (scales / lengths)).reshape(len(encoded), -1)
        return directions
