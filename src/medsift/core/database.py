"""SQL over Parquet files, for the counts and joins that may not fit in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

MEMORY_LIMIT = "2GB"  # Past this DuckDB spills to disk.


@contextmanager
def connect(workers: int = 1, scratch: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A private database that spills under `scratch`, or else the system's temporary folder."""
    with TemporaryDirectory(prefix=".spill-", dir=scratch) as spill:
        config = {"threads": workers, "memory_limit": MEMORY_LIMIT, "temp_directory": spill}
        with duckdb.connect(config={**config, "preserve_insertion_order": False}) as database:  # type: ignore[dict-item]
            database.execute("SET enable_progress_bar = false")
            yield database
