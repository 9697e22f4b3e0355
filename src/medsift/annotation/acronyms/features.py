"""What the scorer knows about a proposed long form: counts and flags, with a value for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from medsift.annotation.acronyms.alignment import Alignments
from medsift.annotation.acronyms.candidates import Candidates, Layout
from medsift.annotation.acronyms.windows import Char, Piece, Windows
from medsift.core.arrays import Bools, Ints, matches, owners, ranges

Features = dict[str, NDArray[Any]]  # Counts or flags.

LOOK_AHEAD = 5_000  # Characters in which to look for a second use. Few abstracts are longer.

_IS_VOWEL = np.isin(np.arange(256), list(b"aeiouy"))
_ENDS_PREFIX = np.isin(np.arange(256), list(b"oiyl"))  # phospho-, tri-, poly-, methyl-


class Evidence:
    """Arrays about letters have a row per letter of the short form and a column per proposal."""

    def __init__(self, letters: Ints, kinds: Ints, windows: Windows, found: Alignments) -> None:
        self.windows, self.pieces, self.found = windows, windows.pieces, found
        self.letters = np.ascontiguousarray(letters[found.window].T)
        kinds = np.ascontiguousarray(kinds[found.window].T)
        self.upper, self.lower = kinds == Char.UPPER, kinds == Char.LOWER
        self.digit = kinds == Char.DIGIT
        self.plural = np.zeros_like(self.lower)
        self.plural[-1] = self.lower[-1] & (self.letters[-1] == ord("s"))

        column = np.ascontiguousarray(found.column.T)
        self.matched = column > 0
        self.place = column + found.window * windows.key.shape[1]
        self.home = np.searchsorted(self.pieces.start, self.place, "right") - 1
        self.home[~self.matched] = -1
        self.depth = self.place - self.pieces.start[self.home]  # Characters into its piece.
        self.initial = self.matched & (self.depth == 0)

        # The pieces of all proposals, end to end.
        sizes = self.pieces.stop[found.first] - found.first
        self.owner, self.piece = owners(sizes), ranges(found.first, sizes)
        self.skipped = (self.home[:, self.owner] != self.piece).all(axis=0)

    def features(self) -> Features:
        return self._letters() | self._skips() | self._start() | self._shape()

    def _count(self, pieces: Bools) -> Ints:
        return np.bincount(self.owner[pieces], minlength=len(self.found.first)).astype(np.int8)

    def _letters(self) -> Features:
        """Where each letter of the short form was found.

        A letter is a piece's initial, or inner, or unmatched. An inner one is adjacent to the
        letter before it, or loose (further on in that piece), or headless (first in its piece).
        """
        key, pieces, place, initial = self.windows.key, self.pieces, self.place, self.initial
        upper, lower, digit, plural = self.upper, self.lower, self.digit, self.plural
        previous = np.zeros_like(place)
        previous[1:] = np.maximum.accumulate(place * self.matched)[:-1]
        kind, length = pieces.kind[self.home], pieces.length[self.home]
        inner = self.matched & ~initial
        headless = inner & (previous < place - self.depth)
        adjacent = inner & (previous == place - 1)
        in_symbol = inner & (self.windows.kind.take(place) != Char.LOWER) & (length < 6)
        loose = inner & ~headless & ~adjacent & ~in_symbol & ~plural
        far = (loose | headless) & ~in_symbol & ~plural
        moved = (~self.matched | headless | loose) & self._spare_initials()
        missing = ~self.matched & ~moved
        counts = {
            "initial, capital": initial & upper,
            "initial, small": initial & lower,
            "initial, digit": initial & digit,
            "initial of a function word": initial & _is_function(kind),
            "match in brackets": self.matched & (kind == Piece.ASIDE),
            "inner, adjacent capital": adjacent & upper & ~in_symbol,
            "inner, adjacent small": adjacent & lower,
            "inner, in a symbol": in_symbol,
            "inner, plural": inner & plural & (self.depth == length - 1),
            "inner, loose capital": loose & upper,
            "inner, loose small": loose & lower,
            "inner, loose in the first piece": loose & (self.home == self.found.first),
            "inner, its initial unused": headless & ~plural,
            "inner, vowel": far & _IS_VOWEL[self.letters],
            "inner, after a prefix": far & _ENDS_PREFIX[key.take(place - 1)],
            "inner, near the end": far & (length - self.depth < 4),
            "inner, of a long word": far & (length > 10),
            "moved": moved & ~self.matched,
            "moved, also inner": moved & self.matched,
            "missing capital": missing & upper,
            "missing small": missing & lower & ~plural,
            "missing digit": missing & digit,
            "missing plural": missing & plural,
        }
        return {name: flags.sum(axis=0, dtype=np.int8) for name, flags in counts.items()} | {
            "first letter inner": inner[0],
            "first letter missing": missing[0],
            "first letter moved": moved[0],
            "last letter missing": missing[-1],
            "last capital is no initial": ~initial[-1] & upper[-1],
            "half missing": 2 * missing.sum(axis=0) >= len(missing),
            "none missing": ~missing.any(axis=0),
            "only digits missing": ~(missing & ~digit & ~plural).any(axis=0),
            "all initials": (initial | plural).all(axis=0),
            "all initials or adjacent": (initial | plural | adjacent | moved).all(axis=0),
            "copies a symbol": (in_symbol[1:] & adjacent[1:]).all(axis=0) & (len(inner) > 1),
        }

    def _spare_initials(self) -> Bools:
        """Which letters start a piece that nothing matched, as when words change order."""
        spare = self.skipped & (self.pieces.kind[self.piece] < Piece.LINKING)
        owner, start = self.owner[spare], self.pieces.start[self.piece[spare]]
        letters = self.letters[:, owner]
        same = (letters == self.windows.key.take(start)) | (
            letters == self.windows.symbol.take(start)
        )
        row, column = np.nonzero(same)
        found = np.zeros_like(self.matched)
        found[row, owner[column]] = True
        return found

    def _skips(self) -> Features:
        """What the long form holds that the short form does not account for."""
        pieces, skipped, count = self.pieces, self.skipped, self._count
        kind, opens_word = pieces.kind[self.piece], pieces.opens_word[self.piece]
        start = pieces.start[self.piece]
        is_first = self.piece == self.found.first[self.owner]
        word = np.cumsum(opens_word | is_first)
        idle = (kind == Piece.WORD) & (np.bincount(word, ~skipped)[word] == 0)
        trailing = self.piece > self.home.max(axis=0)[self.owner]
        mark = self.windows.key.take(start - 2) * (opens_word & ~is_first)
        words, idle_words = count(opens_word | is_first), count(idle)
        return {
            "skipped words": idle_words,
            "skipped words, any": idle_words > 0,
            "skipped words, half": 2 * idle_words >= words,
            "skipped words at the end": count(idle & trailing),
            "skipped first word": count(idle & is_first),
            "skipped first piece": count(skipped & is_first & ~idle),
            "skipped parts": count(skipped & ~idle & (kind <= Piece.PART)),
            "skipped numbers": count(skipped & (kind == Piece.NUMBER)),
            "skipped parts at the end": count(trailing & ~idle & (kind <= Piece.NUMBER)),
            "skipped linking words": count(skipped & (kind == Piece.LINKING)),
            "skipped clause words": count(skipped & (kind == Piece.CLAUSE)),
            "skipped function words at the end": count(trailing & _is_function(kind)),
            "skipped brackets": count(skipped & (kind == Piece.ASIDE) & opens_word) > 0,
            "commas": count(mark == ord(",")),
            "colons": count((mark == ord(";")) | (mark == ord(":"))),
            "one word": words == 1,
            "only short pieces": count(pieces.length[self.piece] > 3) == 0,
        }

    def _start(self) -> Features:
        """Whether a name could begin where the long form does."""
        key, char, pieces = self.windows.key, self.windows.kind, self.pieces
        first, before = self.found.first, self.found.first - 1
        start, kind, length = pieces.start[first], pieces.kind[first], pieces.length[first]
        start_before, kind_before = pieces.start[before], pieces.kind[before]
        rank = first - np.searchsorted(pieces.window, self.found.window)
        opens_word = pieces.opens_word[first]
        inside = ~opens_word & (rank > 0)
        after_function = (rank == 0) | _is_function(kind_before)
        after_mark = opens_word & (char.take(start - 2) <= Char.MARK)
        after_word = opens_word & ~after_function & ~after_mark
        after_capital = after_word & (char.take(start_before) == Char.UPPER)
        after_slash = key.take(start - 1) == ord("/")
        after_bracket = inside & (kind_before == Piece.ASIDE)
        same_initial = key.take(start_before) == self.letters[0]
        capital = char.take(start) == Char.UPPER
        capitals = capital & (char.take(start + 1) == Char.UPPER)
        return {
            "starts the phrase": after_function & (rank < 2),
            "starts with a function word": _is_function(kind),
            "starts with a number": kind == Piece.NUMBER,
            "starts with a bracket": kind == Piece.ASIDE,
            "starts with a short prefix": (length < 3) & (char.take(start + length) == Char.MARK),
            "starts with a capital": capital & (rank > 0),
            "starts with a word in capitals": capitals & (length > 4),
            "starts inside a word": ~opens_word,
            "starts after a slash or bracket": after_slash | after_bracket,
            "starts after a short prefix": inside & (pieces.length[before] < 3),
            "starts after a number": inside & (kind_before == Piece.NUMBER),
            "starts without a gap": char.take(start - 1) >= Char.DIGIT,
            "starts after a function word": opens_word & after_function,
            "starts after a mark": after_mark,
            "starts after a capitalised word": after_capital & capital,
            "starts after the same initial": after_word & same_initial,
            "hardly longer": key.shape[1] - start % key.shape[1] <= 2 * len(self.letters),
            "shortfall": self.found.shortfall.astype(np.int8),
        }

    def _shape(self) -> Features:
        """The short form by itself."""
        size = np.full(len(self.found.first), len(self.letters))
        return {
            "short: one letter": size == 1,
            "short: two letters": size == 2,
            "short: no capital": ~self.upper.any(axis=0),
            "short: like a word": self.lower[1:].all(axis=0) & (size > 3),
            "short: all capitals": (self.upper | self.plural).all(axis=0),
        }


def _is_function(kind: Ints) -> Bools:
    return (kind >= Piece.LINKING) & (kind <= Piece.CLAUSE)


def context_features(
    candidates: Candidates, texts: Sequence[str], candidate: Ints, aligned: Features
) -> Features:
    """For each proposal, given its candidate and alignment."""
    used_again, several_words, hanging, glued, conjunct, goes_on = (
        each[candidate] for each in _facts(candidates, texts)
    )
    layout = candidates.layout[candidate]
    enclosed = layout >= Layout.REVERSED
    loose = ~aligned["all initials or adjacent"]
    unfinished = aligned["last capital is no initial"]
    return {
        "short: used again": used_again,
        "short: several words": several_words,
        "ends with a hyphen": hanging,
        "bracket glued to the next word": glued,
        "unfinished, before a conjunction": unfinished & conjunct,
        "unfinished, before the last letter's word": unfinished & goes_on,
        "loose, and never used again": loose & ~used_again,
        "loose, and like a word": loose & aligned["short: like a word"],
        "loose, and enclosed": loose & enclosed,
        "enclosed, but starts late": enclosed & ~aligned["starts the phrase"],
        **{f"layout: {each.name.lower()}": layout == each for each in Layout if each},
        "bias": np.ones(len(layout), bool),
    }


def _facts(candidates: Candidates, texts: Sequence[str]) -> list[Bools]:
    shorts = pa.array(candidates.short, pa.string())
    singulars = [short.removesuffix("s") for short in candidates.short]
    own = [texts[row] for row in candidates.row.tolist()]
    ends = candidates.site + np.asarray(pc.utf8_length(shorts))
    again = map(str.find, own, singulars, ends.tolist(), (ends + LOOK_AHEAD).tolist())
    after = [text[end : end + 6] for text, end in zip(own, ends.tolist(), strict=True)]
    following, singular = pa.array(after, pa.string()), pa.array(singulars, pa.string())
    next_initial = pc.utf8_upper(pc.utf8_slice_codeunits(following, 2, 3))
    return [
        (np.fromiter(again, int) > 0) & (np.asarray(pc.utf8_length(singular)) > 1),
        matches(shorts, " "),
        np.array([phrase[-1:] == "-" for phrase in candidates.phrase], bool),
        matches(following, r"^[)\]]\pL"),
        matches(following, "^. (and|or) "),
        np.asarray(pc.equal(next_initial, pc.utf8_slice_codeunits(singular, -1))),
    ]
