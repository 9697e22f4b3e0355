"""The jobs that find a corpus's compounds and say what they mean."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.bracketing import bundled_bracketer
from medsift.compounds.classifier import RelationClassifier, bundled_classifier
from medsift.compounds.labelled import Example, bundled_examples
from medsift.compounds.mining import MINED, CompoundCounter
from medsift.compounds.relations import COLUMNS, definitions, interpret, parse
from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.io.tsv import stream_tsv, write_tsv
from medsift.jobs.span_store import SpansByShard, read_tables
from medsift.jobs.token_store import read_tokens

ROWS_AT_ONCE = 50_000
EVIDENCE = ["count", "documents", "document", "example"]


def mine_compounds(
    tokens: list[Path],
    survivors: Path,
    corpus: Path,
    concepts: list[Path],
    mentions: Path | list[Path],
    acronyms: Path,
    mined: Path,
    spans: Path,
    tally: Path,
    workers: int = 1,
) -> None:
    """Write the corpus's compounds with their brackets and examples, and each occurrence."""
    counts = Tally("compound mining")
    sources = [SpansByShard(read_tables(concepts))]
    if isinstance(mentions, Path):
        from medsift.annotation.genes.tagger import as_spans

        sources.append(SpansByShard(map(as_spans, read_tables([mentions]))))
    with connect(workers, spans.parent) as database:
        counter = CompoundCounter(database, bundled_bracketer(), counts)
        for shard in progress(read_tokens(tokens, survivors), "mining compounds", unit="shards"):
            counter.add(shard, pa.concat_tables(source.of(shard.ids) for source in sources))
        database.read_parquet(str(corpus)).create_view("corpus")
        long_forms = pq.ParquetFile(acronyms).read(["long"])["long"].combine_chunks()
        with pq.ParquetWriter(mined, MINED) as writer:
            for batch in counter.compounds(long_forms):
                writer.write_batch(batch)
        counter.spans().write_parquet(str(spans))
    counts.write(tally)


def predict_relations(
    labelled: Path | list[Path],
    compounds: Path,
    relations: Path,
    relations_parquet: Path,
    meanings: Path,
    meanings_parquet: Path,
    tally: Path,
    are_mined: bool,
    encoder: str | None,
    workers: int = 1,
) -> None:
    """Write each compound with its relation and paraphrase, and what each relation means."""
    counts = Tally("relation prediction")
    if labelled or encoder:
        examples = load_examples(labelled, counts)
        classifier = RelationClassifier(encoder, workers).fit_examples(examples, counts)
    else:
        classifier = bundled_classifier()
    batches = (
        pq.ParquetFile(compounds).iter_batches(ROWS_AT_ONCE)
        if are_mined
        else _read(compounds, counts)
    )
    empty = interpret(pa.RecordBatch.from_pylist([], MINED) if are_mined else parse([]), classifier)

    def written(writer: pq.ParquetWriter) -> Iterator[pa.RecordBatch]:
        threads = 1 if encoder else workers  # An encoder has threads of its own.
        labelled = map_in_threads(lambda batch: interpret(batch, classifier), batches, threads)
        for batch in progress(labelled, "relations", unit="batches"):
            counts.keep("compounds to label", len(batch))
            writer.write_batch(batch)
            yield batch

    with pq.ParquetWriter(relations_parquet, empty.schema) as writer:
        stream_tsv(written(writer), COLUMNS + EVIDENCE * are_mined, relations)
    table = definitions(classifier.relations_)
    write_tsv(table, meanings)
    pq.write_table(table, meanings_parquet)
    counts.write(tally)


def load_examples(labelled: Path | list[Path], tally: Tally, *samples: str) -> list[Example]:
    """A study's own labelled set, or else these samples of the bundled one."""
    if not isinstance(labelled, Path):
        return bundled_examples(*samples)
    from medsift.io.readers.compounds import read_examples

    return [Example(*row) for row in read_examples(labelled, tally)]


def _read(path: Path, tally: Tally) -> Iterator[pa.RecordBatch]:
    from medsift.io.readers.compounds import read_compounds
    from medsift.io.readers.tables import in_chunks

    return map(parse, in_chunks(read_compounds(path, tally), ROWS_AT_ONCE))
