"""From the study's files to the corpus: reading a batch, merging duplicates, and the one table.

Each job imports what only it needs, since imports are most of a small job's time.
"""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.parquet import QUICK_PARQUET
from medsift.io.duplicates import MERGES, Duplicates
from medsift.io.readers.record import DOCUMENT
from medsift.io.tsv import stream_tsv
from medsift.jobs.survivors import shard_survivors, write_survivors


def read_batch(
    files: list[Path], records: Path, tally: Path, text_root: str = "", workers: int = 1
) -> None:
    """Write every record in the order read, a shard to a row group, duplicates included."""
    from medsift.core.progress import progress
    from medsift.io.readers.abstracts import SCHEMA, read_files

    counts = Tally("read")
    shards = read_files(files, counts, workers, Path(text_root) if text_root else None)
    with pq.ParquetWriter(records, SCHEMA, **QUICK_PARQUET) as writer:
        for shard in progress(shards, f"reading {files[0].name}", unit=" shards"):
            writer.write_table(shard)
    counts.write(tally)


def find_survivors(
    records: list[Path],
    survivors: Path,
    merges: Path,
    tsv: Path,
    tally: Path,
    keep_retracted: bool = False,
) -> None:
    """Decide across all batches which records are documents, and list the merges."""

    def shards(columns: list[str]) -> Iterator[pa.Table]:
        return (shard for path in records for shard in _shards(path, columns))

    duplicates = Duplicates(shards, keep_retracted)
    counts = {path.stem: pq.read_metadata(path).num_row_groups for path in records}
    write_survivors(duplicates.survivors(), counts, survivors)
    with pq.ParquetWriter(merges, MERGES) as writer:
        for table in duplicates.merges():
            writer.write_table(table)
    stream_tsv(pq.ParquetFile(merges).iter_batches(), MERGES.names, tsv)
    outcomes = Tally("survivors")
    duplicates.count(outcomes)
    outcomes.write(tally)


def write_corpus(records: list[Path], survivors: Path, corpus: Path) -> None:
    """Copy the documents a shard at a time, in corpus order."""
    with pq.ParquetWriter(corpus, DOCUMENT, compression="zstd", use_dictionary=False) as writer:
        for path in records:
            shards = _shards(path, ["title", "abstract", "mesh"])
            for shard, kept in zip(shards, shard_survivors(survivors, path.stem), strict=True):
                writer.write_table(kept.documents(shard))


def _shards(records: Path, columns: list[str]) -> Iterator[pa.Table]:
    file = pq.ParquetFile(records)
    for number in range(file.num_row_groups):
        yield file.read_row_group(number, columns, use_threads=False)
