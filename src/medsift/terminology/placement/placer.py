"""Ranks the proposed parents of each term, and gives each a probability."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, matches, offsets_of
from medsift.core.bundled import DATA
from medsift.core.saving import load_model, save_model
from medsift.terminology.placement.features import Candidates, Proposer, Terms
from medsift.terminology.placement.index import TreeIndex
from medsift.terminology.placement.patterns import KINDS, kinds_of
from medsift.terminology.placement.projection import Points, Projections
from medsift.text.atoms import uninverted

BUNDLED = DATA / "placement.model"
BUNDLED_TREE = DATA / "placement.index"
BUNDLED_POINTS = DATA / "placement.points"
FORMAT_VERSION = 1
SCHEMA = pa.schema(
    {"row": pa.int32(), "rank": pa.int32(), "id": pa.string(), "name": pa.string()}
    | {"probability": pa.float64()}
)
PARENTS = 5
LIKELY = 0.35  # The probability that a parent needs to be listed as `broader`.
TERMS_AT_ONCE = 200


@dataclass(frozen=True)
class Model:
    """What tools/train_placement.py learns. It names no descriptor, so it serves any MeSH."""

    projections: Projections
    layers: dict[str, Floats]

    def probabilities(self, candidates: Candidates) -> Floats:
        """A small network, in which a candidate also sees its parents, children and rivals."""
        layers = self.layers
        own = np.maximum(candidates.matrix() @ layers["input"] + layers["input_bias"], 0)
        up = candidates.is_child.astype("f4")
        down = up.transpose(0, 2, 1)
        mixed = own @ layers["own"] + own.max(axis=1, keepdims=True) @ layers["rivals"]
        mixed += up @ own / up.sum(axis=2, keepdims=True).clip(min=1) @ layers["parents"]
        mixed += (
            down @ own / down.sum(axis=2, keepdims=True).clip(min=1) ** 0.5 @ layers["children"]
        )
        log_odds = np.maximum(mixed + layers["bias"], 0) @ layers["output"] + layers["output_bias"]
        probabilities: Floats = 0.5 + 0.5 * np.tanh(log_odds.astype("f8") / 2)  # The logistic.
        return probabilities

    def save(self, path: str | Path) -> None:
        maps = {
            f"map_{name}": each.astype("f2") for name, each in self.projections._asdict().items()
        }
        save_model(path, "placement model", FORMAT_VERSION, maps | self.layers)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, "placement model", FORMAT_VERSION)
        maps = (parts.pop(f"map_{name}").astype("f4") for name in Projections._fields)
        return cls(Projections(*maps), parts)


@cache
def bundled_model() -> Model:
    return Model.load(BUNDLED)


class Placer:
    """Places terms in one MeSH: its index, or the table that `TreeIndex.of` takes."""

    def __init__(
        self, mesh: TreeIndex | pa.Table, model: Model | None = None, points: Points | None = None
    ) -> None:
        self._model = model or bundled_model()
        index = index_of(mesh) if isinstance(mesh, pa.Table) else mesh
        self._proposer = Proposer(index, self._model.projections, points) if index else None

    def place(
        self,
        terms: pa.StringArray,
        kinds: pa.Table | None = None,
        contexts: pa.StringArray | None = None,
    ) -> pa.Table:
        """The five likeliest parents of each term that has a letter. `row` is its place in `terms`.

        `kinds` comes from `find_kinds`, and `contexts` has some text that uses each term, or "".
        """
        tables = [SCHEMA.empty_table()]
        if self._proposer is None:
            return tables[0]
        index, room = self._proposer.index, self._proposer.make_room(TERMS_AT_ONCE)
        rows = np.flatnonzero(matches(terms, r"[\p{Latin}\p{Greek}]"))
        for some, block in in_blocks(terms, rows, kinds, contexts):
            candidates = self._proposer.propose(block, room)
            probability = self._model.probabilities(candidates).round(4)
            best = np.lexsort((candidates.descriptor, -probability))[:, :PARENTS]
            descriptor = np.take_along_axis(candidates.descriptor, best, 1).ravel()
            columns = [
                np.repeat(some, best.shape[1]),
                np.tile(np.arange(best.shape[1]) + 1, len(some)),
                *index.descriptors.take(descriptor).columns,
                np.take_along_axis(probability, best, 1).ravel(),
            ]
            tables.append(pa.table(columns, SCHEMA.names).cast(SCHEMA))
        return pa.concat_tables(tables).combine_chunks()

    def broader(
        self,
        terms: pa.StringArray,
        kinds: pa.Table | None = None,
        contexts: pa.StringArray | None = None,
    ) -> pa.StringArray:
        """Each term's likely parents, best first and joined by "|". It may have none."""
        likely = self.place(terms, kinds, contexts).filter(pc.field("probability") >= LIKELY)
        offsets = offsets_of(np.bincount(likely["row"].to_numpy(), minlength=len(terms)))
        return pc.binary_join(pa.ListArray.from_arrays(offsets, likely["id"].combine_chunks()), "|")


@cache
def bundled_placer() -> Placer:
    return Placer(TreeIndex.load(BUNDLED_TREE), points=Points.load(BUNDLED_POINTS))


def index_of(mesh: pa.Table) -> TreeIndex | None:
    """The index of the descriptors that have a place in the tree, if any has."""
    in_tree = mesh.filter(pc.greater(pc.list_value_length(mesh["tree_numbers"]), 0))
    return TreeIndex.of(in_tree) if in_tree else None


def in_blocks(
    terms: pa.StringArray, rows: np.ndarray, kinds: pa.Table | None, contexts: pa.StringArray | None
) -> Iterator[tuple[np.ndarray, Terms]]:
    """These rows of the terms, few enough at a time to be compared with every descriptor."""
    names = uninverted(terms)
    said = kinds_of(names, kinds or KINDS.empty_table())
    whole = Terms(names, contexts or pa.repeat("", len(terms)), said)
    for start in range(0, len(rows), TERMS_AT_ONCE):
        some = rows[start : start + TERMS_AT_ONCE]
        yield some, Terms(*(column.take(some) for column in whole))
