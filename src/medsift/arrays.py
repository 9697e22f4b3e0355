"""Array types, and the ragged-array arithmetic that replaces loops over tokens."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def offsets_of(lengths: Ints) -> Ints:
    """Where each of several back-to-back runs starts, then where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(lengths: Ints) -> Ints:
    """For each item of several back-to-back runs, the number of its run."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every `range(start, start + length)`, joined end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
