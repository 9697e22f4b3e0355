"""Which records of each batch are documents of the corpus, and under which ids.

A batch is read and tagged before it is compared with the others, so its files hold every record
under the id that it came with. The loaders here leave out the duplicates and give the final ids.
Each gives one item per shard, even an empty one, so their results can be zipped.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.arrays import offsets_of
from medsift.io.duplicates import Survivors

# A row, and a row group, per batch.
SCHEMA = pa.schema(
    [
        ("batch", pa.string()),
        ("shards", pa.list_(pa.int32())),  # Records in each.
        ("keep", pa.list_(pa.bool_())),  # This and the rest as in `Survivors`.
        ("id", pa.list_(pa.string())),
        ("year", pa.list_(pa.int16())),
        ("mesh", pa.list_(pa.list_(pa.string()))),
    ]
)


def write_survivors(shards: Iterator[Survivors], batches: Mapping[str, int], path: Path) -> None:
    """`batches` gives each batch's name and its number of shards, in corpus order."""
    with pq.ParquetWriter(path, SCHEMA) as writer:
        for batch, count in batches.items():
            own = list(islice(shards, count))
            row = [[batch], [[len(shard.keep) for shard in own]]]
            for place, name in enumerate(Survivors._fields):
                kind = SCHEMA.field(name).type.value_type
                values = pa.chunked_array([shard[place] for shard in own], kind).combine_chunks()
                row.append(pa.ListArray.from_arrays([0, len(values)], values))
            writer.write_table(pa.table(row, SCHEMA))


def shard_survivors(survivors: Path, batch: str) -> Iterator[Survivors]:
    """For each shard of a batch: which records stay, with their final ids and years."""
    file = pq.ParquetFile(survivors)
    row = file.read_row_group(file.read(["batch"])["batch"].to_pylist().index(batch))
    sizes, keep, *columns = (row[name][0].values for name in SCHEMA.names[1:])
    keep, starts = keep.to_numpy(zero_copy_only=False), offsets_of(sizes.to_numpy())
    kept = offsets_of(keep)[starts]
    for shard in range(len(sizes)):
        own = (column[kept[shard] : kept[shard + 1]] for column in columns)
        yield Survivors(keep[starts[shard] : starts[shard + 1]], *own)


def read_documents(
    records: Iterable[Path], survivors: Path, texts: Sequence[str] = ("title", "abstract")
) -> Iterator[pa.RecordBatch]:
    """The documents of these batches by shard: `id`, the columns named in `texts`, and `year`."""
    for path in records:
        file = pq.ParquetFile(path)
        for number, shard in enumerate(shard_survivors(survivors, path.stem)):
            table = file.read_row_group(number, texts, use_threads=False)
            columns = {name: table[name].combine_chunks() for name in texts}
            if not shard.keep.all():
                columns = {name: column.filter(shard.keep) for name, column in columns.items()}
            yield pa.record_batch({"id": shard.id, **columns, "year": shard.year})


def read_by_shard(tables: Iterable[Path], survivors: Path) -> Iterator[pa.Table]:
    """The surviving rows of per-batch tables whose column `row` is a record's place in its batch.

    In what is returned, `row` is the document's place in its shard and `document` its final id.
    """
    for path in tables:
        table = pq.ParquetFile(path).read()
        table = table.drop_columns("document") if "document" in table.column_names else table
        place, rows = table.column_names.index("row"), table["row"].to_numpy()
        for shard in shard_survivors(survivors, path.stem):
            here = np.flatnonzero((rows >= 0) & (rows < len(shard.keep)))
            here = here[shard.keep[rows[here]]]
            kept = pa.array(offsets_of(shard.keep)[rows[here]], table["row"].type)
            found = table.take(here).set_column(place, "row", kept)
            yield found.add_column(place + 1, "document", shard.id.take(kept))
            rows = rows - len(shard.keep)
