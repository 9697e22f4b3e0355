"""What the existing annotations teach: which abstracts, words and genes go with each term."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.linalg import inv
from scipy.sparse import vstack

from medsift.core.arrays import Bools, Column, Floats, Ints, among, find, matches
from medsift.genes.abstracts import Abstracts
from medsift.genes.index import Index
from medsift.genes.profiles import gene_shares
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    empty,
    hide_columns,
    keep_cells,
    largest_in_rows,
    place_in_group,
    row_maxima,
    row_of_cells,
    scale_columns,
    scale_rows,
    stable_hash,
    top_of_rows,
    unit_rows,
    with_values,
)

ASPECTS = ("P", "F", "C")
# The three roots, binding and protein binding, which tell a reader nothing about a gene.
UNINFORMATIVE = ("GO:0008150", "GO:0003674", "GO:0005575", "GO:0005488", "GO:0005515")
WHOLE = 0.9  # The share of a term's words from which a sentence counts as stating it.
COMMON_WORD = 0.1  # A word in a larger share of the abstracts does not make two of them similar.
MAX_EXAMPLES, FEW_EXAMPLES = 20_000, 3
RIDGE_EXAMPLES, RIDGE_WORDS, PENALTY = 5000, 150, 1.0
PROFILE_WORDS, COMPANIONS, SIMILAR_GENES = 80, 20, 25
MIN_CITED_SHARE = 0.1  # Of the annotations: with fewer citations, they say little of what was read.


@dataclass(frozen=True)
class Precedents:
    """An example is an abstract that an annotation rests on. Terms are the rows of `index.terms`.

    Where an annotation cites no abstract of the corpus, its examples are the abstracts on its gene
    that state its term.
    """

    aspect: Ints  # Per term: its place in ASPECTS, or -1 if it is never suggested.
    idf: Floats
    examples: Matrix  # Features by examples.
    example_terms: Matrix  # Examples by terms.
    profiles: Matrix  # Features by terms: the words that set each term's examples apart.
    weights: Matrix  # Features by terms: the largest coefficients of a ridge regression.
    implied: Matrix  # Genes by terms: accepted annotations and their ancestors.
    of_term: dict[str, Floats]
    of_gene_and_term: dict[str, Matrix]
    cited: pa.Table  # Gene (its row) and document, of each citation.
    horizon: float  # The PMID that curation has reached, or NaN if the labels do not tell.

    @classmethod
    def fit(cls, index: Index, embedding: Floats, annotations: pa.Table) -> "Precedents":
        ids, size = index.documents, len(index.terms)
        aspect = find(index.terms["aspect"], pa.array(ASPECTS))
        aspect = np.where(among(index.terms["term"], UNINFORMATIVE), -1, aspect)
        rows = numbered(index, annotations.filter(annotations["accepted"]))
        gene, term = rows["gene"].to_numpy(), rows["term"].to_numpy()
        shape = (len(index.ids), size)
        known = binary(count_pairs(gene[gene >= 0], term[gene >= 0], shape))
        implied = binary(known @ index.ontology.closure)

        citing, pmids = (
            np.asarray(pc.list_parent_indices(rows["pmids"])),
            pc.list_flatten(rows["pmids"]),
        )
        document = find(pmids, ids)
        is_dated = len(np.unique(citing)) > MIN_CITED_SHARE * len(rows)
        horizon = np.quantile(pmid_numbers(pmids.unique()), 0.99) if is_dated else np.nan
        cited = pa.table({"gene": gene[citing], "document": pmids})
        citing, document = citing[document >= 0], document[document >= 0]
        labels = binary(count_pairs(document, term[citing], (len(ids), size)))
        citing = citing[gene[citing] >= 0]
        uncited = known - binary(count_pairs(gene[citing], term[citing], shape))
        guessed, stated, of_genes, documents_stating = _read_statements(index, uncited, labels)
        labels = hide_columns(labels.maximum(with_values(guessed, guessed.data / 2)), aspect >= 0)

        spread = index.spread
        useful = (spread > 1) & (spread <= max(COMMON_WORD * len(ids), 100))
        idf = np.log((2 + len(ids)) / (1 + spread)) * useful
        is_example = choose_examples(labels, ids)
        examples = np.flatnonzero(is_example)
        order = np.argsort(pmid_numbers(ids)[examples], kind="stable")
        parts = [document_vectors(part, idf)[own] for part, own in index.by_part(is_example)]
        vectors, examples = vstack(parts, format="csr")[order], examples[order]
        labels, of_genes = labels[examples], of_genes[np.diff(known.indptr) > 0]

        direct = np.bincount(term, minlength=size).astype(np.float32)
        scale = 20_000 / (len(rows) + 2000)  # Counts are compared at one size of annotation set.
        latest: Floats = labels[len(examples) * 2 // 3 :].sum(axis=0)
        of_term = {
            "latest examples": np.log((3 * latest + 1) / (labels.sum(axis=0) + 1)) * is_dated,
            "examples": np.log1p(labels.sum(axis=0) * 10_000 / (labels.sum() + 1000)),
            "annotations": np.log1p(direct * scale),
            "annotations below": np.log1p(direct @ index.ontology.closure * scale),
            "stated": np.log(documents_stating / max(len(ids), 1) + 1e-4),
            "stated in examples": _precision(stated[examples], binary(labels)),
            "stated of genes": _precision(of_genes, known[np.diff(known.indptr) > 0]),
            "stated of genes below": _precision(of_genes, implied[np.diff(known.indptr) > 0]),
            "regulation": np.sign(index.ontology.links("regulates").sum(axis=1)),
            "depth": np.log(index.ontology.closure.sum(axis=1)),
        }
        return cls(
            aspect=aspect,
            idf=idf,
            examples=vectors.T.tocsr(),
            example_terms=labels,
            profiles=_profiles(vectors, labels).T.tocsr(),
            weights=_ridge_weights(vectors, labels).T.tocsr(),
            implied=implied,
            of_term=of_term,
            of_gene_and_term=_of_gene_and_term(index, embedding, known, implied),
            cited=cited,
            horizon=float(horizon),
        )


def numbered(index: Index, annotations: pa.Table) -> pa.Table:
    """The annotations to the ontology's terms, with rows for ids. An unmentioned gene is -1."""
    numbers = {
        "gene": find(annotations["gene"], index.ids),
        "term": find(annotations["term"], index.terms["term"].combine_chunks()),
    }
    table = annotations.drop_columns(list(numbers))
    for name, column in numbers.items():
        table = table.append_column(name, pa.array(column))
    return table.filter(numbers["term"] >= 0).combine_chunks()


