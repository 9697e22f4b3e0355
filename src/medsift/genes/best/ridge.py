"""Many weighted ridge regressions on one sparse matrix, solved together."""

import numpy as np
from scipy.sparse import csr_array

from medsift.arrays import Bools, Floats
from medsift.genes.features.sparse import Matrix, cells_per_column, column_dots

STEPS = 8  # The ranking stops changing well before the last digit does.


def fit_ridges(
    vectors: Matrix, targets: Bools, weights: Floats, penalty: float, slack: "Matrix | None" = None
) -> Floats:
    """Features by tasks: the w that minimise  sum(weight * (x.w + b - target)^2) + penalty * |w|^2.

    `targets` and `weights` have a column per task. Conjugate gradients on the dual problem need no
    Gram matrix, so time and memory follow the size of `vectors`. A row of weight 0 has no effect.
    `slack`, features by tasks, divides the penalty of single coefficients by 1 + its value.
    """
    root = np.sqrt(weights, dtype=np.float32)
    bias = root / np.linalg.norm(root, axis=0)
    used = np.flatnonzero(cells_per_column(vectors))
    by_feature = vectors[:, used].T.tocsr()
    shape = (vectors.shape[1], targets.shape[1])
    eased = (csr_array(shape, dtype=np.float32) if slack is None else slack)[used].tocoo()

    def coefficients(duals: Floats) -> Floats:
        found: Floats = by_feature @ (root * duals)
        found[eased.coords] *= 1 + eased.data
        return found

    def centred(columns: Floats) -> Floats:
        """Projecting the constant out leaves b unpenalised."""
        return np.asarray(columns - bias * column_dots(bias, columns))

    residual = centred(root * targets)
    duals, direction, error = np.zeros_like(residual), residual, column_dots(residual, residual)
    for _ in range(STEPS):
        image = centred(root * (by_feature.T @ coefficients(direction)))
        image += penalty * direction
        step = _ratio(error, column_dots(direction, image))
        duals += step * direction
        residual = residual - step * image
        before, error = error, column_dots(residual, residual)
        direction = residual + _ratio(error, before) * direction
    solution = np.zeros(shape, np.float32)
    solution[used] = coefficients(duals)
    return solution


def _ratio(above: Floats, below: Floats) -> Floats:
    """A task that is already solved gives 0 over 0."""
    return above / np.maximum(below, np.float32(1e-30))
