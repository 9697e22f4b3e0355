"""The prediction job: `best`, trained on all the labelled compounds, labels new ones."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.best import RelationClassifier
from medsift.compounds.coverage import load_mapper
from medsift.compounds.features import describer
from medsift.compounds.labelled import collect
from medsift.core.accounting import Tally
from medsift.core.progress import progress
from medsift.io.readers.compounds import read_compounds, read_examples
from medsift.io.readers.tables import in_chunks
from medsift.io.tsv import stream_tsv

ROWS_AT_ONCE = 50_000
DIGITS = 3

NOUNS = ["modifier", "head"]
EVIDENCE = ["count", "documents", "document"]


def predict_relations(
    labelled: Path,
    compounds: Path,
    mesh: Path,
    acronyms: Path | list[Path],
    relations: Path,
    tally: Path,
    are_mined: bool,
    encoder: str | None,
    workers: int = 1,
) -> None:
    """Write each of `compounds` as it stands, with its likeliest relation and the probability."""
    examples, counts = read_examples(labelled), Tally("relation prediction")
    batches = (
        pq.ParquetFile(compounds).iter_batches(ROWS_AT_ONCE) if are_mined else _read(compounds)
    )
    mapper = load_mapper(mesh, acronyms)
    data = collect(examples, mapper.normalise, counts)
    describe = describer(mapper, encoder, workers)
    classifier = RelationClassifier().fit(describe(data.nouns), data.targets)

    def label(batch: pa.RecordBatch) -> pa.RecordBatch:
        written = pa.concat_arrays([batch[name] for name in NOUNS]).dictionary_encode()
        distinct = np.array(list(map(mapper.normalise, written.dictionary.to_pylist())), object)
        nouns = distinct[written.indices.to_numpy()].reshape(2, -1).T
        scores = classifier.decision_function(describe(nouns))
        counts.keep("compounds to label", len(batch))
        batch = batch.append_column("relation", pa.array(data.relations[scores.argmax(axis=1)]))
        chances = classifier.probability(scores).astype(float).round(DIGITS)
        return batch.append_column("probability", pa.array(chances))

    columns = [*NOUNS, "relation", "probability", *(EVIDENCE if are_mined else [])]
    stream_tsv(map(label, progress(batches, "relations", unit="batches")), columns, relations)
    counts.write(tally)


def _read(path: Path) -> Iterator[pa.RecordBatch]:
    chunks = in_chunks(read_compounds(path), ROWS_AT_ONCE)
    return (pa.record_batch(list(zip(*chunk, strict=True)), NOUNS) for chunk in chunks)
