"""Names as the words, affixes and patterns by which they are compared."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from medsift.core.arrays import Bools, Floats, Ints, matches, owners, ranges
from medsift.text.atoms import Phrases, standard_spellings
from medsift.text.keys import BASE, Hashes, Keys

Sparse: TypeAlias = Any

AFFIX_BITS = 18
MAX_NESTED_WORDS = 12
MAX_PREFIX, MIN_STEM = 12, 5  # In letters, as in "levo" and "bupivacaine".
_AFFIXES = [(-4, None), (-5, None), (-7, None), (0, 5), (0, 7)]  # With the mark of a word's edge.
_LABEL = "^(.?.?|[^a-z].*|alpha|beta|gamma|delta|type|member|human|iii|and|the|for|with)$"


@dataclass(frozen=True)
class Names:
    """A word here is an atom of the normaliser, so "CXCL16" is "cxcl" and "16"."""

    phrases: Phrases
    words: pa.StringArray  # The distinct words: singular, American and in lower case.
    word: Ints  # Per word of each name: its place in `words`.

    @classmethod
    def of(cls, names: pa.StringArray) -> Self:
        phrases = Phrases.of(names)
        spellings = pc.ascii_rtrim(standard_spellings(phrases.atoms.spellings), ";")
        words = pc.dictionary_encode(spellings)
        return cls(phrases, words.dictionary, words.indices.to_numpy()[phrases.atoms.atom])

    def __len__(self) -> int:
        return len(self.phrases.offsets) - 1

    @cached_property
    def head(self) -> Ints:
        """Each name's last word that is no mere label, such as a number, as a place in `word`."""
        starts, stops = self.phrases.offsets[:-1], self.phrases.offsets[1:]
        places = np.where(self._is_label, -1, np.arange(len(self.word)))
        last = np.maximum.accumulate(places)[stops - 1]
        return np.where(last >= starts, last, stops - 1)

    def bags(self, weights: Floats) -> Sparse:
        """Names by words, each with its weight, in unit rows."""
        parts = weights[self.word], self.word.astype("i4"), self.phrases.offsets.astype("i4")
        bags = sparse.csr_array(parts, (len(self), len(self.words)))
        bags.sum_duplicates()
        return unit(bags)

    def patterns(self) -> dict[str, Hashes]:
        """A key per name for each thing that the names of siblings often share."""
        keys, starts, kept = self.phrases.atoms.keys, self.phrases.offsets[:-1], ~self._is_label
        endings = Keys.of(pc.utf8_slice_codeunits(self.words, -4))
        return {
            "head": keys.value[self.head],
            "last two words": keys.join(np.maximum(self.head - 1, starts), self.head + 1).value,
            "first word": keys.value[starts],
            "ending": endings.value[self.word[self.head]],
            "family": self.phrases.keys(Keys(keys.value * kept, keys.length * kept)).value,
        }

    def nested(self) -> tuple[Ints, Keys, Bools]:
        """For every run of words inside a name: the name, its key, and whether it has the head."""
        name = owners(np.diff(self.phrases.offsets))
        places = np.arange(len(name))
        counts = np.minimum(self.phrases.offsets[name + 1] - places, MAX_NESTED_WORDS)
        start, stop = owners(counts), ranges(places + 1, counts)
        head = self.head[name[start]]
        keys = self.phrases.atoms.keys.join(start, stop)
        return name[start], keys, (start <= head) & (head < stop)

    def stems(self) -> tuple[Ints, Keys]:
        """For each ending of a head that is long enough to be a word: the name and its key."""
        heads = self.words.take(self.word[self.head])
        cut = [pc.utf8_slice_codeunits(heads, start) for start in range(1, MAX_PREFIX + 1)]
        keys = Keys.of(pa.concat_arrays(cut))
        long = np.flatnonzero(keys.length >= MIN_STEM)
        return long % max(len(self), 1), keys[long]

    @cached_property
    def _is_label(self) -> Bools:
        return matches(self.words, _LABEL)[self.word]


def affixes(words: pa.StringArray) -> Sparse:
    """Words by their hashed beginnings and endings, which tell -mab from -itis."""
    long = np.flatnonzero(np.asarray(pc.binary_length(words)) > 3)
    marked = pc.binary_join_element_wise("<", words.take(long), ">", "")
    keys = [Keys.of(pc.utf8_slice_codeunits(marked, *part)).value for part in _AFFIXES]
    slots = np.concatenate(keys) * np.uint64(BASE) >> np.uint64(64 - AFFIX_BITS)
    return incidence(np.tile(long, len(keys)), slots, (len(words), 1 << AFFIX_BITS))


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """A one for each distinct pair."""
    places = rows.astype("i4"), columns.astype("i4")
    return sparse.csr_array((np.ones(len(rows), bool), places), shape).astype("f4")


def scaled(matrix: Sparse, factors: Floats) -> Sparse:
    """Each row times its factor."""
    values = matrix.data * np.repeat(factors.astype("f4"), np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def unit(matrix: Sparse) -> Sparse:
    """The same rows at length one."""
    squares = np.bincount(owners(np.diff(matrix.indptr)), matrix.data**2, matrix.shape[0])
    return scaled(matrix, squares.clip(min=1e-12) ** -0.5)
