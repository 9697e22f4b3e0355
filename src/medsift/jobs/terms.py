"""The jobs that turn the batches' candidates into ranked terms, their spans, and gene features."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.settings import TermSettings
from medsift.core.accounting import Tally
from medsift.core.bundled import BUNDLED_MESH
from medsift.core.database import connect
from medsift.core.parallel import map_in_threads
from medsift.core.parquet import QUICK_PARQUET
from medsift.io.tsv import stream_tsv
from medsift.jobs.term_candidates import StoredShards
from medsift.ontology.thesaurus import Thesaurus
from medsift.terminology import features as paper
from medsift.terminology.extractor import SCHEMA, SPANS, Mesh, TermExtractor
from medsift.terminology.forms import Reading
from medsift.terminology.placement.placer import Placer, bundled_placer

ROWS_AT_ONCE = 10_000  # Each holds a sentence.


def write_terms(
    tokens: list[Path],
    candidates: list[Path],
    survivors: Path,
    thesaurus: Path,
    mesh: Path,
    *,
    terms: Path,
    tsv: Path,
    lexicon: Path,
    keys_of_terms: Path,
    tally: Path,
    settings: dict[str, Any],
    workers: int = 1,
) -> None:
    counts, options = Tally("terms"), TermSettings(**settings)
    shards = StoredShards(tokens, candidates, survivors)
    extractor = TermExtractor(options)
    vocabulary = Mesh(Thesaurus.load(thesaurus), partial(_placer, mesh))
    extractor.fit(shards, vocabulary, counts, workers, scratch=keys_of_terms.parent)
    writes: list[Callable[[], None]] = [
        lambda: stream_tsv(extractor.terms_.to_batches(ROWS_AT_ONCE), SCHEMA.names, tsv),
        lambda: pq.write_table(extractor.terms_, terms, use_dictionary=["type"]),
        lambda: pq.write_table(extractor.acronyms_, lexicon),
        lambda: pq.write_table(extractor.keys_, keys_of_terms, **QUICK_PARQUET),
    ]
    list(map_in_threads(lambda write: write(), writes, workers))
    counts.write(tally)


def write_spans(
    tokens: Path,
    candidates: Path,
    survivors: Path,
    *,
    terms: Path,
    lexicon: Path,
    keys_of_terms: Path,
    spans: Path,
    settings: dict[str, Any],
    workers: int = 1,
) -> None:
    """Every occurrence of a listed term in one batch, with the inner ones marked `nested`."""
    extractor = TermExtractor(TermSettings(**settings))
    extractor.terms_ = pq.ParquetFile(terms).read(["term", "type"])
    extractor.acronyms_, extractor.keys_ = (
        pq.ParquetFile(path).read() for path in (lexicon, keys_of_terms)
    )
    shards = StoredShards([tokens], [candidates], survivors)
    found = map_in_threads(lambda shard: extractor.spans(shard, nested=True), shards, workers)
    _write(found, SPANS, spans)


def write_features(
    tokens: list[Path],
    candidates: list[Path],
    survivors: Path,
    *,
    lexicon: Path,
    features: Path,
    occurrences: list[Path],
    settings: dict[str, Any],
    workers: int = 1,
) -> None:
    """Every candidate with a positive C-value, and each batch's counts of them by document."""
    glossary, options = Glossary.of(pq.ParquetFile(lexicon).read()), TermSettings(**settings)
    with connect(workers, features.parent) as database:

        def count(shard: Shard) -> tuple[pa.Table, pa.Table, pa.Table]:
            return paper.count_candidates(Reading.of(shard, glossary))

        paper.store(database, count(Shard.empty(options)))
        for batch, found, path in zip(tokens, candidates, occurrences, strict=True):
            counted = map_in_threads(count, StoredShards([batch], [found], survivors), workers)
            _write((paper.store(database, each) for each in counted), paper.OCCURRENCES, path)
        terms = paper.paper_terms(database)
        _write(
            (each.filter(pc.greater(each["c_value"], 0)) for each in terms), paper.SCHEMA, features
        )


def _placer(mesh: Path) -> Placer:
    """The bundled MeSH comes with its index built."""
    return bundled_placer() if mesh.samefile(BUNDLED_MESH) else Placer(pq.ParquetFile(mesh).read())


def _write(tables: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    repeated = ["document", "kind", "type", "count"]
    with pq.ParquetWriter(path, schema, **QUICK_PARQUET | {"use_dictionary": repeated}) as writer:
        for table in tables:
            writer.write_table(table)
