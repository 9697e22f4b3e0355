"""From a batch of tagged documents to its concept spans."""

from pathlib import Path

import pyarrow.parquet as pq

from medsift.annotation.concepts.linker import ConceptLinker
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
