"""The arithmetic on sparse matrices that the gene stages share."""

import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csc_array, csr_array

from medsift.core.arrays import Bools, Column, Floats, Ints, offsets_of, owners

Matrix: TypeAlias = "csr_array[np.float32, tuple[int, int]]"
# Products with a wide matrix stream through their dense side when it is stored by column.
ByColumn: TypeAlias = "csc_array[np.float32]"

Numbers: TypeAlias = Floats | Ints | Bools
Saved = TypeVar("Saved")

DENSE_CELLS = 30_000_000
CELLS_AT_ONCE = 50_000


def count_pairs(
    rows: Ints, columns: Ints, shape: tuple[int, int], weights: Numbers | None = None
) -> Matrix:
    """How often each (row, column) occurs, or the sum of its weights."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def empty(shape: tuple[int, int]) -> Matrix:
    return count_pairs(np.zeros(0, int), np.zeros(0, int), shape)


def grouping(group: Ints, groups: int) -> Matrix:
    """Multiplying by this sums the rows of each group."""
    return count_pairs(group, np.arange(len(group)), (groups, len(group)))


def with_values(matrix: Matrix, values: Numbers) -> Matrix:
    """The same cells, holding other values."""
    cells = (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr)
    return csr_array(cells, matrix.shape)


def binary(matrix: Matrix) -> Matrix:
    return with_values(matrix, np.ones(matrix.nnz, np.float32))


def scale_rows(matrix: Matrix, factors: Numbers) -> Matrix:
    return with_values(
        matrix, matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    )


def scale_columns(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * factors.astype(np.float32).take(matrix.indices))


def keep_cells(matrix: Matrix, kept: Bools) -> Matrix:
    cells = np.flatnonzero(kept)
    indptr = np.searchsorted(cells, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data.take(cells), matrix.indices.take(cells), indptr), matrix.shape)


def hide_columns(matrix: Matrix, visible: Bools) -> Matrix:
    """The same shape, with cells in the visible columns only."""
    return keep_cells(matrix, visible.take(matrix.indices))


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


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))
    return scale_rows(matrix, 1 / np.maximum(lengths, 1e-9))


def row_maxima(matrix: Matrix) -> Floats:
    """Of values that are not negative."""
    maxima = np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(maxima, row_of_cells(matrix), matrix.data)
    return maxima


def document_frequency(counts: Matrix, visible: Bools) -> Ints:
    shown = np.repeat(visible, np.diff(counts.indptr))
    return np.bincount(counts.indices[shown], minlength=counts.shape[1])


def products_at(cells: Matrix, left: Matrix, right: Matrix) -> Floats:
    """The values of `left @ right.T` in these cells only."""
    rows, products = row_of_cells(cells), np.zeros(cells.nnz, np.float32)
    for first in range(0, cells.nnz, CELLS_AT_ONCE):
        part = slice(first, first + CELLS_AT_ONCE)
        products[part] = left[rows[part]].multiply(right[cells.indices[part]]).sum(axis=1)
    return products


def heaviest_cells(weights: Matrix, most: int, least: float = -np.inf) -> Ints:
    """Per row, its heaviest cells above `least`, heaviest first, padded with -1."""
    filled = np.flatnonzero(np.diff(weights.indptr))
    values, row = weights.data.copy(), row_of_cells(weights)
    chosen = np.full((weights.shape[0], most), -1)
    for place in range(most):  # A few passes are much cheaper than sorting every row.
        top = np.zeros(weights.shape[0], values.dtype)
        top[filled] = np.maximum.reduceat(values, weights.indptr[filled])
        cells = np.flatnonzero((values == top[row]) & (values > least))
        rows, first = np.unique(row[cells], return_index=True)
        chosen[rows, place], values[cells[first]] = cells[first], -np.inf
    return chosen


def top_of_rows(matrix: Matrix, most: int, merit: Floats | None = None) -> Matrix:
    """Only each row's cells of most merit, or else value, and any that tie with the last."""
    merit = matrix.data if merit is None else merit
    lengths, floor = np.diff(matrix.indptr), np.full(matrix.shape[0], -np.inf, np.float32)
    for row in np.flatnonzero(lengths > most):
        floor[row] = np.partition(merit[slice(*matrix.indptr[row : row + 2])], -most)[-most]
    return keep_cells(matrix, merit >= np.repeat(floor, lengths))


