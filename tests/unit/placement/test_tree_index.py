from dataclasses import fields

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from medsift.core.bundled import BUNDLED_MESH
from medsift.terminology.placement.index import TreeIndex
from medsift.terminology.placement.placer import (
    BUNDLED_POINTS,
    BUNDLED_TREE,
    bundled_model,
    index_of,
)
from medsift.terminology.placement.projection import Points


def arrays(part):
    if isinstance(part, pa.Table):
        return [column.to_numpy() for column in part.columns]
    return [part.indptr, part.indices, part.data] if sparse.issparse(part) else [part]


def test_the_bundled_index_is_that_of_the_bundled_mesh():
    bundled, fresh = TreeIndex.load(BUNDLED_TREE), index_of(pq.read_table(BUNDLED_MESH))
    for field in fields(TreeIndex):
        pairs = (arrays(getattr(index, field.name)) for index in (bundled, fresh))
        for stored, built in zip(*pairs, strict=True):
            same = np.allclose if built.dtype.kind == "f" else np.array_equal
            assert same(stored, built), f"{field.name} is out of date: run tools/index_tree.py"


def test_the_bundled_points_are_those_of_the_bundled_index_and_model():
    fresh = Points.of(TreeIndex.load(BUNDLED_TREE), bundled_model().projections)
    for stored, built in zip(Points.load(BUNDLED_POINTS), fresh, strict=True):
        # Another processor may round a few numbers the other way.
        assert np.abs(stored - built).max() <= 1, "run tools/index_tree.py"
        assert (stored == built).mean() > 0.999
