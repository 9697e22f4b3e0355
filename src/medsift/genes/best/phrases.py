"""Texts as sequences of stems, and the stems and pairs of neighbours that they hold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import hstack

from medsift.core.arrays import Ints, encode, find, owners
from medsift.genes.features.sparse import Matrix, binary, count_pairs, sorted_distinct
from medsift.text.stems import stem

MIN_PAIR_COUNT = 3


@dataclass(frozen=True)
class Texts:
    """The words of several texts, end to end."""

    count: int
    text: Ints  # Per word: the number of its text.
    words: pa.DictionaryArray

    @classmethod
    def of(cls, words: pa.ListArray) -> "Texts":
        text = owners(np.asarray(words.value_lengths()))
        return cls(len(words), text, words.flatten().dictionary_encode())

    @property
    def distinct(self) -> pa.Array:
        return self.words.dictionary.take(pc.unique(self.words.indices))


class Vocabulary:
    """The features: first the stems, then the corpus's recurring pairs of stems, in any order."""

    def __init__(self, corpus: Texts, *others: Texts) -> None:
        self._words = sorted_distinct(pa.chunked_array(it.distinct for it in (corpus, *others)))
        # Porter's rules keep "meiosis" apart from "meiotic", and GO prefers the adjective.
        stems = pc.replace_substring_regex(stem(self._words), "(...)(si|tic)$", r"\1t")
        distinct = sorted_distinct(stems)
        self.stems = len(distinct)
        self._stem_of_word = find(stems, distinct)
        self._corpus = corpus
        pairs, counts = np.unique(self._pairs(corpus, self._word(corpus))[1], return_counts=True)
        self._known_pairs = pairs[counts >= MIN_PAIR_COUNT]

    def encode(self, texts: Texts) -> Matrix:
        """Texts by features: 1 where the text holds the feature."""
        word = self._word(texts)
        first, keys = self._pairs(texts, word)
        pair = find(keys, self._known_pairs)
        shape = (texts.count, len(self._known_pairs))
        pairs = count_pairs(texts.text[first[pair >= 0]], pair[pair >= 0], shape)
        stems = count_pairs(texts.text, self._stem_of_word[word], (texts.count, self.stems))
        return binary(hstack([stems, pairs], format="csr"))

    @cached_property
    def spellings(self) -> pa.Array:
        """Each feature as the corpus most often writes it, or null where it never does."""
        word = self._word(self._corpus)
        first, keys = self._pairs(self._corpus, word)
        pair = find(keys, self._known_pairs)
        first, size = first[pair >= 0], len(self._words)
        both = word[first].astype(np.int64) * size + word[first + 1]
        left, right = np.divmod(_commonest(pair[pair >= 0], both, len(self._known_pairs)), size)
        pairs = pc.binary_join_element_wise(self._words.take(left), self._words.take(right), " ")
        singles = _commonest(self._stem_of_word[word], word, self.stems)
        return pa.concat_arrays([self._words.take(pa.array(singles, mask=singles < 0)), pairs])

    def _word(self, texts: Texts) -> Ints:
        indices: Ints = texts.words.indices.to_numpy()
        return find(texts.words.dictionary, self._words)[indices]

    def _pairs(self, texts: Texts, word: Ints) -> tuple[Ints, Ints]:
        """Where each pair of neighbours starts, and its key."""
        first = np.flatnonzero(texts.text[1:] == texts.text[:-1])
        left, right = self._stem_of_word[word[first]], self._stem_of_word[word[first + 1]]
        keys = np.minimum(left, right, dtype=np.int64) * self.stems + np.maximum(left, right)
        return first, keys


def _commonest(group: Ints, value: Ints, groups: int) -> Ints:
    """Each group's commonest value, or -1. A value occurs in one group only."""
    number, first = encode(value)
    ranked = first[np.lexsort((value[first], -np.bincount(number)))]
    found, best = np.unique(group[ranked], return_index=True)
    commonest = np.full(groups, -1)
    commonest[found] = value[ranked[best]]
    return commonest
