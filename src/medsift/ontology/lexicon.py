"""The lexicon, which finds names by their keys, and the matcher, which finds them in text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from medsift.core.arrays import Bools, Ints, offsets_of, owners, ranges
from medsift.text.atoms import WORDS, Normaliser
from medsift.text.keys import BASE, Hashes, Keys
from medsift.text.tokens import Tokens

PREFIX_BITS = 4  # The prefix filter has 2**4 bits for each bucket.
NAMES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Lexicon:
    """A hash table with an entry for each name, in arrays that need no work when loaded.

    The entries of one key lie together, in the order in which their names were given.
    """

    sizes: Ints  # Per bucket, which a key's top bits choose: its number of entries.
    check: NDArray[np.uint32]  # Per entry: the next 32 bits of its key.
    target: Ints  # Per entry: what the name stands for.
    prefixes: NDArray[np.uint8]  # A Bloom filter of every name's beginnings.
    normaliser: Normaliser = WORDS

    @classmethod
    def of(
        cls, names: pa.StringArray, targets: Ints | None = None, normaliser: Normaliser = WORDS
    ) -> "Lexicon":
        """A name's target is its place in `names`, unless given. Equal entries are kept once."""
        targets = np.arange(len(names), dtype=np.int32) if targets is None else targets
        bits = max(len(names).bit_length(), 10)
        prefixes = np.zeros(1 << (bits + PREFIX_BITS), bool)
        keys, has_key = np.zeros(len(names), np.uint64), np.zeros(len(names), bool)
        for first in range(0, len(names), NAMES_AT_ONCE):
            some = slice(first, first + NAMES_AT_ONCE)
            parts, offsets = normaliser.parts(names[some])
            begun = parts.join(offsets[owners(np.diff(offsets))], np.arange(offsets[-1]) + 1)
            prefixes[_top(begun.value, bits + PREFIX_BITS)] = True
            whole = begun[offsets[1:][np.diff(offsets) > 0] - 1]
            keys[some][np.diff(offsets) > 0] = whole.value
            has_key[some][np.diff(offsets) > 0] = whole.length > 0

        codes = _top(keys, bits + 32)
        by_target = np.lexsort((targets, codes))
        repeats = (np.diff(codes[by_target]) == 0) & (np.diff(targets[by_target]) == 0)
        has_key[by_target[1:][repeats]] = False
        order = np.flatnonzero(has_key)[np.argsort(codes[has_key], kind="stable")]
        sizes = np.bincount(codes[order] >> 32, minlength=1 << bits)
        return cls(
            sizes.astype(np.min_scalar_type(sizes.max())),
            codes[order].astype(np.uint32),
            targets[order],
            np.packbits(prefixes, bitorder="little"),
            normaliser,
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that has to be saved."""
        return {name: getattr(self, name) for name in ("sizes", "check", "target", "prefixes")}

    def find(self, keys: Hashes) -> Ints:
        """Each key's first entry, or -1."""
        codes = _top(keys, self._bits + 32)
        at, end = self._buckets.take(codes >> 32), self._buckets.take((codes >> 32) + 1)
        found = np.full(len(keys), -1, np.int32)
        which, check = np.arange(len(keys)), codes.astype(np.uint32)
        left = np.flatnonzero(at < end)
        while len(left):
            which, check, at, end = which[left], check[left], at[left], end[left]
            hit = self.check.take(at) == check
            found[which[hit]] = at[hit]
            at = self._next_key.take(at)
            left = np.flatnonzero(~hit & (at < end))
        return found

    def senses(self, firsts: Ints) -> tuple[Ints, Ints]:
        """All the entries of some keys, from their first: for each, which key, and the entry."""
        which = np.flatnonzero(firsts >= 0)
        counts = self._next_key[firsts[which]] - firsts[which]
        return np.repeat(which, counts), ranges(firsts[which], counts)

    def may_begin(self, keys: Hashes) -> Bools:
        """True for every name and beginning of one, and for a few other keys."""
        bit = _top(keys, self._bits + PREFIX_BITS)
        found: Bools = (self.prefixes.take(bit >> 3) >> (bit.astype(np.uint8) & 7) & 1).view(bool)
        return found

    @property
    def _bits(self) -> int:
        return len(self.sizes).bit_length() - 1

    @cached_property
    def _buckets(self) -> Ints:
        return offsets_of(self.sizes).astype(np.int32)

    @cached_property
    def _next_key(self) -> Ints:
        """Per entry: the first entry of the next key."""
        opens = np.ones(len(self.check) + 1, bool)
        opens[1:-1] = self.check[1:] != self.check[:-1]
        opens[self._buckets] = True
        firsts = np.flatnonzero(opens).astype(np.int32)
        return np.repeat(firsts[1:], np.diff(firsts))


class Matches(NamedTuple):
    first: Ints  # A token.
    stop: Ints  # One past the last token.
    entry: Ints  # The first entry of the key.


def find_names(tokens: Tokens, lexicon: Lexicon) -> Matches:
    """Every range of tokens whose key is a name's, in text order and the longest first.

    Ranges may overlap. They pass over punctuation, but never out of a sentence.
    """
    keys, word = lexicon.normaliser.token_keys(tokens.words, tokens.word)
    text = KeyedText.of(keys, word, tokens.sentence)
    first, stop, entry = text.match(lexicon)
    return Matches(text.token[first], text.token[stop - 1] + 1, entry)


@dataclass(frozen=True)
class KeyedText:
    """A text without its punctuation, ready for several lexicons. Places count its own tokens."""

    keys: Keys
    word: Ints  # Per place: its place in `keys`.
    token: Ints  # Per place: its place in the whole text.
    goes_on: Bools  # Per place: the next one is in the same sentence.

    @classmethod
    def of(cls, keys: Keys, word: Ints, sentence: Ints) -> "KeyedText":
        token = np.flatnonzero((keys.length > 0).take(word))
        sentence = sentence.take(token)
        goes_on = np.append(sentence[1:] == sentence[:-1], False)[: len(token)]
        return cls(keys, word.take(token).astype(np.intp), token, goes_on)

    def match(self, lexicon: Lexicon, may_start: Bools | bool = True) -> Matches:
        """All ranges grow together, a token at a time, while some name begins as they do.

        `may_start` can say, for each of `keys`, whether a range may start with it.
        """
        word, values, shifts = self.word, self.keys.value, self.keys.shift()
        first = np.flatnonzero((lexicon.may_begin(values) & may_start).take(word))
        newest = word.take(first)
        value, shift, entry = values.take(newest), shifts.take(newest), lexicon.find(values)
        entry = entry.take(newest)
        found: list[tuple[Ints, Ints, Ints]] = []
        while len(first) or not found:
            size, hit = len(found) + 1, np.flatnonzero(entry >= 0)
            found.append((first.take(hit), first.take(hit) + size, entry.take(hit)))
            newest = word.take(first + size, mode="clip")
            value += values.take(newest) * shift
            alive = np.flatnonzero(lexicon.may_begin(value) & self.goes_on[size - 1 :].take(first))
            first, value = first.take(alive), value.take(alive)
            shift, entry = shift.take(alive) * shifts.take(newest.take(alive)), lexicon.find(value)

        first, stop, entry = map(np.concatenate, zip(*reversed(found), strict=True))
        order = np.argsort(first, kind="stable")
        return Matches(first.take(order), stop.take(order), entry.take(order))

    def key(self, first: Ints, stop: Ints) -> Keys:
        """The key of each range of places."""
        offsets = offsets_of(stop - first)
        return self.keys[self.word[ranges(first, stop - first)]].join(offsets[:-1], offsets[1:])


def _top(keys: Hashes, bits: int) -> Ints:
    """A key's first letter sits in its lowest bits, so it is mixed upwards first."""
    return (keys * np.uint64(BASE) >> np.uint64(64 - bits)).view(np.int64)
