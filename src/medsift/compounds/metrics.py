"""The scoring job: every figure and verdict that the report shows for the compounds."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from medsift.compounds.accuracy import (
    Bootstrap,
    Row,
    accuracy_row,
    accuracy_rows,
    baseline_rows,
    confusion_rows,
)
from medsift.compounds.claims import judge_claims
from medsift.compounds.published import published_rows
from medsift.core.claims import Estimate
from medsift.io.tsv import write_tsv

COLUMNS = [
    *("data", "metric", "model", "split", "group", "predicted"),
    *("value", "sd", "low", "high", "n"),
]


def score_experiment(
    predictions: Path,
    curve: Path,
    labelled_nouns: Path,
    mined_nouns: Path | list[Path],
    metrics: Path,
    claims: Path,
    is_bundled: bool,
) -> None:
    """`data` says what a figure was measured on: the labelled set, the corpus or the paper's."""
    whole = Bootstrap(pd.read_parquet(predictions))
    labelled = "model-labelled" if is_bundled else "study"
    sources = {
        labelled: [
            *_model_rows(whole),
            *_leader_rows(whole),
            *_curve_rows(Bootstrap(pd.read_parquet(curve)), whole),
            *_coverage_rows(labelled_nouns, "labelled"),
        ],
        "corpus": _coverage_rows(mined_nouns, "mined") if isinstance(mined_nouns, Path) else [],
        "paper": published_rows(),
    }
    rows = [{"data": data, **row} for data, source in sources.items() for row in source]
    _write(pd.DataFrame(rows, columns=COLUMNS), metrics)
    _write(judge_claims(whole).assign(data=labelled), claims)


def _write(frame: pd.DataFrame, path: Path) -> None:
    write_tsv(pa.Table.from_pandas(frame, preserve_index=False), path)


def _model_rows(bootstrap: Bootstrap) -> Iterator[Row]:
    named = (
        bootstrap.rows[name].dropna().unique() for name in ("relation", "top1", "top2", "top3")
    )
    relations = {one for labels in named for label in labels for one in label.split("|")}
    for split, of_split in bootstrap.rows.groupby("split", sort=False):
        for model, rows in of_split.groupby("model", sort=False):
            yield from (
                {"model": model, "split": split, **row} for row in accuracy_rows(bootstrap, rows)
            )
        yield from ({"split": split, **row} for row in baseline_rows(rows, len(relations)))


def _leader_rows(bootstrap: Bootstrap) -> Iterator[Row]:
    """The confusions of the most accurate model, and the lead of `best` over each other."""
    for split, of_split in bootstrap.rows.groupby("split", sort=False):
        models = {str(model): rows for model, rows in of_split.groupby("model")}
        leader = max(models, key=lambda model: models[model]["acc1"].mean())
        if split != "5-95":
            labels = {"model": leader, "split": split}
            yield from (labels | row for row in confusion_rows(models[leader]))
        for rival in sorted(models.keys() - {"best"}) if "best" in models else []:
            lead = bootstrap.mean(models["best"], "acc1") - bootstrap.mean(models[rival], "acc1")
            labels = {"metric": "gain_of_best", "model": rival, "split": split}
            yield labels | vars(Estimate.of(lead))


def _curve_rows(smaller: Bootstrap, whole: Bootstrap) -> Iterator[Row]:
    """Acc1 by the number of training rows. The last point is the whole experiment's."""
    keys = ["model", "split", "training_rows"]
    curves = set(smaller.rows.groupby(keys[:2]).groups)
    points = {
        key: accuracy_row(bootstrap, rows)
        for bootstrap in (smaller, whole)
        for key, rows in bootstrap.rows.groupby(keys)
        if key[:2] in curves
    }
    for key in sorted(points):
        model, split, size = map(str, key)
        yield points[key] | {"metric": "acc1_curve", "model": model, "split": split, "group": size}


def _coverage_rows(nouns: Path, whose: str) -> Iterator[Row]:
    """The share of noun occurrences that have a category, and the share mapped by each method."""
    table = pd.read_csv(nouns, sep="\t", usecols=["method", "count"])
    counts = table.groupby("method")["count"].sum().sort_values(ascending=False, kind="stable")
    if total := counts.sum():
        labels = {"metric": "coverage", "split": whose}
        yield labels | {"value": 1 - counts.get("unknown", 0) / total, "n": total}
        for method, count in counts.items():
            yield labels | {"group": method, "value": count / total, "n": count}
