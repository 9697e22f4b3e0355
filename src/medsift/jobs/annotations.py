"""Joins the spans of every stage into one table, and exports it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.acronyms.spans import acronym_spans
from medsift.annotation.concepts.counts import concept_table, count_concepts
from medsift.annotation.genes.tagger import as_spans
from medsift.core.arrays import find
from medsift.core.progress import progress
from medsift.io.annotated_text import WRITERS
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
        _Rows(
            it.filter(~np.asarray(it["nested"])).drop_columns("nested")
            for it in _tables(term_spans)
        ),
        _Rows(_tables(concept_spans)),
        _Rows(map(as_spans, _tables([mentions] if mentions else []))),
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
    spans = _Rows(_tables([annotations]))
    shards = ((shard, spans.of(shard["id"])) for shard in read_documents(records, survivors))
    with export.open("wb") as file:
        WRITERS[style](progress(shards, f"Writing {style}", unit="shards"), file)


def _tables(paths: Iterable[Path]) -> Iterator[pa.Table]:
    return (pa.table(batch) for path in paths for batch in pq.ParquetFile(path).iter_batches())


class _Rows:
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
