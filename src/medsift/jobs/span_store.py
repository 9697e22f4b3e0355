"""Reads files of spans back, a shard of documents at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.arrays import find
from medsift.text.spans import SCHEMA


def read_tables(paths: Iterable[Path]) -> Iterator[pa.Table]:
    return (pa.table(batch) for path in paths for batch in pq.ParquetFile(path).iter_batches())


class SpansByShard:
    """Spans in corpus order, handed out a shard at a time however their files are cut."""

    def __init__(self, tables: Iterator[pa.Table]) -> None:
        self._tables = tables
        self._held: pa.Table | None = SCHEMA.empty_table()

    def of(self, documents: pa.StringArray) -> pa.Table:
        parts = [SCHEMA.empty_table()]
        while self._held is not None:
            here = int(np.count_nonzero(find(self._held["document"], documents) >= 0))
            parts.append(self._held[:here])
            if here < len(self._held):
                self._held = self._held[here:]
                break
            self._held = next(self._tables, None)
        return pa.concat_tables(parts)
