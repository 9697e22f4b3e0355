"""How often each feature occurs in each abstract, and which abstracts mention each gene."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import among, find, matches, offsets_of
from medsift.genes.parts import Numbering, find_few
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
BLOCK_CELLS = 10_000_000


@dataclass(frozen=True)
class Counts:
    """A matrix with named rows and columns."""

    rows: pa.Array
    columns: pa.Array
    matrix: Matrix

    def without_empty_columns(self) -> "Counts":
        used = np.flatnonzero(cells_per_column(self.matrix))
        return Counts(self.rows, self.columns.take(used), self.matrix[:, used])


def in_blocks(
    pieces: Iterable[Counts], rows: pa.Array, scratch: Path | None = None
) -> Iterator[Counts]:
    """The sum of the pieces, as blocks of columns that each fit in memory and have all `rows`.

    The columns are sorted by name, so the blocks do not depend on the pieces.
    """
    numbering, sizes, written = Numbering(), np.zeros(0, np.int64), 0
    with TemporaryFile(dir=scratch) as spill:
        for piece in map(Counts.without_empty_columns, pieces):
            matrix, column = piece.matrix, numbering.of(piece.columns)
            sizes = np.pad(sizes, (0, len(numbering.names) - len(sizes)))
            sizes[column] += cells_per_column(matrix)
            row = np.repeat(find_few(piece.rows, rows), np.diff(matrix.indptr))
            np.save(spill, np.array([row, column.take(matrix.indices), matrix.data], np.int32))
            written += 1
        order = np.asarray(pc.sort_indices(numbering.names))
        place = np.argsort(order).astype(np.int32)
        firsts = np.unique(offsets_of(sizes[order])[:-1] // BLOCK_CELLS, return_index=True)[1]
        for first, stop in pairwise([0, *firsts[1:], len(order)]):
            spill.seek(0)
            is_here, found = (place >= first) & (place < stop), [np.zeros((3, 0), np.int32)]
            for cells in (np.load(spill) for _ in range(written)):
                found.append(cells.compress(is_here.take(cells[1]), axis=1))
            row, column, count = np.hstack(found)
            matrix = count_pairs(row, place.take(column) - first, (len(rows), stop - first), count)
            yield Counts(rows, numbering.names.take(order[first:stop]), matrix)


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
