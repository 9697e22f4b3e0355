"""Verdicts on the papers' claims, from a bootstrap over the test items."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from medsift.arrays import Floats

Verdict = Literal["supported", "contradicted", "undecided"]

RESAMPLES = 1000
MARGIN = 0.02  # Differences smaller than this count as none.


def resample_weights(items: int, resamples: int = RESAMPLES, seed: int = 0) -> Floats:
    """How often each item is drawn, a row per resample. Two models share the same draws."""
    draws = np.random.default_rng(seed).integers(items, size=(resamples, items))
    return np.stack([np.bincount(row, minlength=items) for row in draws]).astype(np.float32)


@dataclass(frozen=True)
class Estimate:
    """A figure, or a difference between two, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def from_resamples(cls, value: float, resamples: Floats) -> "Estimate":
        low, high = np.nanpercentile(resamples, [2.5, 97.5])
        return cls(float(value), float(low), float(high))

    def is_positive(self) -> Verdict:
        """For the claim that the first model beats the second."""
        if self.low > 0:
            return "supported"
        return "contradicted" if self.high <= 0 else "undecided"

    def is_zero(self) -> Verdict:
        """For the claim that the first model is no better than the second, or the same."""
        if self.low >= -MARGIN and self.high <= MARGIN:
            return "supported"
        return "contradicted" if self.low > MARGIN or self.high < -MARGIN else "undecided"


def joint_verdict(parts: Iterable[Verdict]) -> Verdict:
    """A claim holds when all its parts do, and falls when any part does."""
    verdicts = set(parts)
    if "contradicted" in verdicts:
        return "contradicted"
    return "supported" if verdicts == {"supported"} else "undecided"
