"""How often each feature occurs in each abstract, and which abstracts mention each gene."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from medsift.core.arrays import among, find, matches, offsets_of
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    hide_columns,
    sorted_distinct,
)
from medsift.text.stop_words import STOP_WORDS

# An abstract that names more genes is a list, and says nothing about any one of them. Giving each
# gene all of its words would also take memory in proportion to the square of their number.
MAX_GENES = 250


@dataclass(frozen=True)
class Counts:
    """A matrix with named rows and columns."""

    rows: pa.Array
    columns: pa.Array
    matrix: Matrix

    @classmethod
    def stack(cls, parts: Iterable["Counts"]) -> "Counts":
        """Join parts that have their own rows, with rows and columns sorted by name."""
        parts = [part.without_empty_columns() for part in parts]
        rows = pa.chunked_array([part.rows for part in parts], pa.string()).combine_chunks()
        names = pa.chunked_array([part.columns for part in parts], pa.string())
        columns = sorted_distinct(names)
        moved = find(names, columns)
        blocks: list[Matrix] = [count_pairs(moved[:0], moved[:0], (0, len(columns)))]
        while parts:  # Each is let go once it is moved, or the corpus would be held three times.
            own = parts.pop(0).matrix
            here, moved = np.split(moved, [own.shape[1]])
            cells = (own.data, here[own.indices], own.indptr)
            blocks.append(csr_array(cells, (own.shape[0], len(columns))))
        matrix = vstack(blocks, format="csr")
        del blocks
        order = np.asarray(pc.sort_indices(rows))
        matrix = matrix[order]
        matrix.sort_indices()
        return cls(rows.take(order), columns, matrix)

    def without_empty_columns(self) -> "Counts":
        used = np.flatnonzero(self.matrix.sum(axis=0))
        return Counts(self.rows, self.columns.take(used), self.matrix[:, used])


def link_genes(mentions: pa.Table, documents: pa.Array) -> Counts:
    """Genes by documents: 1 where the document mentions the gene."""
    genes = sorted_distinct(mentions["gene"])
    gene, document = find(mentions["gene"], genes), find(mentions["document"], documents)
    links = binary(count_pairs(gene, document, (len(genes), len(documents))))
    return Counts(genes, documents, hide_columns(links, cells_per_column(links) <= MAX_GENES))


def split_words(texts: pa.Array, stop_words: frozenset[str] = STOP_WORDS) -> pa.ListArray:
    """Each text's alphanumeric runs in lower case, without bare numbers and stop words."""
    pieces = pc.split_pattern_regex(pc.utf8_lower(texts), r"[^\pL\pN]+")
    runs = pieces.flatten()
    is_word = matches(runs, r"\pL") & ~among(runs, stop_words)
    words_before = offsets_of(is_word).astype(np.int32)
    return pa.ListArray.from_arrays(words_before[pieces.offsets], runs.filter(is_word))
