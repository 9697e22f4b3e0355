"""Every figure of the compound experiment, with intervals from resampling the compounds.

Seeds reuse the same compounds, so a compound is drawn with all of its rows, under every model.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from medsift.core.arrays import Floats
from medsift.core.claims import Estimate, resample_weights

BINS = 10
COLUMNS = [
    *("data", "metric", "model", "split", "group", "predicted"),
    *("value", "sd", "low", "high", "n"),
]

# What Rosario and Hearst (2001) published, on 1,660 compounds of their own.
# Inputs per noun; Acc1, Acc2 and Acc3 on 50-50; Acc1 on 5-95, for all and with both nouns unseen.
_PUBLISHED = {
    "lexical-lr": (1184, 0.31, 0.58, 0.62, None, None),
    "lexical-nn": (1184, 0.62, 0.73, 0.78, 0.23, 0.08),
    "mesh2": (42, 0.52, 0.65, 0.72, 0.44, 0.38),
    "mesh3": (315, 0.58, 0.70, 0.76, 0.41, 0.35),
    "mesh4": (687, 0.60, 0.70, 0.76, 0.42, 0.38),
    "mesh5": (950, 0.60, 0.72, 0.78, 0.46, 0.40),
    "mesh6": (1111, 0.61, 0.71, 0.76, 0.44, 0.39),
}
_PUBLISHED_COLUMNS = (
    *({"split": "50-50", "metric": metric} for metric in ("inputs", "acc1", "acc2", "acc3")),
    {"split": "5-95", "metric": "acc1"},
    {"split": "5-95", "metric": "acc1_unseen", "group": "both"},
)
_PUBLISHED_SPLITS: dict[str, dict[str, float]] = {
    "50-50": {"train": 855, "test": 805, "majority": 393 / 1660},
    "5-95": {"train": 73, "test": 1587},
}

Row = dict[str, Any]


def mark_hits(predictions: pd.DataFrame) -> pd.DataFrame:
    """Add acc1, acc2 and acc3: whether any true relation is among the top one, two or three."""
    labels, names = pd.factorize(predictions["relation"])
    relations = pd.Index(sorted({one for name in names for one in name.split("|")}))
    # The last column answers for a prediction that is no test compound's relation.
    holds = np.array([[*relations.isin(name.split("|")), False] for name in names])
    right = [holds[labels, relations.get_indexer(predictions[f"top{k}"])] for k in (1, 2, 3)]
    hits = np.logical_or.accumulate(right)
    return predictions.assign(acc1=hits[0], acc2=hits[1], acc3=hits[2])


class Bootstrap:
    """Figures for any of its `rows`: first on the data, then on each of the same resamples."""

    def __init__(self, predictions: pd.DataFrame) -> None:
        compounds = predictions.groupby(["modifier", "head"]).ngroup()
        self.rows = mark_hits(predictions).assign(compound=compounds)
        self.weights = resample_weights(compounds.max() + 1)

    def _totals(self, rows: pd.DataFrame, groups: Any, values: Any, size: int) -> Floats:
        """The sum of `values` in each group, on the data and on each resample."""
        places = (np.broadcast_to(groups, len(rows)), rows["compound"].to_numpy())
        amounts = np.broadcast_to(np.asarray(values, np.float32), len(rows))
        totals: Floats = (
            sparse.csr_array((amounts, places), (size, len(self.weights))) @ self.weights
        )
        return totals

    def mean(self, rows: pd.DataFrame, column: str) -> Floats:
        """NaN on the resamples that draw none of these rows."""
        with np.errstate(invalid="ignore"):
            means: Floats = self._totals(rows, 0, rows[column], 1) / self._totals(rows, 0, 1, 1)
        return means.ravel()

    def weighted_f1(self, rows: pd.DataFrame) -> Floats:
        """Each relation's F1, weighted by its rows. A row with several counts as the one hit."""
        first = rows["relation"].str.replace(r"\|.*", "", regex=True)
        both, names = pd.factorize(
            pd.concat([rows["top1"].where(rows["acc1"], first), rows["top1"]])
        )
        truth, guess = np.split(both, 2)
        actual, guessed = (self._totals(rows, groups, 1, len(names)) for groups in (truth, guess))
        right = self._totals(rows, truth, rows["acc1"], len(names))
        f1 = 2 * right / np.maximum(actual + guessed, 1)
        with np.errstate(invalid="ignore"):
            weighted: Floats = (f1 * actual).sum(axis=0) / actual.sum(axis=0)
        return weighted