def pmid_numbers(ids: Column) -> Floats:
    """PMIDs rise with time. Any other id gives NaN."""
    numbers = pc.if_else(matches(ids, r"^\d{1,9}$"), ids, None).cast(pa.float64())
    return np.asarray(numbers.fill_null(np.nan))


def document_vectors(abstracts: Abstracts, idf: Floats) -> Matrix:
    """Later sentences and those that name a gene count for more: they hold the findings."""
    lengths = np.bincount(abstracts.document)[abstracts.document]
    place = np.arange(len(lengths)) - np.searchsorted(abstracts.document, abstracts.document)
    weight = 0.6 + 0.5 * (place + 1) / lengths + 0.5 * np.asarray(abstracts.text.is_valid())
    counts = scale_columns(abstracts.into_documents, weight) @ abstracts.sentences
    return unit_rows(scale_columns(hide_columns(counts, idf > 0).log1p(), idf))


def _read_statements(
    index: Index, uncited: Matrix, cited: Matrix
) -> tuple[Matrix, Matrix, Matrix, Floats]:
    """By terms: the examples of `uncited` annotations; what those and the `cited` ones state; what
    each gene's passages state; and how many documents state the term.
    """
    guessed, stated = [], []
    of_genes, documents = empty(uncited.shape), np.zeros(uncited.shape[1])
    for part, is_cited in index.by_part(np.diff(cited.indptr) > 0):
        in_sentence = binary(_at_least(part.coverage, WHOLE) @ index.topic_terms)
        in_document = binary(part.into_documents @ in_sentence)
        central = _at_least(gene_shares(part.mentions @ part.into_documents.T), 0.4)
        guessed.append(binary((central.T.tocsr() @ uncited).multiply(in_document)))
        is_example = is_cited | (np.diff(guessed[-1].indptr) > 0)
        stated.append(keep_cells(in_document, is_example[row_of_cells(in_document)]))
        of_genes = binary(of_genes + part.mentions @ in_sentence)
        documents += cells_per_column(in_document)
    return vstack(guessed, format="csr"), vstack(stated, format="csr"), of_genes, documents


def choose_examples(labels: Matrix, ids: pa.Array) -> Bools:
    """Each abstract is compared with every example, so their number is bounded.

    A few of each term's come first, then the cited ones, and then any.
    """
    chosen = np.diff(labels.indptr) > 0
    if chosen.sum() > MAX_EXAMPLES:
        document, chance = row_of_cells(labels), stable_hash(ids)
        turn = np.where(chosen, FEW_EXAMPLES, np.inf)
        np.minimum.at(
            turn, document, place_in_group(labels.indices, chance[document], -labels.data)
        )
        chosen[np.lexsort((chance, -row_maxima(labels), turn))[MAX_EXAMPLES:]] = False
    return chosen


