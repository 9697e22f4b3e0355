"""Tagged documents on disk: a Parquet file per batch, with a row per shard of documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.corpus.survivors import read_survivors
from medsift.text.tokens import Tokens

_ITEMS = {
    "ids": pa.string(),
    "lengths": pa.int32(),
    "words": pa.string(),
    "word": pa.int32(),
    "spaced": pa.bool_(),
    "opens_sentence": pa.bool_(),
    "tag": pa.uint8(),
}
SCHEMA = pa.schema([(name, pa.list_(item)) for name, item in _ITEMS.items()])


def write_tokens(shards: Iterable[Tokens], path: Path) -> None:
    with pq.ParquetWriter(path, SCHEMA, use_dictionary=False, write_statistics=False) as writer:
        for tokens in shards:
            columns = [pa.array(getattr(tokens, name), item) for name, item in _ITEMS.items()]
            cells = [pa.ListArray.from_arrays([0, len(column)], column) for column in columns]
            writer.write_table(pa.table(cells, SCHEMA))


def read_tokens(paths: Iterable[Path], survivors: Path) -> Iterator[Tokens]:
    """The surviving documents of these batches, a shard at a time, in corpus order."""
    for path in paths:
        keep = read_survivors(survivors, path.stem)
        file = pq.ParquetFile(path)
        for shard in range(file.num_row_groups):
            tokens = _from_row(file.read_row_group(shard))
            here, keep = np.split(keep, [len(tokens.ids)])
            yield tokens.select(here)


def _from_row(row: pa.Table) -> Tokens:
    columns = {name: row[name].chunk(0).values for name in _ITEMS}
    return Tokens(
        **{
            name: column if column.type == pa.string() else column.to_numpy(zero_copy_only=False)
            for name, column in columns.items()
        }
    )
