"""Lists every input with its size and SHA-256, so that a report says what it was made from."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.io.fetch.sources import is_remote
from medsift.io.folders import files_in

SCHEMA = pa.schema(
    {"role": pa.string(), "file": pa.string(), "bytes": pa.int64()}
    | {"sha256": pa.string(), "downloaded": pa.string()}
)


def list_inputs(
    files: list[Path],
    roles: Sequence[str],
    sources: Sequence[str],
    digests: Mapping[str, str],
    inputs: Path,
) -> None:
    """`roles` are the settings that name the files, and `sources` what they call them."""
    digest_of = {Path(path): digest for path, digest in digests.items()}
    rows = [
        {
            "role": role,
            "file": source,
            "bytes": sum(part.stat().st_size for part in files_in(file)),
            "sha256": digest_of[file],
            "downloaded": _day_written(file) if is_remote(source) else None,
        }
        for file, role, source in zip(files, roles, sources, strict=True)
    ]
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), inputs)


def _day_written(file: Path) -> str:
    return date.fromtimestamp(file.stat().st_mtime).isoformat()
