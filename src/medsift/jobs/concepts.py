"""From a batch of tagged documents to its concept spans, and back from files of spans."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.concepts.linker import ConceptLinker
from medsift.core.arrays import find
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.jobs.survivors import read_by_shard
from medsift.jobs.token_store import read_tokens
from medsift.ontology.thesaurus import Thesaurus
from medsift.text.spans import SCHEMA


def link_concepts(
    *,
    tokens: Path,
    definitions: Path,
    species: Path,
    survivors: Path,
    mesh_index: Path,
    ontology_index: Path | None = None,
    concepts: Path,
    workers: int = 1,
) -> None:
    linker = ConceptLinker(*map(Thesaurus.load, filter(None, [mesh_index, ontology_index])))
    defined = (read_by_shard([path], survivors) for path in (definitions, species))
    shards = zip(read_tokens([tokens], survivors), *defined, strict=True)
    found = map_in_threads(lambda shard: linker.annotate(*shard), shards, workers)
    with pq.ParquetWriter(concepts, SCHEMA, compression="lz4", write_statistics=False) as writer:
        for spans in progress(found, "Linking concepts", unit="shards"):
            writer.write_table(spans)


def read_tables(paths: Iterable[Path]) -> Iterator[pa.Table]:
    return (pa.table(batch) for path in paths for batch in pq.ParquetFile(path).iter_batches())


class SpansByShard:
    """Spans in corpus order, handed out a shard at a time however their files are cut."""

    def __init__(self, tables: Iterator[pa.Table]) -> None:
        self._tables = tables
        self._held: pa.Table | None = SCHEMA.empty_table()

    def of(self, documents: pa.StringArray) -> pa.Table:
        parts = [SCHEMA.empty_table()]
        while self._held is not None:
            here = int(np.count_nonzero(find(self._held["document"], documents) >= 0))
            parts.append(self._held[:here])
            if here < len(self._held):
                self._held = self._held[here:]
                break
            self._held = next(self._tables, None)
        return pa.concat_tables(parts)
