"""Tokenised documents as integer columns over one vocabulary."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, any_of, offsets_of, owners, ranges
from medsift.core.strings import joined
from medsift.text.keys import Hashes, Keys

_PER_TOKEN = ("word", "start", "spaced", "opens_sentence", "tag")


@dataclass(frozen=True)
class Tokens:
    """Some thousands of documents. Compute once per entry of `words`, then gather by `word`."""

    ids: pa.StringArray  # One per document.
    lengths: Ints  # Tokens per document.
    words: pa.StringArray  # The distinct tokens, as written.
    word: Ints  # Per token: its place in `words`.
    start: Ints  # Per token: its first character's place in `title + " " + abstract`.
    spaced: Bools  # Per token: white space comes before it.
    opens_sentence: Bools  # Per token. A title's and an abstract's first token always do.
    tag: Ints  # Per token: its place in `tags.TAGS`. All zero until tagged.

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def document(self) -> Ints:
        """Per token: its document's place in `ids`."""
        return owners(self.lengths)

    @cached_property
    def sentence(self) -> Ints:
        """Per token: its sentence's number, counted over all these documents."""
        return np.cumsum(self.opens_sentence, dtype=np.int32) - 1

    @cached_property
    def sentence_offsets(self) -> Ints:
        """Each sentence's first token, then the number of tokens."""
        return np.append(np.flatnonzero(self.opens_sentence), len(self))

    def end(self, places: Ints) -> Ints:
        """For each of these tokens: the place just past its last character."""
        return np.add(self.start[places], self._word_lengths[self.word[places]])

    def sentence_in_document(self, places: Ints) -> Ints:
        """For each of these tokens: its sentence's number, counted within its document."""
        first_token = offsets_of(self.lengths)[self.document[places]]
        return np.subtract(self.sentence[places], self.sentence[first_token])

    def select(self, keep: Bools) -> "Tokens":
        """Only the documents marked. `words` is shared, so some entries may go unused."""
        if keep.all():
            return self
        kept = np.repeat(keep, self.lengths)
        columns = {name: getattr(self, name)[kept] for name in _PER_TOKEN}
        return Tokens(self.ids.filter(keep), self.lengths[keep], self.words, **columns)

    def text(self, starts: Ints, stops: Ints) -> pa.StringArray:
        """Each span of tokens as it was written, with white space reduced to single spaces."""
        offsets = offsets_of(stops - starts)
        positions = ranges(starts, stops - starts)
        spaced = self.spaced.take(positions)
        spaced[offsets[:-1][stops > starts]] = False
        pieces = self.word.take(positions) + np.int32(len(self.words)) * spaced
        return joined(self._words_then_spaced.take(pieces), offsets)

    def among(self, chosen: Collection[str]) -> Bools:
        """Per entry of `words`: it is one of a few. Their keys compare faster than their text."""
        return any_of(self._word_keys, Keys.of(pa.array(chosen, pa.string())).value)

    @cached_property
    def _word_keys(self) -> Hashes:
        return Keys.of(self.words).value

    @cached_property
    def _word_lengths(self) -> Ints:
        return np.asarray(pc.utf8_length(self.words))

    @cached_property
    def _words_then_spaced(self) -> pa.StringArray:
        return pa.concat_arrays([self.words, pc.binary_join_element_wise("", self.words, " ")])
