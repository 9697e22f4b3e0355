"""The tagger's parameters, and their file: plain arrays in an .npz archive, with no pickle.

Every score is an integer, so that sums, and hence tags, are the same on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints
from medsift.core.bundled import DATA
from medsift.text.tags import TAGS

BUNDLED = DATA / "tagger.npz"
SCALE = 8  # Score points per unit of natural log odds.
FLOOR = -10 * SCALE  # No candidate scores lower out of context, so context can still choose it.
CANDIDATES = 5  # Tags that a word can take.

_SLOT_BITS = 22
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CLASSIFIERS = ("guesser", "first_pass", "second_pass")


class Candidates(NamedTuple):
    """A column per word or token, and a row per candidate tag, the likeliest first."""

    tags: Ints
    scores: Ints  # The log odds against the likeliest.

    @classmethod
    def from_scores(cls, scores: Ints) -> "Candidates":
        """From a row per word, with a score for every tag. Ties go to the earlier tag."""
        relative = np.maximum(scores - scores.max(axis=1, keepdims=True), -500).astype(np.int16)
        # With the tag in the low bits, a plain sort does the work of a slow argsort.
        ranked = np.sort(-relative * 64 + np.arange(len(TAGS), dtype=np.int16))[:, :CANDIDATES].T
        tags, costs = ranked % 64, np.minimum(ranked // 64, -FLOOR)
        return cls(tags.astype(np.uint8, order="C"), (-costs).astype(np.int8, order="C"))

    def take(self, columns: Ints, count: int = CANDIDATES) -> "Candidates":
        return Candidates(*(rows[:count].take(columns, axis=1) for rows in self))


@dataclass(frozen=True)
class Linear:
    """A linear classifier over hashed features."""

    slots: Ints  # The features that have weights, in ascending order.
    weights: Ints  # Per feature and tag.

    def score_all(self, features: list[Ints]) -> Ints:
        """A row per item, with a score for every tag."""
        scores = np.zeros((len(features[0]), len(TAGS)), np.int16)
        for slots in features:
            scores += self._rows.take(self._row_of.take(slots), axis=0)
        return scores

    def rescore(self, candidates: Candidates, features: list[Ints]) -> Ints:
        """The candidates' scores with the weights of these features added."""
        tags, scores = candidates.tags.astype(np.intp), candidates.scores.astype(np.int16)
        for slots in features:
            scores += self._rows.take(self._row_of.take(slots) * np.intp(len(TAGS)) + tags)
        return scores

    @cached_property
    def _rows(self) -> Ints:
        """The weights, after a row of zeros for the features that have none."""
        return np.pad(self.weights, ((1, 0), (0, 0)))

    @cached_property
    def _row_of(self) -> Ints:
        """Per slot: its row of `_rows`. The smaller this table, the more of it stays in cache."""
        rows = np.zeros(1 << _SLOT_BITS, np.min_scalar_type(len(self.slots)))
        rows[self.slots] = np.arange(1, len(self.slots) + 1)
        return rows


class Lexicon(NamedTuple):
    words: pa.StringArray  # The first stands for every unknown word.
    candidates: Candidates


class Model(NamedTuple):
    lexicon: Lexicon
    guesser: Linear  # Scores unknown words by their spelling.
    first_pass: Linear
    second_pass: Linear


def hash_features(*templates: Sequence[Ints]) -> list[Ints]:
    """For each list of columns, a slot per row that stands for the row's values together."""
    features: list[Ints] = []
    for number, columns in enumerate(templates, 1):
        state = np.full(len(columns[0]), number * 0x2545F4914F6CDD1D % 2**64, np.uint64)
        for column in columns:
            np.add(state, column, out=state, dtype=np.uint64, casting="unsafe")
            state *= _MULTIPLIER
        state >>= np.uint64(64 - _SLOT_BITS)
        features.append(state.view(np.int64))
    return features


def save_model(model: Model, path: Path) -> None:
    words = "\n".join(model.lexicon.words.to_pylist()).encode()
    arrays = {"words": np.frombuffer(words, np.uint8), **model.lexicon.candidates._asdict()}
    for name in _CLASSIFIERS:
        arrays[f"{name}_gaps"] = np.diff(getattr(model, name).slots, prepend=0).astype(np.int32)
        arrays[f"{name}_weights"] = getattr(model, name).weights
    np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load_model(path: Path = BUNDLED) -> Model:
    with np.load(path) as arrays:
        words = pa.array(arrays["words"].tobytes().decode().split("\n"))
        classifiers = (
            Linear(np.cumsum(arrays[f"{name}_gaps"]), arrays[f"{name}_weights"])
            for name in _CLASSIFIERS
        )
        return Model(Lexicon(words, Candidates(arrays["tags"], arrays["scores"])), *classifiers)
