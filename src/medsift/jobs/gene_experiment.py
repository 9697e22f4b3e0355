"""The jobs of the gene experiment: its features, its models and their assessment."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from medsift.core.accounting import Tally
from medsift.core.parquet import QUICK_PARQUET
from medsift.genes.classes import cited_documents, find_classes
from medsift.genes.counts import Counts, in_blocks, link_genes
from medsift.genes.experiment import features
from medsift.genes.experiment.assessment import assess
from medsift.genes.experiment.protocols import NAME_COLUMNS, SCHEMA, Experiment
from medsift.genes.experiment.svm import run_paper_model
from medsift.genes.parts import Parts
from medsift.genes.sparse import sorted_distinct
from medsift.io.tsv import write_tsv
from medsift.jobs.token_store import read_tokens
from medsift.ontology.graph import Ontology

OCCURRENCES_AT_ONCE = 2_000_000
_CELLS = {"data": "<f4", "indices": "<i4", "indptr": "<i4"}
_COUNTS = pa.schema({"columns": pa.list_(pa.string())} | dict.fromkeys(_CELLS, pa.binary()))


def write_features(
    tokens: list[Path],
    survivors: Path,
    corpus: Path,
    mentions: Path,
    terms: list[Path],
    occurrences: list[Path],
    counts: list[Path],
    matrices: list[Path],
    vocabularies: list[Path],
    tally: Path,
) -> None:
    """Each feature set is named by the stem of its files."""
    ids, outcomes = _ids(corpus), Tally("features")
    links = link_genes(pq.read_table(mentions, columns=["gene", "document"]), ids)
    files = {path.stem: path for path in counts}

    def count(kind: str) -> Iterable[Counts]:
        if kind == "pmids":
            return [features.count_pmids(ids)]
        if kind == "terms":
            return _count_terms(terms[0], occurrences, mentions, ids, outcomes)
        shards = read_tokens(tokens, survivors)
        if kind == "lemmas":
            return map(features.count_lemmas, shards)
        words = map(features.count_words, shards)
        return map(features.merge_stems, words) if kind == "stems" else words

    for (kind, path), matrix, vocabulary in zip(files.items(), matrices, vocabularies, strict=True):
        write_counts(in_blocks(count(kind), ids, path.parent), path)
        first, used, schema = 0, [], features.MATRIX_SCHEMA
        with pq.ParquetWriter(matrix, schema, use_dictionary=["gene", "count"]) as writer:
            for block in read_counts(path, ids):
                for table in features.matrix_tables(block, links, first, binary=kind == "pmids"):
                    writer.write_table(table)
                used.append(features.vocabulary_table(block, links, first))
                first += len(block.columns)
        pq.write_table(pa.concat_tables(used), vocabulary)
        outcomes.keep(kind, sum(map(len, used)))
        outcomes.drop(kind, first - sum(map(len, used)), "in no abstract with a gene")
    outcomes.write(tally)


def score_paper_models(
    counts: list[Path],
    scores: Path,
    models: list[str],
    min_docs: list[int],
    **design: Any,
) -> None:
    """`design` is what `read_experiment` takes."""
    files = {path.stem: path for path in counts}
    run = partial(_run_paper_model, read_experiment(**design), files, min_docs)
    write_scores(chain.from_iterable(map(run, models)), scores)


def write_assessment(
    parts: list[Path],
    vocabularies: list[Path],
    scores: Path,
    metrics: Path,
    curves: Path,
    claims: Path,
    tally: Path,
    min_docs: list[int],
    **design: Any,
) -> None:
    write_scores(chain.from_iterable(map(read_scores, parts)), scores)
    spreads = {path.stem: pq.read_table(path)["documents"].to_numpy() for path in vocabularies}
    experiment = read_experiment(**design)
    figures, points, verdicts = assess(experiment, read_scores(scores), spreads, min_docs)
    write_tsv(figures, metrics)
    pq.write_table(points, curves)
    write_tsv(verdicts, claims)

    counts, classes = Tally("gene experiment"), experiment.classes
    known = np.any([gene_class.known for gene_class in classes], axis=0).sum()
    unknown = len(experiment.links.rows) - known
    counts.keep("mentioned genes", known)
    counts.drop("mentioned genes", unknown, "no accepted annotation: only suggested")
    scored = sum(not gene_class.problem for gene_class in classes)
    counts.keep("classes", scored)
    counts.drop("classes", len(classes) - scored, "unknown, or too few genes")
    counts.write(tally)


def read_experiment(
    corpus: Path,
    mentions: Path,
    annotations: Path,
    ontology: Path,
    classes: Path,
    seeds: int,
    protocols: list[str],
    min_positives: int,
) -> Experiment:
    links = link_genes(pq.read_table(mentions, columns=["gene", "document"]), _ids(corpus))
    labels, wanted = pq.read_table(annotations), pq.read_table(classes)
    hierarchy = Ontology(pq.read_table(ontology))
    found = find_classes(wanted, links.rows, labels, hierarchy, min_positives)
    cited = cited_documents(labels, set(wanted["aspect"].to_pylist()))
    return Experiment(links, found, cited, seeds, protocols)


def write_scores(tables: Iterable[pa.Table], path: Path) -> None:
    """A row group per table. Names read back as plain strings."""
    coded = [*NAME_COLUMNS, "min_docs", "seed"]
    with pq.ParquetWriter(path, SCHEMA, use_dictionary=coded, store_schema=False) as writer:
        for table in tables:
            writer.write_table(table, row_group_size=len(table))


def read_scores(path: Path) -> Iterator[pa.Table]:
    """The tables that `write_scores` was given."""
    file = pq.ParquetFile(path, read_dictionary=NAME_COLUMNS)
    return map(file.read_row_group, range(file.num_row_groups))


def write_counts(blocks: Iterable[Counts], path: Path) -> None:
    """A row group per block: its columns' names, and the arrays of its compressed sparse rows."""
    with pq.ParquetWriter(path, _COUNTS, **QUICK_PARQUET) as writer:
        for block in blocks:
            arrays = (np.asarray(getattr(block.matrix, it), kind) for it, kind in _CELLS.items())
            names = pa.ListArray.from_arrays([0, len(block.columns)], block.columns)
            writer.write_table(pa.table([names, *([it.tobytes()] for it in arrays)], _COUNTS))


