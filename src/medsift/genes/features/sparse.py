"""Sparse matrices whose rows and columns are found by name."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csc_array, csr_array

from medsift.core.arrays import Bools, Floats, Ints, offsets_of, owners

Matrix: TypeAlias = "csr_array[np.float32, tuple[int, int]]"
# Products with a wide matrix stream through their dense side when it is stored by column.
ByColumn: TypeAlias = "csc_array[np.float32]"

DENSE_CELLS = 30_000_000


def count_pairs(
    rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None
) -> Matrix:
    """How often each (row, column) occurs, or the sum of its weights."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def grouping(group: Ints, groups: int) -> Matrix:
    """Multiplying by this sums the rows of each group."""
    return count_pairs(group, np.arange(len(group)), (groups, len(group)))


def with_values(matrix: Matrix, values: Floats) -> Matrix:
    """The same cells, holding other values."""
    cells = (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr)
    return csr_array(cells, matrix.shape)


def binary(matrix: Matrix) -> Matrix:
    return with_values(matrix, np.ones(matrix.nnz, np.float32))


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * factors.astype(np.float32)[row_of_cells(matrix)])


def scale_columns(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * factors.astype(np.float32)[matrix.indices])


def hide_columns(matrix: Matrix, visible: Bools) -> Matrix:
    """The same shape, with cells in the visible columns only."""
    kept = visible[matrix.indices]
    indptr = offsets_of(kept)[matrix.indptr].astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), matrix.shape)


def row_of_cells(matrix: Matrix) -> Ints:
    return owners(np.diff(matrix.indptr))


def cells_per_column(matrix: Matrix) -> Ints:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def tasks_at_once(features: int) -> int:
    """How many models to handle together, when each has a dense weight per feature."""
    return max(1, DENSE_CELLS // max(features, 1))


def sorted_distinct(names: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Sorting makes every sum independent of the order in which the corpus was read."""
    return pc.unique(names).sort()


def column_dots(left: Floats, right: Floats) -> Floats:
    """The inner products of two dense matrices' columns."""
    sums: Floats = np.einsum("ij,ij->j", left, right)
    return sums
