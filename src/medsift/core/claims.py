"""Verdicts on the papers' claims, from a bootstrap over the test items."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from medsift.core.arrays import Floats

Verdict = Literal["supported", "contradicted", "undecided", "not tested"]

RESAMPLES = 1000
MARGIN = 0.02  # Differences smaller than this count as none.


def resample_weights(items: int) -> Floats:
    """A row per item: a 1 for the sample itself, then how often each resample draws it.

    The draws are always the same, so that any two models can be compared on them.
    """
    draws = np.random.default_rng(0).integers(items, size=(RESAMPLES, items))
    counts = [np.ones(items), *(np.bincount(row, minlength=items) for row in draws)]
    return np.array(counts, np.float32).T.copy()


@dataclass(frozen=True)
class Estimate:
    """A figure, or a difference between two, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> "Estimate":
        """From a figure on the sample, followed by the same on each resample, if there are any."""
        if np.isnan(values[1:]).all():
            return cls(float(values[0]), np.nan, np.nan)
        low, high = np.nanpercentile(values[1:], [2.5, 97.5])
        return cls(float(values[0]), float(low), float(high))

    def is_positive(self) -> Verdict:
        """For the claim that the first model beats the second."""
        if self.low > 0:
            return "supported"
        return "contradicted" if self.high <= 0 else "undecided"

    def is_zero(self) -> Verdict:
        """For the claim that two models do the same. A clear gap either way contradicts it."""
        if self.low >= -MARGIN and self.high <= MARGIN:
            return "supported"
        return "contradicted" if self.low > MARGIN or self.high < -MARGIN else "undecided"

    def is_no_gain(self) -> Verdict:
        """For the claim that the first model is no better. Being worse does not contradict it."""
        return "undecided" if self.high < -MARGIN else self.is_zero()


def joint_verdict(parts: Iterable[Verdict]) -> Verdict:
    """A claim holds when all its parts do, and falls when any part does."""
    verdicts = set(parts)
    if "contradicted" in verdicts:
        return "contradicted"
    if verdicts <= {"not tested"}:
        return "not tested"
    return "supported" if verdicts == {"supported"} else "undecided"
