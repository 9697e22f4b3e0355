"""Phrases as a matrix of characters, cut into the pieces that a short form takes letters from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.short_forms import CLAUSE_WORDS, LINKING_WORDS, SYMBOLS
from medsift.core.arrays import Bools, Ints
from medsift.text.transliteration import GREEK_LETTERS


class Char(IntEnum):
    SPACE, OPEN, CLOSE, QUOTE, MARK, DIGIT, LOWER, UPPER = range(8)


class Piece(IntEnum):
    """A piece is a run of letters or of digits. A capital after a small letter starts one too."""

    WORD = 0  # The first piece of an ordinary word.
    PART = 1  # A later piece of one.
    NUMBER = 2  # Digits, or the name of a Greek letter.
    LINKING = 3
    CLAUSE = 4
    ASIDE = 5  # In brackets.


_GREEK_INITIALS = {letter: name[0] for name, letter in GREEK_LETTERS.items()} | {"ß": "b"}
_TESTS = {
    Char.SPACE: str.isspace,
    Char.OPEN: "({".__contains__,
    Char.CLOSE: ")}".__contains__,
    Char.QUOTE: '"‘“'.__contains__,
    Char.DIGIT: str.isdigit,
    Char.UPPER: str.isupper,
    Char.LOWER: str.isalpha,
}


def _kind(char: str) -> Char:
    return next((kind for kind, test in _TESTS.items() if test(char)), Char.MARK)


def _key(char: str) -> int:
    """The byte that a character is compared by, whatever its case, accent or alphabet."""
    plain = unicodedata.normalize("NFKD", char)[0].lower()[0]
    code = ord(_GREEK_INITIALS.get(plain, plain))
    return code if code < 128 and plain.isalnum() == char.isalnum() else 128 + ord(char) % 128


# Latin, Greek and Cyrillic, then punctuation, superscripts and subscripts. The rest are marks.
_CODES = [*range(0x500), *range(0x2000, 0x20A0)]
_KINDS = np.full(_CODES[-1] + 2, Char.MARK, np.uint8)
_KINDS[_CODES] = [_kind(chr(code)) for code in _CODES]
_KEYS = np.full(len(_KINDS), ord("?"), np.uint8)
_KEYS[_CODES] = [_key(chr(code)) for code in _CODES]


def _word_kind(word: str) -> Piece:
    lists = {Piece.LINKING: LINKING_WORDS, Piece.CLAUSE: CLAUSE_WORDS, Piece.NUMBER: GREEK_LETTERS}
    return next((kind for kind, words in lists.items() if word in words), Piece.WORD)


_KNOWN = ["", *sorted({*SYMBOLS, *GREEK_LETTERS, *LINKING_WORDS, *CLAUSE_WORDS})]  # 0: unknown.
_KNOWN_ARRAY = pa.array(_KNOWN, pa.binary())
_WORD_KIND = np.array([_word_kind(word) for word in _KNOWN])
_SYMBOL = np.array([SYMBOLS.get(word, "") for word in _KNOWN], "S2").view(np.uint8).reshape(-1, 2)


@dataclass(frozen=True)
class Pieces:
    """The pieces of all windows, in order. Places count characters over the flattened matrix."""

    start: Ints
    length: Ints
    kind: Ints  # A `Piece`.
    window: Ints
    opens_word: Bools
    may_start: Bools  # A long form that starts here has balanced brackets.

    @cached_property
    def stop(self) -> Ints:
        """Per piece: the first piece of the next window."""
        return np.cumsum(np.bincount(self.window))[self.window]


@dataclass(frozen=True)
class Windows:
    """A row per phrase, aligned on the right, and a column per character."""

    key: Ints
    kind: Ints  # A `Char`.
    symbol: Ints  # A second key: "na" over the first two letters of "sodium". Mostly zero.
    pieces: Pieces


def read_characters(texts: Sequence[str], width: int) -> tuple[Ints, Ints]:
    """The keys and kinds of the characters of texts that are all `width` long."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).reshape(-1, width)
    places = codes.astype(np.intp)
    return _KEYS.take(places, mode="clip"), _KINDS.take(places, mode="clip")


