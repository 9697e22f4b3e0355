"""Sums up the scores of one model under one protocol, over its seeds and classes."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Floats, Ints, find
from medsift.genes.assessment.ranking import measure_ranking, precision_curve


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
