"""The metrics of one ranking, under every bootstrap resample at once.

A resample is a weight per gene. Precision only matters at the scores of the positives, so one
sparse product sums the weights between those scores, and the rest is done on far fewer rows.
"""

from itertools import pairwise

import numpy as np

from medsift.arrays import Bools, Floats, Ints
from medsift.genes.features.sparse import column_dots, count_pairs

METRICS = ("ap", "ap_low_recall", "auc", "accuracy", "f1")
LOW_RECALL = 0.2
RECALLS = np.linspace(0, 1, 51).round(2)


def measure_ranking(scores: Floats, labels: Bools, genes: Ints, weights: Floats) -> Floats:
    """A row for each of METRICS and a column for each column of `weights`, which is by gene.

    `ap_low_recall` is the mean precision up to LOW_RECALL. A score above 0 predicts the class.
    A resample that lacks either label gives NaN.
    """
    cuts = np.unique(-scores[labels])
    size = len(cuts)
    # Negatives that tie with a cut count in full for precision, and by half for the ROC curve.
    reached = np.searchsorted(cuts, -scores)
    tied = ~labels & (cuts[np.minimum(reached, size - 1)] == -scores)

    def total(rows: Ints, which: Bools, height: int) -> Floats:
        return count_pairs(rows[which], genes[which], (height, len(weights))) @ weights

    gained = total(reached, labels, size)
    true, false = _running_sum(gained), _running_sum(total(reached, ~labels, size + 1))
    positives, negatives, false = true[-1], false[-1], false[:-1]
    precision = true / np.maximum(true + false, 1)
    misordered = column_dots(gained, false)
    if tied.any():
        misordered -= column_dots(gained, total(reached, tied, size)) / 2
    early = np.searchsorted((true >= LOW_RECALL * positives).all(axis=1), True) + 1
    early_gain = np.diff(np.minimum(true[:early], LOW_RECALL * positives), axis=0, prepend=0)
    false_alarms, hits = total(labels.astype(int), scores > 0, 2)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = [
            column_dots(gained, precision) / positives,
            column_dots(early_gain, precision[:early]) / (LOW_RECALL * positives),
            1 - misordered / (positives * negatives),
            (hits + negatives - false_alarms) / (positives + negatives),
            2 * hits / (hits + false_alarms + positives),
        ]
    return np.where((positives > 0) & (negatives > 0), values, np.nan)


def precision_curve(scores: Floats, labels: Bools) -> Floats:
    """At each of RECALLS, the precision at the first threshold that reaches it."""
    ranked, hits = np.sort(-scores), np.sort(-scores[labels])
    cuts = hits[np.maximum(np.ceil(RECALLS * len(hits) - 1e-9).astype(int) - 1, 0)]
    true, predicted = np.searchsorted(hits, cuts, "right"), np.searchsorted(ranked, cuts, "right")
    return np.asarray(true / predicted)


def _running_sum(rows: Floats) -> Floats:
    """Down the rows; several times faster than `cumsum`, which walks a column at a time."""
    sums = rows.copy()
    for before, row in pairwise(sums):
        row += before
    return sums