def read_windows(phrases: Sequence[str], width: int) -> Windows:
    """The last characters of each phrase, between two spaces that keep the rows apart."""
    inner = width - 2
    key, kind = read_characters(
        [phrase[-inner:].rjust(inner + 1) + " " for phrase in phrases], width
    )
    start, stop = _cut(kind)
    known = _look_up(key, start, stop)
    symbol = np.zeros_like(key)
    symbol.put(start[known > 0, None] + np.arange(2), _SYMBOL[known[known > 0]])

    first, before = kind.take(start), kind.take(start - 1)
    opens_word = (before == Char.SPACE) | (before == Char.QUOTE)
    listed = _WORD_KIND[known]
    # "OF" links the words of a gene's name, but "A" and "IS" are symbols.
    is_plain = (kind.take(stop - 1) == Char.LOWER) | (
        (listed == Piece.LINKING) & (stop - start > 1)
    )
    is_function = (listed != Piece.WORD) & is_plain & opens_word & (kind.take(stop) == Char.SPACE)
    is_number = (first == Char.DIGIT) | (listed == Piece.NUMBER)
    depth, balanced = _brackets(kind, start)
    piece = np.select(
        [(depth > 0) | (first == Char.OPEN), is_number, is_function, opens_word],
        [Piece.ASIDE, Piece.NUMBER, listed, Piece.WORD],
        Piece.PART,
    )
    may_start = balanced & (start % width > 1)  # A word in the first column may have been cut.
    pieces = Pieces(start, stop - start, piece, start // width, opens_word, may_start)
    return Windows(key, kind, symbol, pieces)


def _cut(kind: Ints) -> tuple[Ints, Ints]:
    """Where pieces start and stop. A bracket that opens a word is one too, as in "(S)-ketamine"."""
    previous = np.roll(kind, 1)
    inside = (kind >= Char.DIGIT.value) | (
        (kind == Char.OPEN.value) & (previous == Char.SPACE.value)
    )
    continues = (kind == previous) | ((kind == Char.LOWER.value) & (previous == Char.UPPER.value))
    continues &= inside
    return np.flatnonzero(inside & ~continues), np.flatnonzero(np.roll(inside, 1) & ~continues)


def _brackets(kind: Ints, places: Ints) -> tuple[Ints, Bools]:
    """How many brackets close after each place, and whether all of them also open after it."""
    closed = (kind == Char.CLOSE.value).view(np.int8) - (kind == Char.OPEN.value).view(np.int8)
    depth, lowest = np.zeros_like(closed), np.zeros_like(closed)
    rows = closed.any(axis=1)
    depth[rows] = _from_right(np.add, closed[rows])
    lowest[rows] = _from_right(np.minimum, depth[rows])
    return depth.take(places), (depth.take(places) == 0) & (lowest.take(places) == 0)


def _from_right(operation: np.ufunc, matrix: Ints) -> Ints:
    """Each cell combined with all the cells to its right."""
    return operation.accumulate(matrix[:, ::-1], axis=1, dtype=matrix.dtype)[:, ::-1]


def _look_up(key: Ints, starts: Ints, stops: Ints) -> Ints:
    """Each piece's place among the known words, or 0."""
    offsets = pa.py_buffer(np.column_stack([starts, stops]).astype(np.int32))
    count = max(2 * len(starts) - 1, 0)
    pieces_and_gaps = pa.Array.from_buffers(pa.binary(), count, [None, offsets, pa.py_buffer(key)])
    places: Ints = pc.index_in(pieces_and_gaps, _KNOWN_ARRAY).fill_null(0).to_numpy()[::2]
    return places
