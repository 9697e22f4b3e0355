"""Removes descriptors from MeSH, so that their headings can be placed as new terms."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.abstracts import read_abstracts
from medsift.ontology.graph import tree_parents
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise

HELD_OUT = 80_000  # From D000080000 up. Nothing is trained or tuned on these.
SHARD = 10_000


def newest_first():
    """The held-out descriptors and all the others, each with the ids of its `parents`."""
    mesh = pq.read_table(BUNDLED_MESH)
    serial = np.array([int(each[1:]) for each in mesh["id"].to_pylist()])
    mesh = mesh.append_column("parents", tree_parents(mesh)).take(np.argsort(-serial))
    count = (serial >= HELD_OUT).sum()
    return mesh[:count], mesh[count:]


def tagged(corpus):
    """The shards of some files of abstracts."""
    records = [(it.id, it.title, it.abstract) for path in corpus for it in read_abstracts(path)]
    for start in range(0, len(records), SHARD):
        yield tag(tokenise(*map(pa.array, zip(*records[start : start + SHARD], strict=True))))


def score(placed, removed):
    """Hits among the removed descriptors' own parents, and the error of the probabilities."""
    parents, rows = removed["parents"].to_pylist(), placed.to_pandas()
    rows["hit"] = [each in parents[row] for row, each in zip(rows.row, rows.id, strict=True)]
    first = rows[rows["rank"] == 1]
    bins = (first.hit - first.probability).groupby((first.probability * 10).astype(int)).sum()
    return {
        "rank 1": round(int(first.hit.sum()) / len(removed), 3),
        "within 5": round(rows[rows.hit].row.nunique() / len(removed), 3),
        "mean probability at rank 1": round(first.probability.mean(), 3),
        "calibration error": round(bins.abs().sum() / len(first), 3),
    }
