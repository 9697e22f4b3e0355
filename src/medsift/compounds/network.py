"""The network of Rosario and Hearst (2001), as a scikit-learn classifier.

It is trained by preconditioned conjugate gradient. Directions follow Polak and Ribière. The step
along each is Newton's, with the Gauss-Newton curvature, which one extra forward pass gives exactly.
That step is nearly always accepted, so an iteration costs about one and a half gradients.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from medsift.core.arrays import Floats

DAMPING = 10  # Keeps the weights of the rarest inputs from racing ahead of the rest.
FIRST_SPREAD = 0.3  # Of the hidden units' first sums. Near zero lies a saddle point.
HALVINGS = 20
WINDOW = 5  # Progress is judged over this many steps, since single ones vary.


class ConjugateGradientNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One tanh hidden layer and a logistic output per class, trained on cross-entropy.

    A network of each of `hidden_sizes` is trained, and the one with the lowest training error
    is kept. `y` holds a label per row, or an indicator matrix where rows have several.
    `alpha` is the weight decay. Training stops after `max_iter` steps, or once the error falls
    by less than the share `tol` of itself per step.
    """

    def __init__(
        self,
        hidden_sizes: Sequence[int] = (10, 30, 100),
        alpha: float = 0.5,
        max_iter: int = 100,
        tol: float = 4e-3,
        random_state: int | None = 0,
    ) -> None:
        self.hidden_sizes = hidden_sizes
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32, multi_output=True)
        check_classification_targets(y)
        self.multilabel_ = is_multilabel(y)
        if self.multilabel_:
            self.classes_, targets = np.arange(y.shape[1]), y
        else:
            self.classes_, labels = np.unique(column_or_1d(y, warn=True), return_inverse=True)
            targets = np.eye(len(self.classes_))[labels]
        problem = Problem(X, targets.astype(np.float32), self.alpha)
        random = check_random_state(self.random_state)
        starts = (problem.start(size, random) for size in self.hidden_sizes)
        fits = (minimise(problem, start, self.max_iter, self.tol) for start in starts)
        self.weights_, self.loss_, self.n_iter_ = min(fits, key=lambda fit: fit.error)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's output, scaled to sum to 1 unless rows may have several labels."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        outputs: Floats = expit(self.weights_.logits(X))
        return outputs if self.multilabel_ else outputs / outputs.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        outputs = self.predict_proba(X)
        return (outputs > 0.5).astype(int) if self.multilabel_ else self.classes_[outputs.argmax(1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = True
        return tags


class Weights:
    """Both layers' weights and biases, as views of one flat vector."""

    def __init__(self, flat: Floats, shape: tuple[int, int, int]) -> None:
        inputs, hidden, outputs = shape
        self.flat, self.shape = flat, shape
        first, second = inputs * hidden, (inputs + outputs) * hidden
        self.first = flat[:first].reshape(inputs, hidden)
        self.second = flat[first:second].reshape(hidden, outputs)
        self.first_bias, self.second_bias = flat[second:-outputs], flat[-outputs:]
        self.decayed = flat[:second]

    def like(self, flat: Floats) -> "Weights":
        return Weights(flat, self.shape)

    def sums(self, X: Any) -> Floats:
        """What each hidden unit receives."""
        sums: Floats = X @ self.first
        sums += self.first_bias
        return sums

    def logits(self, X: Any) -> Floats:
        return np.tanh(self.sums(X)) @ self.second + self.second_bias

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.flat, self.shape)


class Pass(NamedTuple):
    """One forward pass. `error` is the cross-entropy; `loss` adds the weight decay."""

    sums: Floats
    hidden: Floats
    outputs: Floats
    error: float
    loss: float


class Fit(NamedTuple):
    weights: Weights
    error: float
    steps: int


class Problem:
    """The summed cross-entropy of a training set, plus `alpha` / 2 times the squared weights."""

    def __init__(self, X: Any, targets: Floats, alpha: float) -> None:
        self.X, self.targets, self.alpha = X, targets, alpha
        self.transposed = sparse.csr_array(X.T)
        self.column_squares = self.transposed.power(2).sum(axis=1)
        self.ones = np.ones(len(targets), targets.dtype)

    def start(self, hidden: int, random: np.random.RandomState) -> Weights:
        """Small random weights, with the outputs at each class's share of the rows."""
        rows, outputs = self.targets.shape
        shape = (self.X.shape[1], hidden, outputs)
        size = (shape[0] + 1) * hidden + (hidden + 1) * outputs
        weights = Weights(np.zeros(size, self.targets.dtype), shape)
        row_length = np.sqrt(max(1, self.column_squares.sum() / rows))
        weights.first[:] = random.normal(0, FIRST_SPREAD / row_length, weights.first.shape)
        weights.first_bias[:] = random.normal(0, FIRST_SPREAD, hidden)
        weights.second[:] = random.normal(0, 1 / np.sqrt(hidden), weights.second.shape)
        positives = self.targets.sum(0)
        weights.second_bias[:] = np.log((positives + 1) / (rows - positives + 1))
        return weights

    def step_sizes(self, weights: Weights) -> Floats:
        """The preconditioner: a weight that more rows use has more curvature, and moves less."""
        rows = len(self.targets)
        sizes = weights.like(np.full_like(weights.flat, 1 / rows))
        sizes.first[:] = 1 / (self.column_squares.reshape(-1, 1) + DAMPING)
        return sizes.flat

    def forward(self, weights: Weights, sums: Floats) -> Pass:
        hidden = np.tanh(sums)
        logits = hidden @ weights.second + weights.second_bias
        outputs = 0.5 + 0.5 * np.tanh(0.5 * logits)
        # log(1 + e^z) is max(z, 0) - log(the larger of p and 1 - p), which cannot overflow.
        softplus = np.maximum(logits, 0) - np.log(np.maximum(outputs, 1 - outputs))
        error = float((softplus - self.targets * logits).sum())
        decay = self.alpha / 2 * float(weights.decayed @ weights.decayed)
        return Pass(sums, hidden, outputs, error, error + decay)

    def gradient(self, weights: Weights, state: Pass, slopes: Floats) -> Floats:
        """By back-propagation. `slopes` is the derivative of each hidden unit."""
        errors = state.outputs - self.targets
        hidden_errors = errors @ weights.second.T
        hidden_errors *= slopes
        gradient = weights.like(self.alpha * weights.flat)
        gradient.first += self.transposed @ hidden_errors
        gradient.second += state.hidden.T @ errors
        gradient.first_bias[:] = self.ones @ hidden_errors
        gradient.second_bias[:] = self.ones @ errors
        return gradient.flat

    def curvature(self, weights: Weights, state: Pass, way: Weights, moves: Floats) -> float:
        """Along `way`, on which the hidden units change at the rates `moves`."""
        rates = moves @ weights.second + state.hidden @ way.second + way.second_bias
        bend = np.vdot(rates * rates, state.outputs * (1 - state.outputs))
        return float(bend + self.alpha * (way.decayed @ way.decayed))


def minimise(problem: Problem, weights: Weights, max_steps: int, tolerance: float) -> Fit:
    """Descend from `weights` until the loss falls by under `tolerance` of itself per step."""
    step_sizes = problem.step_sizes(weights)
    state = problem.forward(weights, weights.sums(problem.X))
    losses = [state.loss]
    way = weights.like(np.zeros_like(weights.flat))
    last_scaled, last_norm = way.flat, np.inf
    while len(losses) <= max_steps and not _has_settled(losses, tolerance):
        slopes = 1 - np.square(state.hidden)
        gradient = problem.gradient(weights, state, slopes)
        scaled = step_sizes * gradient
        norm = float(gradient @ scaled)
        way.flat *= max(0.0, (norm - float(gradient @ last_scaled)) / last_norm)
        way.flat -= scaled
        descent = -float(gradient @ way.flat)
        if descent <= 0:  # The old direction now leads uphill, so forget it.
            way.flat[:], descent = -scaled, norm
        moved = _step(problem, weights, state, slopes, way, descent)
        if moved is None:
            break
        weights, state = moved
        last_scaled, last_norm = scaled, norm
        losses.append(state.loss)
    return Fit(weights, state.error, len(losses) - 1)


def _step(
    problem: Problem, weights: Weights, state: Pass, slopes: Floats, way: Weights, descent: float
) -> tuple[Weights, Pass] | None:
    """Newton's step along `way`, halved until the loss falls. None if it never does."""
    shifts = way.sums(problem.X)  # The first layer is linear, so no trial multiplies by X again.
    curvature = problem.curvature(weights, state, way, shifts * slopes)
    if curvature <= 0:
        return None
    for halvings in range(HALVINGS):
        length = descent / curvature / 2**halvings
        trial = weights.like(weights.flat + length * way.flat)
        after = problem.forward(trial, state.sums + length * shifts)
        if after.loss < state.loss:
            return trial, after
    return None


def _has_settled(losses: list[float], tolerance: float) -> bool:
    return len(losses) > WINDOW and losses[-WINDOW - 1] < losses[-1] * (1 + WINDOW * tolerance)
