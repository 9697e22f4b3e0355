"""The metrics of each model under each protocol, over its seeds, classes and bootstrap resamples.

A resample is a weight per gene. Precision only matters at the scores of the positives, so one
sparse product sums the weights between those scores, and the rest is done on far fewer rows.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from medsift.core.arrays import Bools, Floats, Ints, find
from medsift.genes.sparse import column_dots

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


class Run(NamedTuple):
    model: str
    min_docs: int
    protocol: str


class Scope(NamedTuple):
    test: int
    scope: str  # "class", "mean" over the classes, or "micro": all classes in one ranking.
    label: str = ""


@dataclass(frozen=True)
class Summary:
    """Means over the seeds."""

    values: Floats  # Metrics by resamples. Column 0 is the sample itself.
    sd: Floats  # Per metric, between the seeds.
    curve: Floats


def summarise(table: pa.Table, genes: pa.Array, weights: Ints) -> dict[Scope, Summary]:
    """`table` holds the scores of one run."""
    score, label = table["score"].to_numpy(), table["label"].to_numpy()
    named = table["gene"].combine_chunks()
    gene = find(named.dictionary, genes)[named.indices]
    by_seed: dict[Scope, dict[int, tuple[Floats, Floats]]] = {}
    for scope, seed, rows in _rankings(table):
        # Pooling test 1 has no place in the paper, and its resamples would double the cost.
        used = weights[:, :1].copy() if scope == Scope(1, "micro") else weights
        values = measure_ranking(score[rows], label[rows], gene[rows], used)
        by_seed.setdefault(scope, {})[seed] = values, precision_curve(score[rows], label[rows])
    summaries = {scope: _over_seeds(list(seeds.values())) for scope, seeds in by_seed.items()}
    for test in (1, 2):
        classes = [scope for scope in by_seed if scope[:2] == (test, "class")]
        summaries[Scope(test, "mean")] = Summary(
            mean_of([summaries[scope].values for scope in classes]),
            _spread(_means_by_seed([by_seed[scope] for scope in classes])),
            mean_of([summaries[scope].curve for scope in classes]),
        )
    return summaries


def mean_of(arrays: list[Floats]) -> Floats:
    """A resample can miss every positive of a small class. The mean is then over the others."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        mean: Floats = np.nanmean(arrays, axis=0)
    return mean


def _rankings(table: pa.Table) -> Iterator[tuple[Scope, int, Ints]]:
    classes = table["class"].combine_chunks()
    seeds, balanced = table["seed"].to_numpy(), table["balanced"].to_numpy()
    for seed in np.unique(seeds).tolist():
        for test, chosen in ((1, True), (2, balanced)):
            rows = np.flatnonzero((seeds == seed) & chosen)
            yield Scope(test, "micro"), seed, rows
            number = np.asarray(classes.indices)[rows]
            for one in np.unique(number):
                yield (
                    Scope(test, "class", classes.dictionary[one].as_py()),
                    seed,
                    rows[number == one],
                )


def _over_seeds(results: list[tuple[Floats, Floats]]) -> Summary:
    values, curves = map(list, zip(*results, strict=True))
    return Summary(mean_of(values), _spread([one[:, 0] for one in values]), mean_of(curves))


def _means_by_seed(classes: list[dict[int, tuple[Floats, Floats]]]) -> list[Floats]:
    seeds = sorted({seed for results in classes for seed in results})
    return [mean_of([c[seed][0][:, 0] for c in classes if seed in c]) for seed in seeds]


def _spread(values: list[Floats]) -> Floats:
    spread: Floats = np.std(values, axis=0, ddof=1) if len(values) > 1 else values[0] * np.nan
    return spread
