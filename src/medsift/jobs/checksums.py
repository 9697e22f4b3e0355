"""The size and SHA-256 of every input, so that a report says exactly what it was made from."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.io.folders import files_in

SCHEMA = pa.schema(
    [("role", pa.string()), ("file", pa.string()), ("bytes", pa.int64()), ("sha256", pa.string())]
)


def checksum_table(inputs: Iterable[tuple[str, Path]]) -> pa.Table:
    """A row for each role and path."""
    rows = [
        {"role": role, "file": str(path), "bytes": _size(path), "sha256": _digest(path)}
        for role, path in inputs
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def list_inputs(
    batches: list[Path],
    others: list[Path],
    roles: Sequence[str],
    names: Mapping[str, str],
    inputs: Path,
) -> None:
    """Join the corpus's checksums, taken as it was read, to those of the other inputs.

    `names` gives the study's own name, such as a URL, for a local path.
    """
    tables = [pq.ParquetFile(path).read() for path in batches]
    table = pa.concat_tables([*tables, checksum_table(zip(roles, others, strict=True))])
    files = [names.get(file, file) for file in table["file"].to_pylist()]
    pq.write_table(table.set_column(1, "file", pa.array(files, pa.string())), inputs)


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in files_in(path))


def _digest(path: Path) -> str:
    """For a folder, the digest of what `sha256sum` prints for its files."""
    if path.is_dir():
        lines = (f"{_digest(file)}  {file.relative_to(path)}\n" for file in files_in(path))
        return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
