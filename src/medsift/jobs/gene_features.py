"""The jobs that count a feature set and write its gene matrix."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import eye_array

from medsift.core.accounting import Tally
from medsift.core.arrays import Ints
from medsift.genes.features.counts import Counts, read_links
from medsift.genes.features.sparse import cells_per_column, row_of_cells, sorted_distinct
from medsift.genes.features.terms import count_terms, names_a_gene
from medsift.genes.features.weight import paper_weights
from medsift.genes.features.words import count_lemmas, count_words, merge_stems
from medsift.jobs.token_store import read_tokens

GENES_AT_ONCE = 2000


def write_word_features(
    kind: str, tokens: list[Path], survivors: Path, mentions: Path, **outputs: Path
) -> None:
    """Count `words`, `lemmas` or `stems`."""
    count = count_lemmas if kind == "lemmas" else count_words
    found = Counts.stack(map(count, read_tokens(tokens, survivors)))
    _write(
        kind,
        merge_stems(found) if kind == "stems" else found,
        mentions,
        Tally("features"),
        **outputs,
    )


def write_term_features(
    terms: Path, occurrences: list[Path], corpus: Path, mentions: Path, **outputs: Path
) -> None:
    table = pq.read_table(terms, columns=["key", "term", "variants"])
    written = pq.read_table(mentions, columns=["text", "alias"])
    is_name = names_a_gene(
        table, pa.chunked_array(written["text"].chunks + written["alias"].chunks, pa.string())
    )
    tally = Tally("features")
    tally.drop("terms", is_name.sum(), "the name of a gene")
    found = count_terms(table.filter(~is_name), map(pq.read_table, occurrences), _ids(corpus))
    _write("terms", found, mentions, tally, **outputs)


def write_pmid_features(corpus: Path, mentions: Path, **outputs: Path) -> None:
    ids = _ids(corpus)
    found = Counts(ids, ids, eye_array(len(ids), dtype=np.float32, format="csr"))
    _write("pmids", found, mentions, Tally("features"), **outputs)


def _ids(corpus: Path) -> pa.Array:
    return sorted_distinct(pq.read_table(corpus, columns=["id"])["id"])


def _write(
    kind: str,
    found: Counts,
    mentions: Path,
    outcomes: Tally,
    *,
    counts: Path,
    matrix: Path,
    vocabulary: Path,
    tally: Path,
) -> None:
    found.write(counts)
    links = read_links(mentions, found.rows)
    _write_matrix(kind, found, links, matrix)
    used = links.matrix.sum(axis=0) @ found.matrix > 0
    columns = {
        "feature": np.arange(len(used), dtype=np.int32),
        "name": found.columns,
        "frequency": _frequency(found),
        "documents": cells_per_column(found.matrix),
    }
    pq.write_table(pa.table(columns).filter(used), vocabulary)
    outcomes.keep(kind, used.sum())
    outcomes.drop(kind, (~used).sum(), "in no abstract with a gene")
    outcomes.write(tally)


def _frequency(found: Counts) -> Ints:
    return np.asarray(found.matrix.sum(axis=0, dtype=np.int64))


def _write_matrix(kind: str, found: Counts, links: Counts, path: Path) -> None:
    frequency = _frequency(found)
    types = (pa.dictionary(pa.int32(), pa.string()), pa.int32(), pa.int32(), pa.float32())
    schema = pa.schema(zip(("gene", "feature", "count", "weight"), types, strict=True))
    with pq.ParquetWriter(path, schema, use_dictionary=["gene", "count"]) as writer:
        for first in range(0, len(links.rows), GENES_AT_ONCE):
            some = slice(first, first + GENES_AT_ONCE)
            pooled = (links.matrix[some] @ found.matrix).tocsc().tocsr()  # Sorts in linear time.
            weights = (
                pooled if kind == "pmids" else paper_weights(pooled, links.matrix[some], frequency)
            )
            gene = pa.DictionaryArray.from_arrays(row_of_cells(pooled), links.rows[some])
            columns = [gene, pooled.indices, pooled.data.astype(np.int32), weights.data]
            writer.write_table(pa.table(columns, schema=schema))
