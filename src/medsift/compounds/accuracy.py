"""Accuracy figures from a table of predictions, with intervals from resampling the compounds.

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
