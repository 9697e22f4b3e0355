"""The tables of the gene experiment: its metrics, its curves and its verdicts on the claims."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints
from medsift.core.claims import Estimate, resample_weights
from medsift.genes.classes import GeneClass
from medsift.genes.experiment.claims import SMALL_CLASS, Results, judge_claims
from medsift.genes.experiment.metrics import METRICS, RECALLS, Run, Scope, summarise
from medsift.genes.experiment.protocols import Experiment, split_genes
from medsift.genes.sparse import cells_per_column

_KEYS = {
    "model": pa.string(),
    "min_docs": pa.int8(),
    "protocol": pa.string(),
    "test": pa.int8(),
} | dict.fromkeys(("scope", "class", "name"), pa.string())
_FIGURES = dict.fromkeys(("value", "sd", "low", "high"), pa.float64())
METRICS_SCHEMA = pa.schema(_KEYS | {"metric": pa.string()} | _FIGURES | {"note": pa.string()})
CURVES_SCHEMA = pa.schema(_KEYS | dict.fromkeys(("recall", "precision"), pa.float64()))
Row = dict[str, Any]


def assess(
    experiment: Experiment,
    scores: Iterable[pa.Table],
    spreads: dict[str, Ints],
    min_docs: list[int],
) -> tuple[pa.Table, pa.Table, pa.Table]:
    """Metrics, curves and claims. `spreads` has each feature set's documents per feature."""
    genes, classes = experiment.links.rows, experiment.classes
    weights = resample_weights(len(genes)).astype(np.min_scalar_type(len(genes)))
    results = {
        Run(*(table[name][0].as_py() for name in Run._fields)): summarise(table, genes, weights)
        for table in scores
    }
    names = {gene_class.label: gene_class.name for gene_class in classes}
    rows = chain(
        _study_rows(experiment),
        _untested_rows(experiment, results),
        _feature_rows(spreads, min_docs),
        *map(_class_rows, classes),
        _metric_rows(results, names),
        _gain_rows(results),
    )
    small = {c.label for c in classes if split_genes(c, 0).train_labels.sum() < SMALL_CLASS}
    return (
        pa.Table.from_pylist(list(rows), METRICS_SCHEMA),
        pa.Table.from_pylist(list(_curve_rows(results, names)), CURVES_SCHEMA),
        judge_claims(results, min_docs, small),
    )


def _study_rows(experiment: Experiment) -> Iterator[Row]:
    counts = {
        "mentioned_genes": len(experiment.links.rows),
        "labelled_genes": np.any([it.known for it in experiment.classes], axis=0).sum(),
        "documents_with_genes": np.count_nonzero(cells_per_column(experiment.links.matrix)),
    }
    return ({"scope": "study", "metric": name, "value": count} for name, count in counts.items())


def _untested_rows(experiment: Experiment, results: Results) -> Iterator[Row]:
    for protocol in experiment.protocols:
        if not any(run.protocol == protocol for run in results):
            reason = "none of its models had genes with text both inside and outside a class"
            row = {"protocol": protocol, "scope": "protocol", "metric": "not_tested"}
            yield row | {"note": experiment.untested.get(protocol, reason)}


def _feature_rows(spreads: dict[str, Ints], min_docs: list[int]) -> Iterator[Row]:
    if {"words", "terms"} <= spreads.keys():
        spreads = spreads | {"words+terms": np.concatenate([spreads["words"], spreads["terms"]])}
    for model, documents in spreads.items():
        for least in [1] if model == "pmids" else min_docs:
            row = {"model": model, "min_docs": least, "scope": "study", "metric": "features"}
            yield row | {"value": (documents >= least).sum()}


def _class_rows(gene_class: GeneClass) -> Iterator[Row]:
    counts = {"positives": gene_class.member, "negatives": gene_class.known & ~gene_class.member}
    if not gene_class.problem:
        split = split_genes(gene_class, 0)
        counts |= {"train_positives": split.train_labels, "train_negatives": ~split.train_labels}
        counts |= {"test_positives": split.test_labels, "test_negatives": ~split.test_labels}
    row = {"scope": "class", "class": gene_class.label, "name": gene_class.name}
    for metric, flags in counts.items():
        yield row | {"metric": metric, "value": flags.sum(), "note": gene_class.problem}


def _metric_rows(results: Results, names: dict[str, str]) -> Iterator[Row]:
    for run, summaries in results.items():
        for scope, summary in summaries.items():
            for metric, values, sd in zip(METRICS, summary.values, summary.sd, strict=True):
                figures = vars(Estimate.of(values)) | {"metric": metric, "sd": float(sd)}
                yield _keys(run, scope, names) | figures


def _gain_rows(results: Results) -> Iterator[Row]:
    """How far `best` is ahead of each other run, on the same resamples."""
    scope, ap = Scope(1, "mean"), METRICS.index("ap")
    for run, summaries in results.items():
        best = results.get(Run("best", 1, run.protocol))
        if best and run.model != "best":
            gain = Estimate.of(best[scope].values[ap] - summaries[scope].values[ap])
            yield _keys(run, scope, {}) | {"metric": "ap_gain_of_best"} | vars(gain)


def _curve_rows(results: Results, names: dict[str, str]) -> Iterator[Row]:
    for run, summaries in results.items():
        for scope, summary in summaries.items():
            keys = _keys(run, scope, names)
            for recall, precision in zip(RECALLS, summary.curve, strict=True):
                yield keys | {"recall": recall, "precision": precision}


def _keys(run: Run, scope: Scope, names: dict[str, str]) -> Row:
    named = {"class": scope.label, "name": names.get(scope.label, "")}
    return run._asdict() | {"test": scope.test, "scope": scope.scope} | named
