"""The metrics of one ranking, under every bootstrap resample at once.

A resample is a weight per gene. Precision only matters at the scores of the positives, so one
sparse product sums the weights between those scores, and the rest is done on far fewer rows.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.features.sparse import column_dots

METRICS = ("ap", "ap_low_recall", "auc", "accuracy", "f1")
LOW_RECALL = 0.2
RECALLS = np.linspace(0, 1, 51).round(2)


def measure_ranking(scores: Floats, labels: Bools, genes: Ints, weights: Ints) -> Floats:
    """A row for each of METRICS and a column for each column of `weights`, which is by gene.

    `ap_low_recall` is the mean precision up to LOW_RECALL. A score above 0 predicts the class.
    A resample that lacks either label gives NaN.
    """
    order = np.argsort(-scores)
    ranked, labels, genes = -scores[order], labels[order], genes[order]
    cuts = np.unique(ranked[labels])
    # The sums wait on memory, so they use the narrowest type that holds a whole resample.
    narrow = np.min_scalar_type(len(weights) * np.bincount(genes).max())

    def total(which: Bools, ends: Floats) -> Floats:
        """The weight of the chosen genes down to the first end, from there to the next, ..."""
        bounds = np.append(0, np.searchsorted(ranked[which], ends, "right"))
        chosen = genes[which][: bounds[-1]]
        cells = (np.ones(len(chosen), narrow), chosen, bounds)
        return np.asarray(csr_array(cells, (len(ends), len(weights))) @ weights, np.float32)

    # The threshold of the decision and the end of the ranking are summed along with the cuts.
    ends = np.union1d(cuts, np.array([-np.finfo(cuts.dtype).smallest_normal, np.inf], cuts.dtype))
    decision = np.searchsorted(ends, 0) - 1
    gained = total(labels, ends)
    true, false = _accumulate(gained.copy()), _accumulate(total(~labels, ends))
    positives, negatives, hits, false_alarms = true[-1], false[-1], true[decision], false[decision]
    precision = true / np.maximum(true + false, 1)
    misordered = column_dots(gained, false)
    # Negatives that tie with a positive count in full for precision, and by half for the ROC curve.
    if (tied := ~labels & np.isin(ranked, cuts)).any():
        misordered -= column_dots(gained, total(tied, ends)) / 2
    early = np.searchsorted((true >= LOW_RECALL * positives).all(axis=1), True) + 1
    early_gain = np.diff(np.minimum(true[:early], LOW_RECALL * positives), axis=0, prepend=0)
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


def _accumulate(rows: Floats) -> Floats:
    """Running sums down the rows, in place. `cumsum` takes over twice as long."""
    for before, row in pairwise(rows):
        row += before
    return rows
