"""Builds the index in which terms are placed, for the bundled MeSH.

    python tools/index_tree.py

Build it again after any change to the bundled MeSH, the word vectors, the normaliser or the
placement model.
"""

import pyarrow.parquet as pq

from medsift.core.bundled import BUNDLED_MESH
from medsift.terminology.placement.placer import (
    BUNDLED_POINTS,
    BUNDLED_TREE,
    bundled_model,
    index_of,
)
from medsift.terminology.placement.projection import Points

if __name__ == "__main__":
    index = index_of(pq.read_table(BUNDLED_MESH))
    index.save(BUNDLED_TREE)
    Points.of(index, bundled_model().projections).save(BUNDLED_POINTS)
