"""From batches of records to the corpus's table of acronym definitions."""

from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.annotation.acronyms.definitions import SCHEMA as DEFINITIONS
from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.core.accounting import Tally
from medsift.core.parallel import map_in_order
from medsift.core.progress import progress
from medsift.io.tsv import stream_tsv
from medsift.jobs.survivors import read_by_shard

BATCH_SCHEMA = DEFINITIONS.insert(1, pa.field("document", pa.string()))
SCHEMA = BATCH_SCHEMA.remove(0)


def write_definitions(records: Path, definitions: Path, species: Path, workers: int = 1) -> None:
    """What every record of one batch defines. `row` is the record's place in the batch."""
    shards = range(pq.read_metadata(records).num_row_groups)
    found = map_in_order(partial(_definitions_of, records), shards, min(workers, len(shards)))
    with (
        pq.ParquetWriter(definitions, BATCH_SCHEMA) as acronym_writer,
        pq.ParquetWriter(species, BATCH_SCHEMA) as species_writer,
    ):
        for acronyms, names in progress(found, "Finding acronyms", total=len(shards), unit="shard"):
            acronym_writer.write_table(acronyms)
            species_writer.write_table(names)


def merge_definitions(
    definitions: list[Path], survivors: Path, acronyms: Path, tsv: Path, tally: Path
) -> None:
    """The surviving documents' definitions in corpus order, under their final ids."""
    with pq.ParquetWriter(acronyms, SCHEMA) as writer:
        for shard in read_by_shard(definitions, survivors):
            writer.write_table(shard.select(SCHEMA.names))
    stream_tsv(pq.ParquetFile(acronyms).iter_batches(), ["document", "short", "long"], tsv)
    kept, *found = (pq.read_metadata(path).num_rows for path in (acronyms, *definitions))
    counts = Tally("acronyms")
    counts.keep("definitions", kept)
    counts.drop("definitions", sum(found) - kept, "in a record left out of the corpus")
    counts.write(tally)


def _definitions_of(records: Path, number: int) -> list[pa.Table]:
    file = pq.ParquetFile(records)
    first = sum(file.metadata.row_group(earlier).num_rows for earlier in range(number))
    shard = file.read_row_group(number, ["id", "title", "abstract"], use_threads=False)
    tables = []
    for find in (find_definitions, find_species):
        found = find(shard["title"], shard["abstract"])
        columns = [pc.add(found["row"], first), shard["id"].take(found["row"])]
        tables.append(pa.table([*columns, *found.columns[1:]], schema=BATCH_SCHEMA))
    return tables