def _at_least(matrix: Matrix, least: float) -> Matrix:
    return binary(keep_cells(matrix, matrix.data >= least))


def _precision(stated: Matrix, annotated: Matrix) -> Floats:
    """Per term: the log of the share of the rows that state it that are annotated to it."""
    return np.asarray(
        np.log((stated.multiply(annotated).sum(axis=0) + 0.2) / (stated.sum(axis=0) + 4))
    )


def _profiles(vectors: Matrix, labels: Matrix) -> Matrix:
    """Each term's mean example, weighted by how much of each word's use is in its examples."""
    sums = labels.T.tocsr() @ vectors
    own = scale_columns(sums, 1 / (vectors.sum(axis=0) + 0.3))
    return unit_rows(top_of_rows(with_values(sums, sums.data * own.data**0.4), PROFILE_WORDS))


def _ridge_weights(vectors: Matrix, labels: Matrix) -> Matrix:
    """Terms by features, from the latest examples. One inverse serves all the terms."""
    vectors, labels = vectors[-RIDGE_EXAMPLES:], labels[-RIDGE_EXAMPLES:]
    taught = np.flatnonzero(labels.sum(axis=0) > 1)
    common = np.flatnonzero(cells_per_column(vectors) > 3)
    parts = [empty((0, len(common)))]
    if len(taught):
        kernel = (vectors @ vectors.T).toarray()
        kernel[np.diag_indices_from(kernel)] += PENALTY
        inverse, words = inv(kernel, overwrite_a=True, assume_a="pos"), vectors[:, common].T.tocsr()
        for some in np.array_split(taught, len(taught) // 250 + 1):
            duals = labels[:, some].T @ inverse
            parts.append(largest_in_rows((words @ duals.T).T.copy(), RIDGE_WORDS))
    found = vstack(parts, format="csr")
    cells = taught[row_of_cells(found)], common[found.indices]
    return count_pairs(*cells, (labels.shape[1], vectors.shape[1]), found.data)


def _of_gene_and_term(
    index: Index, embedding: Floats, known: Matrix, implied: Matrix
) -> dict[str, Matrix]:
    together = scale_rows((known.T @ known).tocsr(), 1 / (cells_per_column(known) + 3))
    each = scale_rows(known, 1 / np.sqrt(np.maximum(known.sum(axis=1), 1)))
    families, parents = index.families[1], index.ontology.links("parents")
    annotated = np.flatnonzero(np.diff(known.indptr))
    relatives = families @ (families.T @ np.sign(known.sum(axis=1)))
    regulates = index.ontology.links("regulates")
    found = {
        "annotated": known,
        "companions": each @ top_of_rows(together, COMPANIONS),
        "family": scale_rows(families @ (families.T @ known), 1 / (1 + relatives)),
        "similar genes": _similar(embedding, annotated) @ each,
        "parent annotated": binary(known @ parents.T),
        "sibling annotated": binary(known @ parents @ parents.T),
        "regulation annotated": binary(implied @ regulates + known @ regulates.T),
        "in full name": _best_topic(index.name_coverage, index.topic_terms),
    }
    return {name: matrix.tocsr().sorted_indices() for name, matrix in found.items()}


def _similar(embedding: Floats, annotated: Ints) -> Matrix:
    """Genes by genes: the nearest annotated ones, which fade out towards the last."""
    parts, known = [], embedding[annotated].T
    for first in range(0, len(embedding), 1000):
        likeness = embedding[first : first + 1000] @ known
        likeness[np.arange(first, first + len(likeness))[:, None] == annotated] = 0
        parts.append(nearest(likeness, SIMILAR_GENES))
    spread = count_pairs(np.arange(len(annotated)), annotated, (len(annotated), len(embedding)))
    return vstack(parts, format="csr") @ spread


def nearest(likeness: Floats, most: int) -> Matrix:
    """Each row's largest values, less the next one, so that a near tie for last does not matter."""
    floor = np.zeros(len(likeness), np.float32)
    if likeness.shape[1] > most:
        floor = np.partition(likeness, -most - 1, axis=1)[:, -most - 1].clip(0)
    row, column = np.divmod(np.flatnonzero(likeness > floor[:, None]), max(likeness.shape[1], 1))
    return count_pairs(row, column, likeness.shape, likeness[row, column] - floor[row])


def _best_topic(coverage: Matrix, topic_terms: Matrix) -> Matrix:
    """Rows by terms: close to the best coverage among each term's topics."""
    summed = with_values(coverage, coverage.data**8) @ topic_terms
    return with_values(summed, np.minimum(summed.data, 1))
