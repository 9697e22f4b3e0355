"""A column of strings as its bytes and back again, with no copy."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Bools, Ints

_BLOCK = 1 << 17  # Bytes: few enough for the processor's cache.


def bytes_of(strings: pa.StringArray) -> tuple[Ints, Ints]:
    """Where each string starts and the last one ends, and the UTF-8 of them all."""
    _, bounds, text = strings.buffers()
    offsets = np.frombuffer(bounds, np.int32, len(strings) + 1, 4 * strings.offset)
    return offsets - offsets[0], np.frombuffer(text, np.uint8)[offsets[0] : offsets[-1]]


def strings_of(offsets: Ints, text: Ints) -> pa.StringArray:
    """The strings between these offsets, none of which cuts a character."""
    buffers = pa.py_buffer(np.ascontiguousarray(offsets, np.int32)), pa.py_buffer(text)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def holding(strings: pa.StringArray, wanted: Callable[[Ints], Bools]) -> Bools:
    """Which strings have a rare byte that is `wanted`. A pattern would take ten times as long.

    `wanted` gets the bytes in blocks, which overlap by one so that it can also look for a pair.
    """
    offsets, text = bytes_of(strings)
    starts = range(0, len(text) + 1, _BLOCK)
    found = [start + np.flatnonzero(wanted(text[start : start + _BLOCK + 1])) for start in starts]
    return np.diff(np.searchsorted(np.concatenate(found), offsets)) > 0


def joined(strings: pa.StringArray, firsts: Ints) -> pa.StringArray:
    """Each run of strings as one. `firsts` has each run's first, then the number of strings."""
    offsets, text = bytes_of(strings)
    return strings_of(offsets.take(firsts), text)
