"""A hash table of integers, built once and searched with whole arrays.

Arrow's is three or four times slower, and is built again for every search.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.integer[Any]]
_MIX = np.uint64(0x9E3779B97F4A7C15)  # Odd, so keys that differ still do once multiplied by it.


class HashTable:
    """Each slot holds the first key to fall in it. Other keys go to a smaller table behind."""

    def __init__(self, keys: _Ints) -> None:
        self._keys, self._bits = _mixed(keys), len(keys).bit_length() + 1
        slots = self._slots(self._keys)
        self._held = np.full(1 << self._bits, -1, np.int32)
        # Read as unsigned, an empty slot's -1 comes after every place.
        np.minimum.at(self._held.view(np.uint32), slots, np.arange(len(keys), dtype=np.uint32))
        self.firsts: _Ints = self._held.take(slots)  # Per key: the first place that has it.
        self._displaced = np.flatnonzero(self._keys.take(self.firsts) != self._keys)
        if len(self._displaced):
            self._behind = HashTable(self._keys.take(self._displaced))
            self.firsts[self._displaced] = self._displaced.take(self._behind.firsts)

    def find(self, items: _Ints) -> _Ints:
        """The first place of each item among the keys, or -1."""
        if not len(self._keys):
            return np.full(len(items), -1, np.int32)
        items = _mixed(items)
        found: _Ints = self._held.take(self._slots(items))
        missed = np.flatnonzero((self._keys.take(found) != items) & (found >= 0))
        found[missed] = -1
        if len(self._displaced):
            behind = self._behind.find(items.take(missed))
            hit = np.flatnonzero(behind >= 0)
            found[missed.take(hit)] = self._displaced.take(behind.take(hit))
        return found

    def _slots(self, mixed: _Ints) -> _Ints:
        return (mixed >> np.uint64(64 - self._bits)).view(np.int64)


def _mixed(keys: _Ints) -> _Ints:
    return keys.astype(np.uint64, copy=False) * _MIX
