"""How often each feature occurs in each abstract, and which abstracts mention each gene."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.sparse import csr_array, vstack

from medsift.arrays import find
from medsift.genes.features.sparse import Matrix, binary, count_pairs, sorted_distinct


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
        columns = sorted_distinct(pa.chunked_array([part.columns for part in parts], pa.string()))
        matrix = csr_array((0, len(columns)), dtype=np.float32)
        matrix = vstack([matrix, *(part.over(columns) for part in parts)], format="csr")
        del parts  # Else the corpus would be in memory three times.
        order = np.asarray(pc.sort_indices(rows))
        matrix = matrix[order]
        matrix.sort_indices()
        return cls(rows.take(order), columns, matrix)

    def over(self, columns: pa.Array) -> Matrix:
        """The matrix over a larger set of columns."""
        moved = find(self.columns, columns)[self.matrix.indices]
        cells = (self.matrix.data, moved, self.matrix.indptr)
        return csr_array(cells, (len(self.rows), len(columns)))

    def without_empty_columns(self) -> "Counts":
        used = np.flatnonzero(self.matrix.sum(axis=0))
        return Counts(self.rows, self.columns.take(used), self.matrix[:, used])

    def write(self, path: Path) -> None:
        """One Parquet row, whose cells are the arrays of the compressed sparse rows."""
        arrays = {"rows": self.rows, "columns": self.columns}
        arrays |= {name: getattr(self.matrix, name) for name in ("data", "indices", "indptr")}
        cells = {
            name: pa.LargeListArray.from_arrays([0, len(array)], array)
            for name, array in arrays.items()
        }
        pq.write_table(pa.table(cells), path, use_dictionary=False, write_statistics=False)

    @classmethod
    def read(cls, path: Path) -> "Counts":
        file = pq.ParquetFile(path)
        rows, columns, *cells = (
            file.read([name])[name].chunk(0).values for name in file.schema_arrow.names
        )
        data, indices, indptr = map(np.array, cells)
        return cls(rows, columns, csr_array((data, indices, indptr), (len(rows), len(columns))))


def link_genes(mentions: pa.Table, documents: pa.Array) -> Counts:
    """Genes by documents: 1 where the document mentions the gene."""
    genes = sorted_distinct(mentions["gene"])
    gene, document = find(mentions["gene"], genes), find(mentions["document"], documents)
    counts = count_pairs(gene, document, (len(genes), len(documents)))
    return Counts(genes, documents, binary(counts))


def read_links(mentions: Path, documents: pa.Array) -> Counts:
    return link_genes(pq.read_table(mentions, columns=["gene", "document"]), documents)
