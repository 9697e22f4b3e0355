"""Fits the scorer's weights to abstracts whose definitions are known, and measures them."""

import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize

from medsift.annotation.acronyms.definitions import (
    SCALE,
    Weights,
    definitions_in,
    propose,
)
from medsift.core.arrays import Floats

Pair = tuple[int, str, str]  # A text's number, a short form and a long form.

PENALTY = 1.0
# The training set has under ten definitions of the form "SF (long form)". In molecular biology
# they are common, and most of those that fall this far short of the threshold are right.
REVERSED_BONUS = 1.0


def read_gold(path: Path) -> tuple[list[str], set[Pair]]:
    """Texts and their definitions, from gzipped JSON Lines of `title`, `abstract` and `pairs`."""
    with gzip.open(path) as lines:
        records = [json.loads(line) for line in lines]
    texts = [record["title"] + "\n" + record["abstract"] for record in records]
    pairs = (
        (row, short, long) for row, each in enumerate(records) for short, long in each["pairs"]
    )
    return texts, _lower(pairs)


def fit(texts: Sequence[str], gold: set[Pair]) -> Weights:
    """A conditional logit: each site is one of its proposals, or no definition, which scores 0."""
    proposals = propose(texts)
    names, site = list(proposals.features), proposals.site
    X = np.array(list(proposals.features.values()), float).T
    proposed = pairs_of(proposals.definitions(np.arange(len(site))))
    right = np.array([_lower([each]) <= gold for each in proposed])
    defines_nothing = np.bincount(site, right) == 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(X @ weights)
        every = np.bincount(site, odds) + 1
        correct = np.bincount(site, odds * right) + defines_nothing
        gradient = (odds / every[site] - odds * right / correct[site]) @ X + PENALTY * weights
        return np.log(every / correct).sum() + PENALTY * weights @ weights / 2, gradient

    fitted = minimize(loss, np.zeros(X.shape[1]), jac=True, method="L-BFGS-B").x
    fitted[names.index("layout: reversed")] += REVERSED_BONUS
    return {name: round(SCALE * w) for name, w in zip(names, fitted, strict=True)}


def cross_validate(texts: Sequence[str], gold: set[Pair], folds: int = 5) -> list[Pair]:
    """The definitions of each text, found with weights that were fitted without it."""
    found = []
    for fold in range(folds):
        seen = ["" if row % folds == fold else text for row, text in enumerate(texts)]
        unseen = [text if row % folds == fold else "" for row, text in enumerate(texts)]
        found += pairs_of(definitions_in(unseen, fit(seen, gold)))
    return found


def pairs_of(definitions: pa.Table) -> list[Pair]:
    return list(
        zip(*definitions.select(["row", "short", "long"]).to_pydict().values(), strict=True)
    )


def score(found: Iterable[Pair], gold: set[Pair]) -> dict[str, float]:
    """Percentages over each text's distinct pairs, which must match exactly but for case."""
    distinct = _lower(found)
    hits = 100 * len(distinct & gold)
    return {
        "precision": round(hits / len(distinct), 1),
        "recall": round(hits / len(gold), 1),
        "f1": round(2 * hits / (len(distinct) + len(gold)), 1),
    }


def _lower(definitions: Iterable[Pair]) -> set[Pair]:
    return {(row, short.lower(), long.lower()) for row, short, long in definitions}
