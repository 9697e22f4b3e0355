"""A survivors file for tests of the stages that come after the corpus."""

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.jobs.survivors import SCHEMA


def write_survivors(path, batches, shard=10_000, year=None):
    """`batches` gives each batch's final ids by its name, with None for a record left out."""
    with pq.ParquetWriter(path, SCHEMA) as writer:
        for name, ids in batches.items():
            kept = [each for each in ids if each is not None]
            row = {
                "batch": name,
                "shards": [len(ids[start : start + shard]) for start in range(0, len(ids), shard)],
                "keep": [each is not None for each in ids],
                "id": kept,
                "year": [year] * len(kept),
                "mesh": [None] * len(kept),
            }
            writer.write_table(pa.Table.from_pylist([row], SCHEMA))
    return path
