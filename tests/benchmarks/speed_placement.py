"""Placing 10,000 terms on one core."""

import pyarrow as pa
import pyarrow.parquet as pq

import medsift
from benchmarks.inputs import abstracts_in, nlm_files
from benchmarks.timing import seconds
from medsift.core.bundled import BUNDLED_MESH
from medsift.terminology.placement.placer import Placer, bundled_placer


def measure(data):
    terms = medsift.extract_terms(abstracts_in(nlm_files()[-1:]))
    new = pa.array(terms["term"][terms["mesh"] == ""][:10_000].tolist())
    mesh = pq.read_table(BUNDLED_MESH)
    steps = {
        "indexing a user's MeSH": lambda: Placer(mesh),
        "loading the bundled index": bundled_placer.__wrapped__,
        f"placing {len(new):,} terms": lambda: bundled_placer().place(new),
    }
    return [{"step": name, "seconds": seconds(step)} for name, step in steps.items()]
