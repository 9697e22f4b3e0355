"""Tagged documents on disk: a Parquet file per batch, with a row per shard of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.parquet import QUICK_PARQUET
from medsift.jobs.survivors import shard_survivors
from medsift.text.tokens import Tokens

_STRINGS = ("ids", "words")
# Stored as raw bytes, since Parquet's lists would cost more than tagging does.
_NUMBERS = {
    "lengths": "<i4",
    "word": "<i4",
    "start": "<i4",
    "spaced": "?",
    "opens_sentence": "?",
    "tag": "u1",
}
SCHEMA = pa.schema(
    dict.fromkeys(_STRINGS, pa.list_(pa.string())) | dict.fromkeys(_NUMBERS, pa.binary())
)


def write_tokens(shards: Iterable[Tokens], path: Path) -> None:
    with pq.ParquetWriter(path, SCHEMA, **QUICK_PARQUET) as writer:
        for tokens in shards:
            writer.write_table(_to_row(tokens))


def read_tokens(paths: Iterable[Path], survivors: Path) -> Iterator[Tokens]:
    """The surviving documents of these batches, a shard at a time, in corpus order."""
    for path in paths:
        shards = zip(read_batch_tokens(path), shard_survivors(survivors, path.stem), strict=True)
        for tokens, kept in shards:
            yield replace(tokens.select(kept.keep), ids=kept.id)


def read_batch_tokens(path: Path) -> Iterator[Tokens]:
    """Every record of one batch by shard, duplicates included, under the ids that it came with."""
    file = pq.ParquetFile(path)
    return (_from_row(file.read_row_group(number)) for number in range(file.num_row_groups))


def read_token_shard(path: Path, number: int) -> Tokens:
    """One of the shards of `read_batch_tokens`."""
    return _from_row(pq.ParquetFile(path).read_row_group(number, use_threads=False))


def _to_row(tokens: Tokens) -> pa.Table:
    strings = (getattr(tokens, name) for name in _STRINGS)
    numbers = (np.asarray(getattr(tokens, name), kind) for name, kind in _NUMBERS.items())
    cells = [pa.ListArray.from_arrays([0, len(column)], column) for column in strings]
    return pa.table(cells + [[column.tobytes()] for column in numbers], SCHEMA)


def _from_row(row: pa.Table) -> Tokens:
    strings = {name: row[name][0].values for name in _STRINGS}
    numbers = {
        name: np.frombuffer(row[name][0].as_buffer(), kind) for name, kind in _NUMBERS.items()
    }
    return Tokens(**strings, **numbers)
