"""Many weighted ridge regressions on one sparse matrix, solved together."""

import numpy as np
from scipy.sparse import csr_array

from medsift.core.arrays import Bools, Floats
from medsift.genes.sparse import ByColumn, Matrix, column_dots

STEPS = 8  # The ranking stops changing well before the last digit does.


def fit_ridges(
    vectors: "ByColumn | Matrix",
    targets: Bools,
    weights: Floats,
    penalty: float,
    slack: "Matrix | None" = None,
) -> Floats:
    """Features by tasks: the w that minimise  sum(weight * (x.w + b - target)^2) + penalty * |w|^2.

    `targets` and `weights` have a column per task. Conjugate gradients on the dual problem need no
    Gram matrix, so time and memory follow the size of `vectors`. A row of weight 0 has no effect.
    `slack`, features by tasks, divides the penalty of single coefficients by 1 + its value.
    """
    root = np.sqrt(weights, dtype=np.float32)
    bias = root / np.linalg.norm(root, axis=0)
    shape = (vectors.shape[1], targets.shape[1])
    eased = (csr_array(shape, dtype=np.float32) if slack is None else slack).tocoo()

    def coefficients(duals: Floats) -> Floats:
        found: Floats = vectors.T @ (root * duals)
        found[eased.coords] *= 1 + eased.data
        return found

    def centred(columns: Floats) -> Floats:
        """Projecting the constant out leaves b unpenalised."""
        return np.asarray(columns - bias * column_dots(bias, columns))

    residual = centred(root * targets)
    duals, direction, error = np.zeros_like(residual), residual, column_dots(residual, residual)
    for _ in range(STEPS):
        image = centred(root * (vectors @ coefficients(direction)))
        image += penalty * direction
        step = _ratio(error, column_dots(direction, image))
        duals += step * direction
        residual = residual - step * image
        before, error = error, column_dots(residual, residual)
        direction = residual + _ratio(error, before) * direction
    return coefficients(duals)


def _ratio(above: Floats, below: Floats) -> Floats:
    """A task that is already solved gives 0 over 0."""
    return above / np.maximum(below, np.float32(1e-30))
