"""A batch's records on disk, in the order read, those later replaced or deleted included."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.parquet import QUICK_PARQUET

SHARD = 10_000  # Records in a row group, which later stages take as their unit of work.
SHARD_CHARACTERS = 30_000_000  # Fewer records when they are far longer than abstracts.

DOCUMENT = pa.schema(
    [(name, pa.string()) for name in ("id", "title", "abstract")]
    + [("year", pa.int16()), ("mesh", pa.list_(pa.string()))]
)
SCHEMA = pa.schema(
    [*DOCUMENT, ("version", pa.int16()), ("retracted", pa.bool_()), ("deletion", pa.bool_())]
)

Row = tuple[Any, ...]  # The fields of SCHEMA.


def write_records(records: Iterable[Row], path: Path) -> None:
    with pq.ParquetWriter(path, SCHEMA, **QUICK_PARQUET) as writer:
        for shard in _shards(records):
            writer.write_batch(pa.record_batch(list(zip(*shard, strict=True)), SCHEMA))


def _shards(records: Iterable[Row]) -> Iterator[list[Row]]:
    shard, characters = [], 0
    for record in records:
        shard.append(record)
        characters += len(record[1]) + len(record[2])
        if len(shard) == SHARD or characters >= SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard
