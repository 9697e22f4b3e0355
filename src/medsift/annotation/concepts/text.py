"""Tokens as the concept linker reads them: cut at hyphens, and without their punctuation."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Bools, Ints, among, encode, matches
from medsift.ontology.lexicon import KeyedText
from medsift.text.atoms import WORDS
from medsift.text.keys import paired
from medsift.text.spans import split_at_signs
from medsift.text.tokens import Tokens

_JOINERS = "-/:‐‑‒–—−"


@dataclass(frozen=True)
class Text:
    """A place is a word or a piece of one: "cisplatin-induced" has two."""

    pieces: Tokens
    keyed: KeyedText

    @classmethod
    def of(cls, tokens: Tokens) -> "Text":
        pieces = split_at_signs(tokens, _JOINERS)
        keys, word = WORDS.token_keys(pieces.words, pieces.word)
        return cls(pieces, KeyedText.of(keys, word, pieces.sentence))

    def __len__(self) -> int:
        return len(self.keyed.token)

    @cached_property
    def word(self) -> Ints:
        """Per place: its place in `pieces.words`."""
        return self.pieces.word.take(self.keyed.token).astype(np.intp)

    @cached_property
    def adjoins(self) -> Bools:
        """Per place: the next one follows in the same sentence, with no sign between."""
        is_next: Bools = np.diff(self.keyed.token, append=0) == 1
        return self.keyed.goes_on & is_next

    def tag(self, places: Ints) -> Ints:
        return self.pieces.tag.take(self.keyed.token.take(places, mode="clip"))

    def document(self, places: Ints) -> Ints:
        return self.pieces.document.take(self.keyed.token.take(places))

    def is_one_of(self, *words: str) -> Bools:
        """Per place."""
        return among(self.pieces.words, words).take(self.word)

    def may_start(self, never: Collection[str]) -> Bools:
        """For `KeyedText.match`: any word but these."""
        may_start = np.ones(len(self.keyed.keys.value), bool)
        may_start[: len(self.pieces.words)] = ~among(self.pieces.words, never)
        return may_start

    def sign_after(self, places: Ints, pattern: str) -> Bools:
        """Whether the piece after each place is a sign that matches."""
        after = self.pieces.word.take(self.keyed.token.take(places) + 1, mode="clip")
        signs = np.flatnonzero(self.keyed.keys.length[: len(self.pieces.words)] == 0)
        is_sign = np.zeros(len(self.pieces.words), bool)
        is_sign[signs] = matches(self.pieces.words.take(signs), pattern)
        return is_sign.take(after)

    def is_hyphenated(self, places: Ints) -> Bools:
        """Whether each place is joined to the next one by a hyphen."""
        after = self.keyed.token.take(places + 1, mode="clip")
        return self.sign_after(places, "^[-‐‑]$") & ~self.pieces.spaced.take(after)

    def token_ranges(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """The same ranges, counted in `pieces`."""
        return self.keyed.token.take(first), self.keyed.token.take(stop - 1) + 1

    def written(self, first: Ints, stop: Ints) -> pa.StringArray:
        return self.pieces.text(*self.token_ranges(first, stop))

    def distinct(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """Number the ranges by how they are written: each one's number, and a range for each."""
        start, end = self.token_ranges(first, stop)
        code = self.pieces.word.take(start).astype(np.uint64)
        longer, at = np.arange(len(first)), start
        while len(longer := longer[(more := at + 1 < end.take(longer))]):
            at = at[more] + 1
            step = 2 * self.pieces.word.take(at) + self.pieces.spaced.take(at)
            code[longer] = paired(code.take(longer) + np.uint64(1), step)
        return encode(code)
