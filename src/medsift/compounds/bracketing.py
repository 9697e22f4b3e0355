"""Brackets compounds of three or more nouns: [lung cancer] risk, stroke [risk factor].

A small neural network decides for three neighbours whether the left two belong together. It sees
how often each two of them are used as a phrase (the adjacency and dependency models of Lauer 1995,
with the surface clues of Nakov and Hearst 2005), and each word's vector. A longer compound is
read through a sliding window of three, joining two neighbours at a time (Barker 1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.compounds.features import WORD_VECTORS, word_vectors
from medsift.compounds.phrases import USES, PhraseCounts, bundled_counts, word_keys
from medsift.core.arrays import Bools, Floats, Ints, matches, offsets_of, owners, ranges
from medsift.core.bundled import DATA
from medsift.core.saving import load_model, save_model
from medsift.text.keys import Keys

BUNDLED_MODEL = DATA / "bracketing_model.zip"
KIND, FORMAT_VERSION = "bracketer", 1
LEVELS = pa.list_(pa.struct({"modifier": pa.string(), "head": pa.string()}))

LABEL = r"^([A-Za-zα-ω]|[IVX]{1,4}[abAB]?|\d{1,2}[A-Za-z]?)$"  # vitamin D, complex II, type 2
NAMED_BY_LETTER = "(?i)^(cell|lymphocyte|chain|subunit|value|test|phase|wave|box)s?$"
_LINKS = "^(of|in|and|to|for|on|with|by)$"
_SHAPES = (r"\d", r"\d|.[A-Z]", "ing$", "(tion|sis|ment|[ae]nce|ity)s?$", "(er|or|ant|ase)s?$")
LONGEST_NAME = 5  # Words.

NETWORKS, HIDDEN, PASSES, DECAY = 8, 24, 25, 0.4
VECTOR_SCALE = 1.6  # Beside counts of unit variance.


@dataclass(frozen=True)
class Words:
    """Words in a row, with all that is needed of each distinct one."""

    distinct: pa.StringArray
    word: Ints
    keys: Keys  # Per word.

    @classmethod
    def of(cls, words: pa.StringArray) -> Self:
        encoded = pc.dictionary_encode(words)
        word = encoded.indices.to_numpy()
        return cls(encoded.dictionary, word, word_keys(encoded.dictionary)[word])

    @cached_property
    def shapes(self) -> Bools:
        return np.column_stack([matches(self.distinct, shape) for shape in _SHAPES])

    @cached_property
    def last_noun(self) -> Ints:
        """Per word: its own place, or for a label that of the word which it labels."""
        return np.maximum.accumulate(np.where(self.matching(LABEL), 0, np.arange(len(self.word))))

    def matching(self, pattern: str) -> Bools:
        return matches(self.distinct, pattern)[self.word]

    def text(self, first: Ints, stop: Ints) -> pa.StringArray:
        words = self.distinct.take(self.word[ranges(first, stop - first)])
        return pc.binary_join(pa.ListArray.from_arrays(offsets_of(stop - first), words), " ")


@dataclass(frozen=True)
class Bracketer:
    """`corpus` holds phrase counts that are added to the bundled ones."""

    parts: dict[str, Floats]  # The network's weights.
    corpus: PhraseCounts | None = None

    @classmethod
    def fit(cls, compounds: Sequence[str], is_left: Bools, weights: Floats) -> Self:
        """From compounds of three words. Several small networks are averaged, side by side."""
        from sklearn.neural_network import MLPClassifier  # Predicting needs no slow import.

        words = Words.of(pc.utf8_split_whitespace(pa.array(compounds, pa.string())).values)
        evidence, heads = cls({})._evidence(words, windows_of_three(len(compounds)))
        mean, spread = evidence.mean(axis=0), evidence.std(axis=0).clip(min=0.3)
        vectors = _word_vectors(words.distinct)[heads].reshape(len(heads), -1)
        inputs = np.hstack([(evidence - mean) / spread, vectors])
        networks = [
            MLPClassifier(HIDDEN, alpha=DECAY, batch_size=min(64, len(inputs)), random_state=seed)
            for seed in range(NETWORKS)
        ]
        for network in networks * PASSES:
            network.partial_fit(inputs, is_left, weights, classes=[False, True])
        counts, by_word = np.split(np.hstack([each.coefs_[0] for each in networks]), [len(mean)])
        biases = np.concatenate([each.intercepts_[0] for each in networks])
        parts = {
            "counts": counts / spread[:, None],
            "words": by_word.reshape(3, -1, len(biases)).astype(np.float16),
            "biases": biases - (mean / spread) @ counts,
            "output": np.concatenate([each.coefs_[1].ravel() for each in networks]) / NETWORKS,
            "intercept": np.mean([each.intercepts_[1] for each in networks], axis=0),
        }
        return cls(parts)

    def save(self, path: str | Path) -> None:
        save_model(path, KIND, FORMAT_VERSION, self.parts)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(load_model(path, KIND, FORMAT_VERSION))

    def with_corpus(self, corpus: PhraseCounts) -> Self:
        return replace(self, corpus=corpus)

    def chance_of_left(self, words: Words, windows: Ints) -> Floats:
        """A window is four places in `words`: the start of three neighbours, and their end."""
        evidence, heads = self._evidence(words, windows)
        hidden = evidence @ self.parts["counts"] + self.parts["biases"]
        used, rows = np.unique(heads, return_inverse=True)
        vectors = _word_vectors(words.distinct.take(used))
        for place, weights in enumerate(self.parts["words"].astype(np.float32)):
            hidden += (vectors @ weights)[rows.reshape(heads.shape)[:, place]]
        logits = np.maximum(hidden, 0) @ self.parts["output"] + self.parts["intercept"]
        chances: Floats = 1 / (1 + np.exp(-logits.astype(float)))
        return chances

    def bracket(self, compounds: pa.ListArray) -> pa.RecordBatch:
        """Each compound is a list of two or more units, whose words are parted by single spaces.

        `levels` lists the modifier and head of the whole, and then of each part in brackets.
        """
        units = pc.split_pattern(compounds.flatten(), " ")
        words, unit_offsets = Words.of(units.flatten()), units.offsets.to_numpy()
        owner = owners(compounds.value_lengths().to_numpy())
        first, stop = unit_offsets[:-1], unit_offsets[1:]
        groups = [(first[stop - first > 1], stop[stop - first > 1])]
        joins = [np.empty((4, 0), int)]
        while len(owner):
            left = self._next_joins(words, owner, first, stop)
            joins.append(np.array([owner[left], first[left], stop[left], stop[left + 1]]))
            stop = stop.copy()
            stop[left] = stop[left + 1]
            going = np.bincount(owner)[owner] > 2
            groups.append((first[left[going[left]]], stop[left[going[left]]]))
            going[left + 1] = False
            owner, first, stop = owner[going], first[going], stop[going]
        return _bracketed(words, np.hstack(joins[::-1]), np.hstack(groups), len(compounds))

    def _next_joins(self, words: Words, owner: Ints, first: Ints, stop: Ints) -> Ints:
        """In each compound, the first part that belongs with the next, or else the last but one."""
        has_next = np.append(owner[1:] == owner[:-1], False)
        wide = np.flatnonzero(has_next & np.roll(has_next, -1))
        joins = has_next.copy()
        if len(wide):
            windows = np.column_stack([first[wide], stop[wide], stop[wide + 1], stop[wide + 2]])
            joins[wide] = self.chance_of_left(words, windows) > 0.5
        places = np.flatnonzero(joins)
        return places[np.diff(owner[places], prepend=-1) > 0]

    def _evidence(self, words: Words, windows: Ints) -> tuple[Floats, Ints]:
        """The counts and word shapes of each window, and its three head words."""
        heads = np.maximum(words.last_noun[windows[:, 1:] - 1], windows[:, :3])
        one, two, three = (words.keys[head] for head in heads.T)
        pairs = [
            np.maximum(self._count(one + two), self._count(words.keys.join(*windows[:, ::2].T))),
            np.maximum(self._count(two + three), self._count(words.keys.join(*windows[:, 1::2].T))),
            self._count(one + three),
        ]
        counts = np.log1p(np.hstack([*pairs, *map(self._count, (one, two, three))]))
        word = words.word[heads]
        flags = [pair.any(axis=1) for pair in pairs] + [words.shapes[each] for each in word.T]
        return np.column_stack([counts, *flags]), word

    def _count(self, phrases: Keys) -> Floats:
        counts = bundled_counts()[phrases]
        if self.corpus:
            counts += self.corpus[phrases]
            counts[:, USES.index("name")] = counts[:, USES.index("name")] > 0
        return counts


@cache
def bundled_bracketer() -> Bracketer:
    """Fitted by tools/train_compound_models.py."""
    return Bracketer.load(BUNDLED_MODEL)


def windows_of_three(count: int) -> Ints:
    """For words that come three at a time."""
    return 3 * np.arange(count)[:, None] + np.arange(4)


def split_units(compounds: pa.StringArray) -> pa.ListArray:
    """The units of compounds that come with no sentence, as mining would have found them.

    A name with a label, an adjective or a preposition in it is one unit, unless it is the whole.
    """
    split = pc.split_pattern(compounds, " ")
    words, offsets = Words.of(split.flatten()), split.offsets.to_numpy()
    owner, places = owners(np.diff(offsets)), np.arange(offsets[-1])
    start, end = offsets[owner], offsets[owner + 1]
    label, link = words.matching(LABEL), words.matching(_LINKS)
    uses = bundled_counts()[words.keys]
    no_noun = label | link | (uses[:, USES.index("adjective")] > uses[:, USES.index("alone")])
    odd_before, joined = offsets_of(no_noun), np.zeros(len(places) + 1, bool)
    for size in range(LONGEST_NAME, 1, -1):
        first = places[(places + size <= end) & (size < end - start)]
        free = ~joined[first] & ~joined[first + size] & ~link[first] & ~link[first + size - 1]
        first = first[free & (odd_before[first + size] > odd_before[first])]
        first = first[bundled_counts().count(words.keys.join(first, first + size), "name") > 0]
        first = first[np.diff(first, prepend=-size) >= size]
        joined[ranges(first + 1, np.full(len(first), size - 1))] = True
    joined = joined[:-1]
    loose = label & ~joined & ~np.roll(joined, -1) & (end - start > 2)
    names_next = np.roll(words.matching(NAMED_BY_LETTER), -1) & (places + 1 < end)
    forward = loose & ((places == start) | names_next)
    joined |= (loose & ~forward) | link | np.roll(forward | link, 1)
    joined[offsets[:-1]] = False
    whole = np.bincount(owner, ~joined, len(compounds)) < 2
    joined[offsets[1:][whole] - 1] = False
    first = np.flatnonzero(~joined)
    units = words.text(first, np.append(first[1:], len(places))[: len(first)])
    return pa.ListArray.from_arrays(offsets_of(~joined)[offsets], units)


def _word_vectors(words: pa.StringArray) -> Floats:
    return VECTOR_SCALE * word_vectors(WORD_VECTORS)[0].phrases(words)


def _bracketed(words: Words, joins: Ints, groups: Ints, count: int) -> pa.RecordBatch:
    """`joins` are, last first, the compound, first, middle and stop. `groups` take brackets."""
    owner, first, middle, stop = joins[:, np.argsort(joins[0], kind="stable")]
    offsets = offsets_of(np.bincount(owner, minlength=count))
    top = offsets[:-1]
    modifiers, heads = words.text(first, middle), words.text(middle, stop)
    levels = pa.StructArray.from_arrays([modifiers, heads], fields=list(LEVELS.value_type))
    opening, closing = (
        pc.binary_repeat(mark, np.bincount(places, minlength=len(words.word)))
        for mark, places in (("[", groups[0]), ("]", groups[1] - 1))
    )
    marked = pc.binary_join_element_wise(opening, words.distinct.take(words.word), closing, "")
    by_compound = pa.ListArray.from_arrays(offsets_of(stop[top] - first[top]), marked)
    columns = {
        "compound": words.text(first[top], stop[top]),
        "bracketing": pc.binary_join(by_compound, " "),
        "modifier": modifiers.take(top),
        "head": heads.take(top),
        "levels": pa.ListArray.from_arrays(offsets, levels),
    }
    return pa.record_batch(columns)
