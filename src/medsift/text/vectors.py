"""Static word vectors, in three views.

tools/build_vectors.py distils two from the encoder all-mpnet-base-v2. `lexical` comes from its
middle layers, and says what kind of word it is. `topic` comes from its output, and says what the
word is about. `usage` is counted from abstracts by tools/count_vectors.py, and knows the drugs and
proteins that the encoder can only spell.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.arrays import Bools, Floats, Ints, matches, offsets_of, rewrite
from medsift.core.bundled import DATA
from medsift.core.hashing import HashTable
from medsift.text.keys import Keys
from medsift.text.transliteration import transliterate

BUNDLED = DATA / "word_vectors.parquet"
BUNDLED_USAGE = DATA / "usage_vectors.parquet"
STEP = 0.335  # In standard deviations: the best spacing of 16 levels for a normal variable.
LEVELS = 16  # Each number takes four bits.
NEIGHBOURS = 3  # On each side of an unknown word, in each order of the vocabulary.
LETTERS = 16  # Of a word's beginning or ending, which are compared.

View: TypeAlias = Literal["lexical", "topic", "usage"]
Strings: TypeAlias = Sequence[str] | pa.Array | pa.ChunkedArray

_BYTE_VALUES = (np.column_stack(np.divmod(np.arange(256), LEVELS)) - (LEVELS - 1) / 2).astype("f4")


class WordVectors:
    """`codes` has a row of bytes per word of `vocabulary`, with two numbers in each byte."""

    def __init__(self, vocabulary: pa.StringArray, codes: Ints) -> None:
        self.vocabulary, self._codes = vocabulary, codes
        self.width = 2 * codes.shape[1]

    def knows(self, words: Strings) -> Bools:
        """Which words have a vector of their own, or a singular that has."""
        return self._rows(_plain(words)) >= 0

    def words(self, words: Strings) -> Floats:
        """A unit row per word. An unknown word borrows from those that begin or end as it does."""
        rows, unknown, neighbours = self.look_up(words)
        vectors = self.decode(rows)
        vectors[unknown] = sum(weight[:, None] * self.decode(near) for near, weight in neighbours)
        return unit_rows(vectors)

    def look_up(self, words: Strings) -> tuple[Ints, Ints, list[tuple[Ints, Floats]]]:
        """Each word's row or -1, the unknown words, and the weighted rows that those borrow."""
        plain = _plain(words)
        rows = self._rows(plain)
        unknown = np.flatnonzero(rows < 0)
        return rows, unknown, list(self._neighbours(plain.take(unknown))) if len(unknown) else []

    def decode(self, rows: Ints, start: int = 0, stop: int | None = None) -> Floats:
        """These rows' vectors, or their numbers from one even place to another."""
        codes = self._codes[rows, start // 2 : (stop or self.width) // 2]
        vectors: Floats = _BYTE_VALUES.view(np.uint64).take(codes).view(np.float32)
        return vectors

    def phrases(self, phrases: Strings) -> Floats:
        """A unit row per phrase, from the mean of its words. One with no word gets zeros."""
        words, word, counts = split_phrases(phrases)
        vectors, starts = self.words(words), offsets_of(counts)[:-1]
        sums = np.zeros((len(counts), self.width), np.float32)
        for place in range(counts.max(initial=0)):
            longer = np.flatnonzero(counts > place)
            sums[longer] += vectors[word[starts[longer] + place]]
        return unit_rows(sums)

    def _rows(self, words: pa.StringArray) -> Ints:
        """Each word's place in the vocabulary, or else its singular's, or -1."""
        asked = pa.concat_arrays([words, pc.utf8_slice_codeunits(words, 0, -1)])
        own, singular = np.split(self._keys.find(Keys.of(asked).value), 2)
        np.copyto(own, singular, where=(own < 0) & matches(words, "(?s)...s$"))
        return own

    @cached_property
    def _keys(self) -> HashTable:
        return HashTable(Keys.of(self.vocabulary).value)

    def _neighbours(self, words: pa.StringArray) -> Iterator[tuple[Ints, Floats]]:
        """The nearest words in alphabetical and in rhyming order, with their weights.

        Each counts by the square of the letters that it shares, so "tofacitinib" takes after
        "imatinib", and "neuroimmunological" after "neuroimmune" and "immunological".
        """
        for spelt, (order, known) in zip(
            (words, pc.utf8_reverse(words)), self._orders, strict=True
        ):
            letters = _first_letters(spelt)
            place = np.searchsorted(known, letters)
            for step in range(-NEIGHBOURS, NEIGHBOURS):
                near = (place + step) % len(known)
                yield order[near], _shared_letters(letters, known[near]).astype(np.float32) ** 2

    @cached_property
    def _orders(self) -> list[tuple[Ints, np.ndarray]]:
        orders = []
        for spelt in (self.vocabulary, pc.utf8_reverse(self.vocabulary)):
            order = pc.sort_indices(spelt).to_numpy()
            orders.append((order, _first_letters(spelt.take(order))))
        return orders


@cache
def bundled_vectors(view: View = "lexical") -> WordVectors:
    table = pq.ParquetFile(BUNDLED_USAGE if view == "usage" else BUNDLED).read(
        ["word", view], use_threads=False
    )
    words, codes = (column.combine_chunks() for column in table.columns)
    return WordVectors(words, _byte_rows(codes))


def pack(vectors: Floats) -> pa.FixedSizeBinaryArray:
    """The codes of some vectors whose numbers all vary alike."""
    levels = np.clip(vectors // (STEP * vectors.std()) + LEVELS // 2, 0, LEVELS - 1).astype("u1")
    codes = levels[:, ::2] * LEVELS + levels[:, 1::2]
    return pa.array(map(bytes, codes), pa.binary(codes.shape[1]))


def split_phrases(phrases: Strings) -> tuple[pa.StringArray, Ints, Ints]:
    """The distinct lower-case words, the phrases' words among them, and how many each has."""
    chunks = pc.ascii_split_whitespace(_array(phrases))
    distinct = pc.dictionary_encode(chunks.flatten())
    parts = pc.split_pattern_regex(_plain(distinct.dictionary, gap=" "), r"(?:'s\b|[^\pL\pN])+")
    is_word = np.asarray(pc.not_equal(parts.values, ""))
    words = pc.dictionary_encode(parts.values.filter(is_word))
    per_chunk = pa.ListArray.from_arrays(offsets_of(is_word)[parts.offsets], words.indices)
    found = per_chunk.take(distinct.indices)
    counts = np.diff(found.offsets.to_numpy()[chunks.offsets.to_numpy()])
    return words.dictionary, found.flatten().to_numpy(), counts


def unit_rows(vectors: Floats) -> Floats:
    """Scales each row to length one, in place. A row of zeros stays as it is."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, None]
    return vectors


def _array(strings: Strings) -> pa.StringArray:
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()
    return pa.array(strings, pa.string())


def _plain(strings: Strings, gap: str = "") -> pa.StringArray:
    def spell_out(foreign: pa.StringArray) -> pa.StringArray:
        return pa.array([transliterate(each, gap) for each in foreign.to_pylist()], pa.string())

    written = _array(strings)
    return pc.utf8_lower(rewrite(written, ~np.asarray(pc.string_is_ascii(written)), spell_out))


def _first_letters(words: pa.StringArray) -> np.ndarray:
    cut = pc.binary_slice(pc.ascii_rpad(words, LETTERS, " ").cast(pa.binary()), 0, LETTERS)
    return _byte_rows(cut.cast(pa.binary(LETTERS))).view(f"S{LETTERS}").ravel()


def _shared_letters(first: np.ndarray, second: np.ndarray) -> Ints:
    left, right = (each.view(np.uint8).reshape(-1, LETTERS) for each in (first, second))
    shared: Ints = np.logical_and.accumulate(left == right, axis=1).sum(axis=1)
    return shared


def _byte_rows(column: pa.FixedSizeBinaryArray) -> Ints:
    width = column.type.byte_width
    return np.frombuffer(column.buffers()[1], np.uint8, len(column) * width).reshape(-1, width)
