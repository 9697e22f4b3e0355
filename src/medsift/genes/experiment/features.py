"""The features of Nenadic et al. (2003): words (section 3.1), terms (3.2), and their weights."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, eye_array

from medsift.core.arrays import Bools, Floats, Ints, find, offsets_of
from medsift.core.hashing import HashTable
from medsift.genes.counts import Counts, split_words
from medsift.genes.parts import find_few
from medsift.genes.sparse import (
    Matrix,
    cells_per_column,
    count_pairs,
    grouping,
    hide_columns,
    row_of_cells,
    sorted_distinct,
    with_values,
)
from medsift.text.lemmas import lemmatise
from medsift.text.stems import stem
from medsift.text.tokens import Tokens

GENES_AT_ONCE = 2000
MATRIX_SCHEMA = pa.schema(
    {"gene": pa.dictionary(pa.int32(), pa.string()), "feature": pa.int32()}
    | {"count": pa.int32(), "weight": pa.float32()}
)


def count_words(tokens: Tokens) -> Counts:
    return _count(tokens, tokens.word, tokens.words, np.ones(len(tokens), np.float32))


def count_lemmas(tokens: Tokens) -> Counts:
    """A stop word is skipped whatever its lemma."""
    lemmas = lemmatise(tokens)
    counted = np.asarray(split_words(tokens.words).value_lengths(), np.float32).clip(max=1)
    return _count(tokens, np.asarray(lemmas.indices), lemmas.dictionary, counted[tokens.word])


def merge_stems(words: Counts) -> Counts:
    stems = stem(words.columns)
    distinct = sorted_distinct(stems)
    merge = grouping(find(stems, distinct), len(distinct)).T
    return Counts(words.rows, distinct, words.matrix @ merge)


def _count(tokens: Tokens, form: Ints, forms: pa.Array, weight: Floats) -> Counts:
    """Count the words in each token's form."""
    cells = weight, form, offsets_of(tokens.lengths).astype(np.int32)
    by_form = csr_array(cells, (len(tokens.ids), len(forms)))  # A cell for each token.
    parts = split_words(forms)
    words = pc.dictionary_encode(parts.flatten())
    owner, word = np.asarray(parts.value_parent_indices()), np.asarray(words.indices)
    contents = count_pairs(owner, word, (len(forms), len(words.dictionary)))
    return Counts(tokens.ids, words.dictionary, by_form @ contents)


def count_pmids(ids: pa.Array) -> Counts:
    return Counts(ids, ids, eye_array(len(ids), dtype=np.float32, format="csr"))


def names_a_gene(terms: pa.Table, names: pa.Array) -> Bools:
    """Which terms, in any variant, are a gene's name, alone or before "gene" or "protein"."""
    spellings = pc.split_pattern(
        pc.binary_join_element_wise(terms["term"], terms["variants"], "|"), "|"
    )
    is_name = pc.is_in(_bare(pc.list_flatten(spellings)), pc.unique(_bare(names)))
    named = np.asarray(pc.list_parent_indices(spellings).filter(is_name))
    return np.bincount(named, minlength=len(terms)) > 0


def count_terms(
    terms: pa.Table, occurrences: Iterable[pa.RecordBatch], documents: pa.Array
) -> Iterator[Counts]:
    """Documents by terms. Occurrences of other keys, or in other documents, are left out."""
    columns, keys = terms["term"].combine_chunks().dictionary_encode(), terms["key"].to_numpy()
    known, column_of_key = HashTable(keys), np.asarray(columns.indices)
    for batch in occurrences:
        named, place = batch["document"].dictionary_encode(), known.find(batch["key"].to_numpy())
        kept, shape = place >= 0, (len(named.dictionary), len(columns.dictionary))
        row, count = (np.asarray(it)[kept] for it in (named.indices, batch["count"]))
        matrix = count_pairs(row, column_of_key[place[kept]], shape, count)
        survives = find_few(named.dictionary, documents) >= 0
        yield Counts(named.dictionary.filter(survives), columns.dictionary, matrix[survives])


def _bare(names: pa.Array) -> pa.Array:
    pattern = r" (gene|protein)s?$|[^\pL\pN]"
    return pc.replace_substring_regex(pc.utf8_lower(names), pattern, "")


def paper_weights(pooled: Matrix, links: Matrix, frequency: Floats | Ints) -> Matrix:
    """The paper's formula (1), for each feature w that co-occurs with a gene g:

        log( (1 + sum over j in R_g of f_j(w)) / (N_w * (1 + |R_g|)) )

    `pooled` holds the sums, the rows of `links` are the R_g, and `frequency` is N_w. The weight
    is never positive, so the most specific features lie nearest to the absent ones.
    """
    documents = np.diff(links.indptr).astype(np.float32)
    expected = frequency.take(pooled.indices) * np.repeat(1 + documents, np.diff(pooled.indptr))
    return with_values(pooled, np.log((1 + pooled.data) / expected))


def gene_vectors(counts: Matrix, links: Matrix, visible: Bools, binary: bool = False) -> Matrix:
    """Genes by features, as if the corpus held only the visible documents."""
    links = hide_columns(links, visible)
    pooled = links @ counts
    if binary:
        return pooled
    return paper_weights(pooled, links, visible.astype(np.float32) @ counts)


def vocabulary_table(found: Counts, links: Counts, first: int) -> pa.Table:
    """The features that some gene has, with their counts in the whole corpus.

    `first` is the number of this block's first feature.
    """
    columns = {
        "feature": first + np.arange(len(found.columns), dtype=np.int32),
        "name": found.columns,
        "frequency": found.matrix.sum(axis=0, dtype=np.int64),
        "documents": cells_per_column(found.matrix),
    }
    return pa.table(columns).filter(links.matrix.sum(axis=0) @ found.matrix > 0)


def matrix_tables(found: Counts, links: Counts, first: int, binary: bool) -> Iterator[pa.Table]:
    """The gene matrix as rows of gene, feature, count and weight, some genes at a time."""
    frequency = found.matrix.sum(axis=0, dtype=np.int64)
    for start in range(0, len(links.rows), GENES_AT_ONCE):
        some = slice(start, start + GENES_AT_ONCE)
        pooled = (links.matrix[some] @ found.matrix).tocsc().tocsr()  # Sorts in linear time.
        weights = pooled if binary else paper_weights(pooled, links.matrix[some], frequency)
        gene = pa.DictionaryArray.from_arrays(row_of_cells(pooled), links.rows[some])
        columns = [gene, first + pooled.indices, pooled.data.astype(np.int32), weights.data]
        yield pa.table(columns, schema=MATRIX_SCHEMA)
