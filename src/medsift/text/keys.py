"""64-bit keys of strings, which join as the strings do.

A key is the string's bytes read as a polynomial modulo 2**64 (Karp and Rabin 1987). The key of
any span of a text is then two look-ups in a running sum, and no string is ever built to count a
phrase. Among a billion distinct phrases, the chance that any two share a key is 3%.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from medsift.core.arrays import Bools, Ints
from medsift.core.strings import bytes_of

Hashes = NDArray[np.uint64]

BASE = 0x9E3779B97F4A7C15  # Odd, so it has an inverse.
INVERSE = pow(BASE, -1, 2**64)


@dataclass(frozen=True)
class Keys:
    value: Hashes
    length: Ints  # In bytes.

    @classmethod
    def of(cls, strings: pa.StringArray) -> "Keys":
        offsets, text = bytes_of(strings)
        length = np.diff(offsets)
        sums = np.full(len(text) + 1, BASE, np.uint64)
        sums[:2] = 1
        np.cumprod(sums, out=sums)
        sums[1:] *= text
        np.cumsum(sums, out=sums)
        unshift = np.cumprod(_powers(INVERSE, np.append(0, length)))
        return cls(np.diff(sums.take(offsets)) * unshift[:-1], length)

    def __getitem__(self, places: Ints) -> "Keys":
        return Keys(self.value.take(places), self.length.take(places))

    def __add__(self, other: "Keys") -> "Keys":
        """The keys of each string followed by the other's."""
        value = self.value + other.value * self.shift()
        return Keys(value, self.length + other.length)

    def shift(self) -> Hashes:
        """What the key of a string that follows each of these is multiplied by."""
        return _powers(BASE, self.length)

    def put(self, where: Ints | Bools, keys: "Keys") -> None:
        self.value[where] = keys.value
        self.length[where] = keys.length

    def join(self, starts: Ints, stops: Ints) -> "Keys":
        """The key of each span of these strings, joined with nothing between."""
        sums, unshift, offsets = self._running
        value = sums.take(stops)
        value -= sums.take(starts)
        value *= unshift.take(starts)
        return Keys(value, offsets.take(stops) - offsets.take(starts))

    @cached_property
    def _running(self) -> tuple[Hashes, Hashes, Ints]:
        lengths = np.append(np.intp(0), self.length)
        shift, unshift = (_powers(base, lengths) for base in (BASE, INVERSE))
        for powers in (shift, unshift):
            np.cumprod(powers, out=powers)
        shift[:-1] *= self.value
        return _running_sum(shift[:-1]), unshift, np.cumsum(lengths).astype(np.int32)


def paired(first: Hashes, second: Hashes | Ints) -> Hashes:
    """One hash for two things. It no longer joins."""
    mixed = first >> np.uint64(31)
    mixed ^= first
    mixed *= np.uint64(BASE)
    mixed += second.astype(np.uint64, copy=False)
    return mixed


def _powers(base: int, exponents: Ints) -> Hashes:
    table = np.full(int(exponents.max(initial=0)) + 1, base, np.uint64)
    table[0] = 1
    return np.cumprod(table).take(exponents)


def _running_sum(values: Hashes) -> Hashes:
    sums = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values, out=sums[1:])
    return sums
