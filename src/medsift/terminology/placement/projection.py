"""The descriptors as points in a learned space, in which a term lies near its parents."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Floats, Ints
from medsift.core.saving import load_model, save_model
from medsift.terminology.placement.index import TreeIndex
from medsift.text.vectors import unit_rows

KIND, FORMAT_VERSION = "placement points", 1
SCALE = 127  # Each number of a unit vector is kept in a byte, which moves a cosine by about .003.


class Projections(NamedTuple):
    """Maps from word vectors to that space."""

    term: Floats
    head: Floats
    parent: Floats
    child: Floats


class Points(NamedTuple):
    """A row per descriptor, of length `SCALE`. They are bundled, for the bundled MeSH."""

    as_parent: Ints
    as_child: Ints
    centres: Ints  # Of its children; zero for a leaf.

    @classmethod
    def of(cls, index: TreeIndex, projections: Projections) -> Self:
        vectors = index.vectors()
        as_child = vectors @ projections.child
        inner = np.flatnonzero(index.traits["children"])
        centres = np.zeros_like(as_child)
        centres[inner] = unit_rows(index.children[inner] @ vectors) @ projections.child
        points = vectors @ projections.parent + centres, as_child, centres
        return cls(*(np.rint(SCALE * unit_rows(each)).astype(np.int8) for each in points))

    def save(self, path: str | Path) -> None:
        """As a table, which loads four times as fast as a deflated array."""
        table = pa.table({name: [each.tobytes()] for name, each in self._asdict().items()})
        save_model(path, KIND, FORMAT_VERSION, {"points": table, "shape": self.centres.shape})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, KIND, FORMAT_VERSION)
        cells = (column[0].as_buffer() for column in parts["points"].columns)
        return cls(*(np.frombuffer(cell, np.int8).reshape(parts["shape"]) for cell in cells))


def unit_length(points: Ints) -> Floats:
    scaled: Floats = points * np.float32(1 / SCALE)
    return scaled
