"""The jobs of the gene experiment: its features, its models and their assessment."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array, hstack

from medsift.core.accounting import Tally
from medsift.core.parquet import QUICK_PARQUET
from medsift.genes.classes import cited_documents, find_classes
from medsift.genes.counts import Counts, link_genes
from medsift.genes.experiment import features
from medsift.genes.experiment.assessment import assess
from medsift.genes.experiment.protocols import NAME_COLUMNS, SCHEMA, Experiment
from medsift.genes.experiment.svm import run_paper_model
from medsift.genes.sparse import sorted_distinct
from medsift.io.tsv import write_tsv
from medsift.jobs.token_store import read_tokens
from medsift.ontology.graph import Ontology

PIECE = 2_000_000  # Parquet needs several times the size of a list to write or read it.
_CELLS = ("data", "indices", "indptr")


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
    words = None
    for path, matrix, vocabulary in zip(counts, matrices, vocabularies, strict=True):
        kind = path.stem
        if kind == "pmids":
            found = features.count_pmids(ids)
        elif kind == "terms":
            found = _count_terms(terms[0], occurrences, mentions, ids, outcomes)
        elif kind == "lemmas":
            found = Counts.stack(map(features.count_lemmas, read_tokens(tokens, survivors)))
        else:
            words = words or Counts.stack(map(features.count_words, read_tokens(tokens, survivors)))
            found = features.merge_stems(words) if kind == "stems" else words
        write_counts(found, path)
        schema = features.MATRIX_SCHEMA
        with pq.ParquetWriter(matrix, schema, use_dictionary=["gene", "count"]) as writer:
            for table in features.matrix_tables(found, links, binary=kind == "pmids"):
                writer.write_table(table)
        pq.write_table(used := features.vocabulary_table(found, links), vocabulary)
        outcomes.keep(kind, len(used))
        outcomes.drop(kind, len(found.columns) - len(used), "in no abstract with a gene")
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


def write_counts(counts: Counts, path: Path) -> None:
    """The arrays of the compressed sparse rows, as list columns, with a piece in each row."""
    arrays = {"rows": counts.rows, "columns": counts.columns}
    arrays |= {name: pa.array(getattr(counts.matrix, name)) for name in _CELLS}
    schema = pa.schema({name: pa.list_(array.type) for name, array in arrays.items()})
    with pq.ParquetWriter(path, schema, **QUICK_PARQUET) as writer:
        for first in range(0, max(map(len, arrays.values())), PIECE):
            pieces = (array[first : first + PIECE] for array in arrays.values())
            cells = [pa.ListArray.from_arrays([0, len(piece)], piece) for piece in pieces]
            writer.write_table(pa.table(cells, schema=schema))


def read_counts(path: Path) -> Counts:
    file = pq.ParquetFile(path)

    def pieces(name: str) -> Iterator[pa.Array]:
        groups = range(file.num_row_groups)
        return (file.read_row_group(it, [name], use_threads=False)[name][0].values for it in groups)

    rows, columns = (pa.concat_arrays(pieces(name)) for name in ("rows", "columns"))
    data, indices, indptr = (np.concatenate([np.array(it) for it in pieces(n)]) for n in _CELLS)
    return Counts(rows, columns, csr_array((data, indices, indptr), (len(rows), len(columns))))


def _ids(corpus: Path) -> pa.Array:
    return sorted_distinct(pq.read_table(corpus, columns=["id"])["id"])


def _count_terms(
    terms: Path, occurrences: list[Path], mentions: Path, ids: pa.Array, tally: Tally
) -> Counts:
    table = pq.read_table(terms, columns=["key", "term", "variants"])
    written = pq.read_table(mentions, columns=["text", "alias"])
    names = pa.chunked_array(written["text"].chunks + written["alias"].chunks, pa.string())
    is_name = features.names_a_gene(table, names.unique())
    tally.drop("terms", is_name.sum(), "the name of a gene")
    return features.count_terms(table.filter(~is_name), map(pq.read_table, occurrences), ids)


def _run_paper_model(
    experiment: Experiment, counts: dict[str, Path], min_docs: list[int], model: str
) -> Iterator[pa.Table]:
    matrix = hstack([read_counts(counts[kind]).matrix for kind in model.split("+")], format="csr")
    return run_paper_model(experiment, model, matrix, min_docs)