def metrics_table(
    whole: Bootstrap, curve: Bootstrap, nouns: dict[str, pd.DataFrame], data: str
) -> pd.DataFrame:
    """`data` names the labelled set. `nouns` has the mapped nouns: `labelled`, and any `mined`."""
    sources = {
        data: [
            *_model_rows(whole),
            *_leader_rows(whole),
            *_curve_rows(curve, whole),
            *_coverage_rows(nouns["labelled"], "labelled"),
        ],
        "corpus": _coverage_rows(nouns["mined"], "mined") if "mined" in nouns else [],
        "paper": _published_rows(),
    }
    rows = [{"data": name, **row} for name, source in sources.items() for row in source]
    return pd.DataFrame(rows, columns=COLUMNS)


def accuracy_rows(bootstrap: Bootstrap, rows: pd.DataFrame) -> Iterator[Row]:
    """Every figure for one model on one split."""
    for metric in ("acc1", "acc2", "acc3"):
        yield accuracy_row(bootstrap, rows, metric)
    by_seed = [bootstrap.weighted_f1(part) for _, part in rows.groupby("seed")]
    spread = pd.Series([values[0] for values in by_seed]).std()
    yield {"metric": "weighted_f1", "sd": spread, **vars(Estimate.of(np.mean(by_seed, axis=0)))}
    for column in ("unseen", "relation"):
        for name, part in rows.groupby(column):
            yield accuracy_row(bootstrap, part) | {"metric": f"acc1_{column}", "group": name}
    for metric in ("inputs", "hidden_units"):
        if rows[metric].notna().any():
            values = rows.groupby("seed")[metric].first()
            yield {"metric": metric, "value": values.mean(), "sd": values.std()}
    if rows["probability"].notna().any():
        yield {"metric": "calibration_error", "value": calibration_error(rows)}


def accuracy_row(bootstrap: Bootstrap, rows: pd.DataFrame, metric: str = "acc1") -> Row:
    seeds = rows.groupby("seed")[metric].mean()
    figure = Estimate.of(bootstrap.mean(rows, metric))
    return {"metric": metric, "sd": seeds.std(), "n": len(rows) / len(seeds), **vars(figure)}


def calibration_error(rows: pd.DataFrame) -> float:
    """The mean gap between stated probability and accuracy, over ten bins of equal width."""
    gaps = (rows["acc1"] - rows["probability"]).groupby(rows["probability"] * BINS // 1).sum()
    return float(gaps.abs().sum() / len(rows))


def confusion_rows(rows: pd.DataFrame) -> Iterator[Row]:
    """For each true relation, the share of its compounds given each top relation."""
    counts = rows.groupby(["relation", "top1"]).size().reset_index(name="n")
    counts["value"] = counts["n"] / counts.groupby("relation")["n"].transform("sum")
    counts["n"] /= rows["seed"].nunique()
    for truth, guess, n, share in counts.itertuples(index=False):
        yield {"metric": "confusion", "group": truth, "predicted": guess, "value": share, "n": n}


def baseline_rows(rows: pd.DataFrame, relations: int) -> Iterator[Row]:
    """The accuracy of naming a relation at random, and of always naming the commonest."""
    truths = rows["relation"].str.split("|").explode()
    yield {"metric": "guessing", "value": len(truths) / len(rows) / relations}
    yield {"metric": "majority", "value": truths.value_counts().max() / len(rows)}
    yield {"metric": "train", "value": rows["training_rows"].mean()}
    yield {"metric": "test", "value": len(rows) / rows["seed"].nunique()}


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


def _coverage_rows(nouns: pd.DataFrame, whose: str) -> Iterator[Row]:
    """The share of noun occurrences that have a category, and the share mapped by each method."""
    counts = nouns.groupby("method")["count"].sum().sort_values(ascending=False, kind="stable")
    if total := counts.sum():
        labels = {"metric": "coverage", "split": whose}
        yield labels | {"value": 1 - counts.get("unknown", 0) / total, "n": total}
        for method, count in counts.items():
            yield labels | {"group": method, "value": count / total, "n": count}


def _published_rows() -> Iterator[Row]:
    for model, values in _PUBLISHED.items():
        for column, value in zip(_PUBLISHED_COLUMNS, values, strict=True):
            if value is not None:
                yield {"model": model, **column, "value": value}
    for split, figures in _PUBLISHED_SPLITS.items():
        yield from ({"split": split, "metric": name, "value": n} for name, n in figures.items())
