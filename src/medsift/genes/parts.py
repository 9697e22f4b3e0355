"""Data that may not fit in memory, as parts that are read or computed when they are wanted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints, find

Part = TypeVar("Part")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Parts(Generic[Part]):
    """The first few stay in memory once made, so a small corpus is read only once."""

    count: int
    make: Callable[[int], Part]
    held: int = 1
    _made: dict[int, Part] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def joined(several: "list[Parts[Other]]") -> "Parts[Other]":
        places = [(parts, number) for parts in several for number in range(parts.count)]
        return Parts(len(places), lambda at: Parts.get(*places[at]), held=0)

    def __iter__(self) -> Iterator[Part]:
        return map(self.get, range(self.count))

    def get(self, number: int) -> Part:
        part = self._made[number] if number in self._made else self.make(number)
        if number < self.held:
            self._made[number] = part
        return part

    def map(self, change: Callable[[Part], Other], held: int = 1) -> "Parts[Other]":
        return Parts(self.count, lambda number: change(self.get(number)), held)


class Numbering:
    """Gives each name a number when it first comes."""

    def __init__(self) -> None:
        self.names = pa.array([], pa.string())

    def of(self, distinct: pa.Array) -> Ints:
        numbers = find_few(distinct, self.names)
        is_new = numbers < 0
        numbers[is_new] = len(self.names) + np.arange(is_new.sum())
        self.names = pa.concat_arrays([self.names, distinct.filter(is_new)])
        return numbers


def find_few(few: pa.Array, many: pa.Array) -> Ints:
    """As `find`, for distinct names on both sides. Only the few are put in a hash table."""
    place, found = find(many, few), np.full(len(few), -1, np.int32)
    found[place[place >= 0]] = np.flatnonzero(place >= 0)
    return found
