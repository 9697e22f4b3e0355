"""From batches of records to the corpus's table of acronym definitions."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.accounting import Tally
from medsift.acronyms.definitions import TEXTS_AT_ONCE, find_definitions
from medsift.corpus.survivors import read_survivors
from medsift.parallel import map_in_order
from medsift.progress import progress
from medsift.tsv import stream_tsv

SCHEMA = pa.schema([(name, pa.string()) for name in ("document", "short", "long", "meaning")])
BATCH_SCHEMA = SCHEMA.insert(0, pa.field("row", pa.int32()))


def write_definitions(records: Path, definitions: Path, workers: int = 1) -> None:
    """The definitions in every record of one batch. `row` is the record's place in the batch."""
    found = map_in_order(_definitions_of, _numbered_shards(records), workers)
    tables = [BATCH_SCHEMA.empty_table(), *progress(found, "Finding acronyms", unit="shards")]
    pq.write_table(pa.concat_tables(tables), definitions)


def merge_definitions(
    definitions: list[Path], survivors: Path, acronyms: Path, tsv: Path, tally: Path
) -> None:
    """The surviving documents' definitions in corpus order, holding one batch at a time."""
    counts = Tally("acronyms")
    with pq.ParquetWriter(acronyms, SCHEMA) as writer:
        for path in definitions:
            found = pq.ParquetFile(path).read()
            keep = read_survivors(survivors, path.stem)[found["row"].to_numpy()]
            writer.write_table(found.select(SCHEMA.names).filter(keep))
            counts.keep("definitions", keep.sum())
            counts.drop("definitions", (~keep).sum(), "in a record left out of the corpus")
    stream_tsv(pq.ParquetFile(acronyms).iter_batches(), ["document", "short", "long"], tsv)
    counts.write(tally)


def _numbered_shards(records: Path) -> Iterator[tuple[int, pa.RecordBatch]]:
    first = 0
    file = pq.ParquetFile(records)
    for shard in file.iter_batches(TEXTS_AT_ONCE, columns=["id", "title", "abstract"]):
        yield first, shard
        first += len(shard)


def _definitions_of(numbered: tuple[int, pa.RecordBatch]) -> pa.Table:
    first, shard = numbered
    found = find_definitions(shard["title"], shard["abstract"])
    columns = [pc.add(found["row"], first), shard["id"].take(found["row"])]
    return pa.table([*columns, *found.columns[1:]], schema=BATCH_SCHEMA)
