"""The job that joins the models' scores, and writes every figure of the gene experiment."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.claims import Estimate, resample_weights
from medsift.genes.assessment.claims import SMALL_CLASS, Results, judge_claims
from medsift.genes.assessment.ranking import METRICS, RECALLS
from medsift.genes.assessment.runs import Run, Scope, summarise
from medsift.genes.experiment.membership import GeneClass, read_classes
from medsift.genes.experiment.protocols import split_genes
from medsift.genes.experiment.trials import read_scores, write_scores
from medsift.genes.features.sparse import sorted_distinct
from medsift.io.tsv import write_tsv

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


def write_assessment(
    parts: list[Path],
    vocabularies: list[Path],
    mentions: Path,
    members: Path,
    scores: Path,
    metrics: Path,
    curves: Path,
    claims: Path,
    min_docs: list[int],
) -> None:
    write_scores(chain.from_iterable(map(read_scores, parts)), scores)
    found = pq.read_table(mentions, columns=["gene", "document"])
    genes, classes = sorted_distinct(found["gene"]), read_classes(members)
    weights = resample_weights(len(genes)).astype(np.min_scalar_type(len(genes)))
    results = {
        Run(*(table[name][0].as_py() for name in Run._fields)): summarise(table, genes, weights)
        for table in read_scores(scores)
    }
    names = {gene_class.label: gene_class.name for gene_class in classes}
    rows = chain(
        _study_rows(found, classes),
        _feature_rows(vocabularies, min_docs),
        *map(_class_rows, classes),
        _metric_rows(results, names),
        _gain_rows(results),
    )
    write_tsv(pa.Table.from_pylist(list(rows), METRICS_SCHEMA), metrics)
    pq.write_table(pa.Table.from_pylist(list(_curve_rows(results, names)), CURVES_SCHEMA), curves)
    small = {c.label for c in classes if split_genes(c, 0).train_labels.sum() < SMALL_CLASS}
    write_tsv(judge_claims(results, min_docs, small), claims)


def _study_rows(mentions: pa.Table, classes: list[GeneClass]) -> Iterator[Row]:
    counts = {
        "mentioned_genes": len(mentions["gene"].unique()),
        "labelled_genes": np.any([gene_class.known for gene_class in classes], axis=0).sum(),
        "documents_with_genes": len(mentions["document"].unique()),
    }
    return ({"scope": "study", "metric": name, "value": count} for name, count in counts.items())


def _feature_rows(vocabularies: list[Path], min_docs: list[int]) -> Iterator[Row]:
    spreads = {path.stem: pq.read_table(path)["documents"].to_numpy() for path in vocabularies}
    if {"words", "terms"} <= spreads.keys():
        spreads["words+terms"] = np.concatenate([spreads["words"], spreads["terms"]])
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