def trimmed(matrix: Matrix, cells: int, merit: Floats | None = None) -> Matrix:
    """About this many cells. The longest rows lose those of least merit, or else least value."""
    if matrix.nnz <= cells:
        return matrix
    lengths = np.diff(matrix.indptr)
    kept_if_cut_at = np.cumsum(len(lengths) - np.cumsum(np.bincount(lengths)))
    return top_of_rows(matrix, max(int(np.searchsorted(kept_if_cut_at, cells, "right")), 1), merit)


def largest_in_rows(values: Floats, most: int) -> Matrix:
    """A dense matrix's largest values in each row, as far as they are above 0."""
    most = min(most, values.shape[1])
    columns = np.argpartition(-values, max(most - 1, 0), axis=1)[:, :most]
    found = np.take_along_axis(values, columns, axis=1)
    return count_pairs(np.nonzero(found > 0)[0], columns[found > 0], values.shape, found[found > 0])


def values_at(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.zeros(0, np.float32)
    matrix.sum_duplicates()  # In sorted rows each look-up is a binary search.
    return np.asarray(matrix[rows, columns])


def place_in_group(group: Ints, *keys: Numbers) -> Ints:
    """Each item's place, from 0, when its group is sorted by the keys, the last key first."""
    order = np.lexsort((*keys, group))
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order)) - offsets_of(np.bincount(group))[group[order]]
    return place


def stable_hash(names: Column) -> Ints:
    """A number that looks random, and depends on nothing but the name."""
    hashes = np.array([zlib.crc32(name.encode()) for name in names.to_pylist()], np.uint64)
    return (hashes * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)).astype(np.int64)


def pack(value: Any, name: str = "", without: str = "") -> dict[str, Any]:
    """A dataclass of arrays, matrices, tables and such dataclasses, as parts for `save_model`."""
    if is_dataclass(value):
        names = (it.name for it in fields(value) if it.name != without)
        parts = (pack(getattr(value, it), f"{name}{it}-") for it in names)
        return {key: part for some in parts for key, part in some.items()}
    if isinstance(value, csr_array):
        cells = pa.table({"column": value.indices, "value": value.data})
        return {f"{name}cells": cells, **pack(np.append(value.indptr, value.shape[1]), name)}
    if isinstance(value, pa.Table) or getattr(value, "ndim", 1) > 1:
        return {f"{name}whole": value}
    return {
        f"{name}{'numbers' if isinstance(value, np.ndarray) else 'array'}": pa.table([value], ["_"])
    }


def unpack(kind: type[Saved], saved: Mapping[str, Any], name: str = "", **given: Any) -> Saved:
    """The dataclass that `pack` was given. `given` is any field that it went without."""
    value: Any
    if is_dataclass(kind):
        kinds: dict[str, Any] = {it.name: it.type for it in fields(kind) if it.name not in given}
        value = kind(**{it: unpack(kinds[it], saved, f"{name}{it}-") for it in kinds}, **given)
    elif f"{name}cells" in saved:
        ends = saved[f"{name}numbers"][0].to_numpy().astype(np.int32)
        column, values = (np.array(it) for it in saved[f"{name}cells"].columns)
        value = csr_array((values, column, ends[:-1]), (len(ends) - 2, ends[-1]))
    elif f"{name}numbers" in saved:
        value = np.array(saved[f"{name}numbers"][0])
    elif f"{name}array" in saved:
        value = saved[f"{name}array"][0].combine_chunks()
    else:
        value = saved[f"{name}whole"]
    return value  # type: ignore[no-any-return]
