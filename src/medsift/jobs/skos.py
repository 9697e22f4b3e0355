"""The job that exports the ranked terms as SKOS."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.io.skos import write_skos
from medsift.ontology.thesaurus import Thesaurus

ROWS_AT_ONCE = 20_000


def export_terms(terms: Path, mesh: Path, skos: Path, workers: int = 1) -> None:
    thesaurus = Thesaurus.load(mesh)
    columns = ["term", "variants", "mesh", "broader", "example"]
    batches = pq.ParquetFile(terms).iter_batches(ROWS_AT_ONCE, columns=columns, use_threads=False)
    write_skos((_with_matches(batch, thesaurus) for batch in batches), skos, workers)


def _with_matches(batch: pa.RecordBatch, thesaurus: Thesaurus) -> pa.RecordBatch:
    """A descriptor also holds narrower and related concepts, to which it is only a close match."""
    record = batch["mesh"]
    is_linked = pc.not_equal(record, "")
    found = thesaurus.link(batch["term"].filter(is_linked))
    same = pc.equal(found["id"], record.filter(is_linked))
    concept = pc.if_else(same, pc.if_else(found["preferred"], found["id"], found["concept"]), "")
    exact = pc.replace_with_mask(record, is_linked, concept.fill_null("").combine_chunks())
    close = pc.if_else(pc.equal(exact, record), "", record)
    return batch.append_column("exact", exact).append_column("close", close)
