"""Joins the spans of every stage into one table, and exports it."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from medsift.annotation.acronyms.spans import acronym_spans
from medsift.annotation.concepts.counts import concept_table, count_concepts
from medsift.annotation.genes.tagger import as_spans
from medsift.core.progress import progress
from medsift.io.annotated_text import WRITERS
from medsift.jobs.span_store import SpansByShard, read_tables
from medsift.jobs.survivors import read_by_shard, read_documents
from medsift.ontology.thesaurus import Thesaurus
from medsift.text.spans import SCHEMA, merge_spans


def collect_annotations(
    *,
    records: list[Path],
    survivors: Path,
    definitions: list[Path],
    term_spans: list[Path],
    concept_spans: list[Path],
    mentions: Path | None = None,
    mesh_index: Path,
    ontology_index: Path | None = None,
    annotations: Path,
    concepts: Path,
) -> None:
    stored = [
        SpansByShard(
            it.filter(~np.asarray(it["nested"])).drop_columns("nested")
            for it in read_tables(term_spans)
        ),
        SpansByShard(read_tables(concept_spans)),
        SpansByShard(map(as_spans, read_tables([mentions] if mentions else []))),
    ]
    defined = read_by_shard(definitions, survivors)
    shards = zip(read_documents(records, survivors), defined, strict=True)
    counts = None
    with pq.ParquetWriter(annotations, SCHEMA) as writer:
        for documents, acronyms in progress(shards, "Joining annotations", unit="shards"):
            terms, linked, genes = (rows.of(documents["id"]) for rows in stored)
            kinds = [terms, acronym_spans(documents, acronyms), linked, genes]
            writer.write_table(merge_spans(documents["id"], kinds))
            counts = count_concepts(linked, counts)
    thesauri = map(Thesaurus.load, filter(None, [mesh_index, ontology_index]))
    pq.write_table(concept_table(counts, thesauri), concepts)


def export_annotations(
    *, records: list[Path], survivors: Path, annotations: Path, export: Path, style: str
) -> None:
    spans = SpansByShard(read_tables([annotations]))
    shards = ((shard, spans.of(shard["id"])) for shard in read_documents(records, survivors))
    with export.open("wb") as file:
        WRITERS[style](progress(shards, f"Writing {style}", unit="shards"), file)
