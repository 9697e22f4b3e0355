"""Counts of what a stage read, kept and dropped, so that nothing is lost in silence."""

from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("stage", "item", "outcome", "reason")]
    + [("count", pa.int64())]
)


class Tally:
    """One job's counts. Each item read is either kept or dropped, so `read` is their sum."""

    def __init__(self, stage: str) -> None:
        self.stage = stage
        self.counts: Counter[tuple[str, str, str]] = Counter()

    def keep(self, item: str, count: int = 1, reason: str = "") -> None:
        self._add(item, "kept", reason, count)

    def drop(self, item: str, count: int, reason: str) -> None:
        if count:
            self._add(item, "dropped", reason, count)

    def _add(self, item: str, outcome: str, reason: str, count: int) -> None:
        self.counts[item, "read", ""] += int(count)
        self.counts[item, outcome, reason] += int(count)

    def write(self, path: Path) -> None:
        rows = [(self.stage, *key, count) for key, count in self.counts.items()]
        records = [dict(zip(SCHEMA.names, row, strict=True)) for row in rows]
        pq.write_table(pa.Table.from_pylist(records, SCHEMA), path)
