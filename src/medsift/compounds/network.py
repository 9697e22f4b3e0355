"""The network of Rosario and Hearst (2001), as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from medsift.compounds.training import Problem, minimise
from medsift.core.arrays import Floats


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
