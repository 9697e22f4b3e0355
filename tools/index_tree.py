"""Builds the index in which terms are placed, for the bundled MeSH.

    python tools/index_tree.py

Build it again after any change to the bundled MeSH, the word vectors or the normaliser.
"""

import pyarrow.parquet as pq

from medsift.core.bundled import BUNDLED_MESH
from medsift.terminology.placement.placer import BUNDLED_TREE, index_of

if __name__ == "__main__":
    index_of(pq.read_table(BUNDLED_MESH)).save(BUNDLED_TREE)
