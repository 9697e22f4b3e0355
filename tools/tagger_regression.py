"""Fits the tagger's linear classifiers."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from medsift.text.tagger_model import SCALE, Linear

BATCH = 512
SNAPSHOTS = 20  # The weights are averaged over this many, from the second half of training.
L1_PENALTY = 0.002


def fit(features, offsets, targets, *, min_count, epochs, rate):
    """Softmax regression by AdaGrad with an L1 penalty, rounded to one byte a weight.

    Each example has a row of hashed `features`, a row of `offsets` that the weights add to, and a
    row of `targets`: its probability of each tag.
    """
    slots, columns, counts = np.unique(features, return_inverse=True, return_counts=True)
    kept = counts >= min_count
    columns = np.where(kept, np.cumsum(kept), 0).astype(np.int32)[columns]
    weights = np.zeros((1 + kept.sum(), targets.shape[1]), np.float32)
    squares = np.ones(len(weights), np.float32)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(targets)) for _ in range(epochs)])
    mean = np.zeros_like(weights)
    for number, stretch in enumerate(np.array_split(order, 2 * SNAPSHOTS)):
        for batch in np.array_split(stretch, 1 + len(stretch) // BATCH):
            _descend(weights, squares, rate, columns[batch], offsets[batch], targets[batch])
        if number >= SNAPSHOTS:
            mean += weights / SNAPSHOTS
    rounded = np.clip(np.rint(mean[1:] * SCALE), -127, 127).astype(np.int8)
    used = np.abs(rounded).max(axis=1) > 1
    return Linear(slots[kept][used], rounded[used])


def _descend(weights, squares, rate, columns, offsets, targets):
    """One step on a batch. `squares` sums each feature's squared gradients."""
    rows, design = _design(columns)
    current = weights[rows]
    scores = design @ current + offsets / np.float32(SCALE)
    gradient = design.T @ (softmax(scores, axis=1) - targets)
    squares[rows] += np.einsum("ij,ij->i", gradient, gradient)
    step = rate / np.sqrt(squares[rows, None])
    current -= step * gradient
    weights[rows] = current - np.clip(current, -L1_PENALTY * step, L1_PENALTY * step)
    weights[0] = 0  # The rare features share this row.


def _design(columns):
    """The distinct features of some examples, and which example has which."""
    distinct, place = np.unique(columns, return_inverse=True)
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return distinct, sparse.csr_array((np.ones(place.size, np.float32), place.ravel(), starts))