def read_counts(path: Path, rows: pa.Array) -> Parts[Counts]:
    """`rows` are the corpus's sorted ids."""

    def read(number: int) -> Counts:
        row = pq.ParquetFile(path).read_row_group(number, use_threads=False)
        data, indices, indptr = (
            np.frombuffer(row[name][0].as_buffer(), kind) for name, kind in _CELLS.items()
        )
        columns = row["columns"][0].values
        return Counts(rows, columns, csr_array((data, indices, indptr), (len(rows), len(columns))))

    return Parts(pq.ParquetFile(path).num_row_groups, read, held=0)


def _ids(corpus: Path) -> pa.Array:
    return sorted_distinct(pq.read_table(corpus, columns=["id"])["id"])


def _count_terms(
    terms: Path, occurrences: list[Path], mentions: Path, ids: pa.Array, tally: Tally
) -> Iterator[Counts]:
    table = pq.read_table(terms, columns=["key", "term", "variants"])
    written = pq.read_table(mentions, columns=["text", "alias"])
    names = pa.chunked_array(written["text"].chunks + written["alias"].chunks, pa.string())
    is_name = features.names_a_gene(table, names.unique())
    tally.drop("terms", is_name.sum(), "the name of a gene")
    batches = (pq.ParquetFile(path).iter_batches(OCCURRENCES_AT_ONCE) for path in occurrences)
    return features.count_terms(table.filter(~is_name), chain.from_iterable(batches), ids)


def _run_paper_model(
    experiment: Experiment, counts: dict[str, Path], min_docs: list[int], model: str
) -> Iterator[pa.Table]:
    sets = [read_counts(counts[kind], experiment.links.columns) for kind in model.split("+")]
    return run_paper_model(
        experiment, model, Parts.joined(sets).map(lambda it: it.matrix), min_docs
    )
