"""Array types, and the ragged-array arithmetic that replaces loops over tokens."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from medsift.core.hashing import HashTable

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Column: TypeAlias = pa.Array | pa.ChunkedArray


def in_one_piece(column: Column) -> pa.Array:
    """A column in one piece. `combine_chunks` would copy even a single chunk."""
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where each of several back-to-back runs starts, then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.cumsum(offsets, out=offsets)


def owners(lengths: Ints) -> Ints:
    """For each item of several back-to-back runs, the number of its run."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def short_owners(offsets: Ints) -> Ints:
    """`owners` from `offsets_of`. It is twice as quick for runs of one or two items."""
    opened = np.bincount(offsets[1:], minlength=1)[:-1]
    return np.cumsum(opened, out=opened)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every `range(start, start + length)`, joined end to end."""
    offsets = offsets_of(lengths)
    places = np.repeat(starts - offsets[:-1], lengths)
    places += np.arange(offsets[-1])
    return places


def running_maximum(values: Ints) -> Ints:
    """Arrow's is twice as quick as NumPy's."""
    return np.asarray(pc.cumulative_max(values))


def any_of(codes: Ints, chosen: Iterable[int]) -> Bools:
    """Which codes are one of a few. Comparing bytes is far quicker than looking them up."""
    found = np.zeros(np.shape(codes), bool)
    for code in chosen:
        found |= codes == int(code)
    return found


def find(items: Ints | Column, known: Ints | Column) -> Ints:
    """The first place of each item in `known`, or -1."""
    if _are_integers(items) and _are_integers(known):
        return HashTable(known).find(items)
    value_set = pa.array(known) if isinstance(known, np.ndarray) else known
    return np.array(pc.index_in(items, value_set).fill_null(-1))


def matches(strings: pa.StringArray, pattern: str) -> Bools:
    """Which strings hold a match of this RE2 pattern."""
    found: Bools = pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)
    return found


def among(strings: pa.StringArray, chosen: Collection[str]) -> Bools:
    """Which strings are one of those chosen."""
    found: Bools = pc.is_in(strings, pa.array(chosen, pa.string())).to_numpy(zero_copy_only=False)
    return found


def encode(items: Ints) -> tuple[Ints, Ints]:
    """Number the distinct items as they first appear: each item's number, and each first place."""
    places = HashTable(items).firsts if _are_integers(items) else find(items, items)
    firsts = np.flatnonzero(places == np.arange(len(places), dtype=np.int32))
    numbers = np.empty(len(places), np.int32)
    numbers[firsts] = np.arange(len(firsts))
    return numbers.take(places), firsts


def _are_integers(items: Ints | Column) -> TypeGuard[Ints]:
    return isinstance(items, np.ndarray) and items.dtype.kind in "iu"


def rewrite(
    strings: pa.StringArray, which: Bools, change: Callable[[pa.StringArray], pa.StringArray]
) -> pa.StringArray:
    """Apply a costly change to just the strings that need it."""
    if not which.any():
        return strings
    return pc.replace_with_mask(strings, pa.array(which), change(strings.filter(which)))


def substitute(strings: pa.StringArray, pattern: str, replacement: str) -> pa.StringArray:
    """Replace an RE2 pattern that few strings hold. Testing is far quicker than replacing."""
    return rewrite(
        strings,
        matches(strings, pattern),
        lambda found: pc.replace_substring_regex(found, pattern, replacement),
    )
