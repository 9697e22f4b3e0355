"""Which records of each batch are documents of the corpus."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.arrays import Bools

SCHEMA = pa.schema([("batch", pa.string()), ("keep", pa.list_(pa.bool_()))])


def read_survivors(path: Path, batch: str) -> Bools:
    """One flag per record of the batch, in the order read."""
    table = pq.ParquetFile(path).read()
    row = table["batch"].to_pylist().index(batch)
    keep: Bools = table["keep"][row].values.to_numpy(zero_copy_only=False)
    return keep
