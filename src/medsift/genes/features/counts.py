"""How often each feature occurs in each abstract, and which abstracts mention each gene."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.sparse import csr_array, vstack

from medsift.core.arrays import find
from medsift.core.parquet import QUICK_PARQUET
from medsift.genes.features.sparse import Matrix, binary, count_pairs, sorted_distinct

PIECE = 2_000_000  # Parquet needs several times the size of a list to write or read it.
_CELLS = ("data", "indices", "indptr")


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

    def write(self, path: Path) -> None:
        """The arrays of the compressed sparse rows, as list columns, with a piece in each row."""
        arrays = {"rows": self.rows, "columns": self.columns}
        arrays |= {name: pa.array(getattr(self.matrix, name)) for name in _CELLS}
        schema = pa.schema({name: pa.list_(array.type) for name, array in arrays.items()})
        with pq.ParquetWriter(path, schema, **QUICK_PARQUET) as writer:
            for first in range(0, max(map(len, arrays.values())), PIECE):
                pieces = (array[first : first + PIECE] for array in arrays.values())
                cells = [pa.ListArray.from_arrays([0, len(piece)], piece) for piece in pieces]
                writer.write_table(pa.table(cells, schema=schema))

    @classmethod
    def read(cls, path: Path) -> "Counts":
        file = pq.ParquetFile(path)

        def pieces(name: str) -> Iterator[pa.Array]:
            groups = (file.read_row_group(number, [name]) for number in range(file.num_row_groups))
            return (group[name][0].values for group in groups)

        rows, columns = (pa.concat_arrays(pieces(name)) for name in ("rows", "columns"))
        data, indices, indptr = (
            np.concatenate([np.array(piece) for piece in pieces(name)]) for name in _CELLS
        )
        return cls(rows, columns, csr_array((data, indices, indptr), (len(rows), len(columns))))


def link_genes(mentions: pa.Table, documents: pa.Array) -> Counts:
    """Genes by documents: 1 where the document mentions the gene."""
    genes = sorted_distinct(mentions["gene"])
    gene, document = find(mentions["gene"], genes), find(mentions["document"], documents)
    counts = count_pairs(gene, document, (len(genes), len(documents)))
    return Counts(genes, documents, binary(counts))


def read_links(mentions: Path, documents: pa.Array) -> Counts:
    return link_genes(pq.read_table(mentions, columns=["gene", "document"]), documents)
