"""The paper's classifier: a linear SVM with SVM-light's defaults.

All the SVMs of one feature set read their kernel from one Gram matrix.
"""

import numpy as np
from scipy.linalg.blas import ssyrk
from sklearn import config_context
from sklearn.svm import SVC

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.features.sparse import Matrix, cells_per_column

DENSE_SHARE = 0.04  # A feature that more genes have is cheaper to multiply as a dense column.
BLOCK = 512


def add_products(gram: Floats, vectors: Matrix) -> None:
    """Add the inner product of every two vectors to `gram`, in place."""
    common = cells_per_column(vectors) > DENSE_SHARE * len(gram)
    dense, rare = vectors[:, np.flatnonzero(common)].tocsc(), vectors[:, np.flatnonzero(~common)]
    for first in range(0, dense.shape[1], BLOCK):
        block = dense[:, first : first + BLOCK].toarray()
        ssyrk(1.0, block, beta=1.0, c=gram.T, overwrite_c=True)
    for first in range(0, len(gram), BLOCK):
        stop = first + BLOCK
        gram[first:stop, :stop] += (rare[first:stop] @ rare[:stop].T).toarray()
    _mirror(gram)


def _mirror(gram: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for first in range(0, len(gram), BLOCK):
        rows = slice(first, first + BLOCK)
        gram[:first, rows] = gram[rows, :first].T
        gram[rows, rows] = np.tril(gram[rows, rows]) + np.tril(gram[rows, rows], -1).T


def fit_svm(gram: Floats, rows: Ints, labels: Bools) -> tuple[Floats, float]:
    """The dual coefficients of these rows, and the bias, with C = 1 / mean(<x, x>)."""
    kernel = np.empty((len(rows), len(rows)))
    for place, row in enumerate(rows):
        kernel[place] = gram[row].take(rows)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=1 / (kernel.diagonal().mean() or 1), kernel="precomputed").fit(kernel, labels)
    coefficients = np.zeros(len(rows))
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, svm.intercept_[0]
