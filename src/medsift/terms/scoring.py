"""The `score` of each term."""

import numpy as np
import pyarrow as pa

from medsift.arrays import Floats


def score_terms(terms: pa.Table, documents: int) -> Floats:
    return np.log1p(terms["alone"].to_numpy()) * np.log2(terms["words"].to_numpy() + 0.2)
