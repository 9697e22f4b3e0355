"""The tagger's parameters, and their file: plain arrays in an .npz archive, with no pickle.

Every score is an integer, so that sums, and hence tags, are the same on every machine.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from medsift.arrays import Ints

BUNDLED = Path(__file__).parents[1] / "data" / "tagger.npz"
SCALE = 8  # Score points per unit of natural log odds.
SLOT_BITS = 22  # Features are hashed to this many bits.


@dataclass(frozen=True)
class Linear:
    """A linear classifier over hashed features."""

    slots: Ints  # The features that have weights, in ascending order.
    weights: Ints  # Per feature and tag.

    def add_to(self, scores: Ints, features: list[Ints]) -> Ints:
        """Add to each row of `scores` the weights of its features."""
        row_of_slot, rows = self._table
        for slots in features:
            scores += rows.take(row_of_slot.take(slots), axis=0)
        return scores

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        row_of_slot = np.zeros(1 << SLOT_BITS, np.int32)
        row_of_slot[self.slots] = np.arange(1, len(self.slots) + 1)
        return row_of_slot, np.pad(self.weights.astype(np.int16), ((1, 0), (0, 0)))


@dataclass(frozen=True)
class Lexicon:
    words: pa.StringArray  # The first is empty, and stands for every unknown word.
    scores: Ints  # Per word and tag: the log odds against the word's likeliest tag.


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    guesser: Linear  # Scores unknown words by their spelling.
    first_pass: Linear
    second_pass: Linear


def save_model(model: Model, path: Path) -> None:
    words = "\n".join(model.lexicon.words.to_pylist()).encode()
    arrays = {"words": np.frombuffer(words, np.uint8), "scores": model.lexicon.scores}
    for name in ("guesser", "first_pass", "second_pass"):
        arrays[f"{name}_gaps"] = np.diff(getattr(model, name).slots, prepend=0).astype(np.int32)
        arrays[f"{name}_weights"] = getattr(model, name).weights
    np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load_model(path: Path = BUNDLED) -> Model:
    with np.load(path) as arrays:
        words = pa.array(arrays["words"].tobytes().decode().split("\n"))
        classifiers = (
            Linear(np.cumsum(arrays[f"{name}_gaps"]), arrays[f"{name}_weights"])
            for name in ("guesser", "first_pass", "second_pass")
        )
        return Model(Lexicon(words, arrays["scores"]), *classifiers)
