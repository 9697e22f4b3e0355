"""From batches of records to the corpus's table of acronym definitions."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.annotation.acronyms.definitions import SCHEMA as DEFINITIONS
from medsift.annotation.acronyms.definitions import TEXTS_AT_ONCE, find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.core.accounting import Tally
from medsift.core.parallel import map_in_order
from medsift.core.progress import progress
from medsift.io.tsv import stream_tsv
from medsift.jobs.survivors import read_survivors

BATCH_SCHEMA = DEFINITIONS.insert(1, pa.field("document", pa.string()))
SCHEMA = BATCH_SCHEMA.remove(0)


def write_definitions(records: Path, definitions: Path, species: Path, workers: int = 1) -> None:
    """What every record of one batch defines. `row` is the record's place in the batch."""
    shards = map_in_order(_definitions_of, _numbered_shards(records), workers)
    found = list(progress(shards, "Finding acronyms", unit="shards"))
    for place, path in enumerate((definitions, species)):
        tables = [BATCH_SCHEMA.empty_table(), *(shard[place] for shard in found)]
        pq.write_table(pa.concat_tables(tables), path)


def merge_definitions(
    definitions: list[Path],
    batch_species: list[Path],
    survivors: Path,
    acronyms: Path,
    species: Path,
    tsv: Path,
    tally: Path,
) -> None:
    """The surviving documents' definitions in corpus order."""
    _merge(batch_species, survivors, species)
    kept, dropped = _merge(definitions, survivors, acronyms)
    stream_tsv(pq.ParquetFile(acronyms).iter_batches(), ["document", "short", "long"], tsv)
    counts = Tally("acronyms")
    counts.keep("definitions", kept)
    counts.drop("definitions", dropped, "in a record left out of the corpus")
    counts.write(tally)


def _merge(batches: list[Path], survivors: Path, merged: Path) -> tuple[int, int]:
    """Copy a batch at a time, and return the numbers of rows kept and dropped."""
    kept = dropped = 0
    with pq.ParquetWriter(merged, SCHEMA) as writer:
        for path in batches:
            found = pq.ParquetFile(path).read()
            keep = read_survivors(survivors, path.stem)[found["row"].to_numpy()]
            writer.write_table(found.select(SCHEMA.names).filter(keep))
            kept, dropped = kept + keep.sum(), dropped + (~keep).sum()
    return kept, dropped


def _numbered_shards(records: Path) -> Iterator[tuple[int, pa.RecordBatch]]:
    first = 0
    file = pq.ParquetFile(records)
    for shard in file.iter_batches(TEXTS_AT_ONCE, columns=["id", "title", "abstract"]):
        yield first, shard
        first += len(shard)


def _definitions_of(numbered: tuple[int, pa.RecordBatch]) -> list[pa.Table]:
    first, shard = numbered
    tables = []
    for find in (find_definitions, find_species):
        found = find(shard["title"], shard["abstract"])
        columns = [pc.add(found["row"], first), shard["id"].take(found["row"])]
        tables.append(pa.table([*columns, *found.columns[1:]], schema=BATCH_SCHEMA))
    return tables
