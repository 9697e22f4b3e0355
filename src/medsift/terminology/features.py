"""The terms that the gene experiment uses as features."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.database import connect
from medsift.terminology.merging import merge_forms

SCHEMA = pa.schema(
    [
        ("key", pa.uint64()),
        ("term", pa.string()),
        ("variants", pa.string()),
        ("c_value", pa.float64()),
        ("frequency", pa.int64()),
        ("documents", pa.int64()),
    ]
)


def write_features(forms: list[Path], features: Path, workers: int) -> None:
    """Every term with a positive C-value, however rare."""
    with connect(workers, features.parent) as database, pq.ParquetWriter(features, SCHEMA) as file:
        database.read_parquet([str(path) for path in forms]).create_view("forms")
        for terms in merge_forms(database, min_frequency=1):
            file.write_table(terms.filter(pc.greater(terms["c_value"], 0)).select(SCHEMA.names))
