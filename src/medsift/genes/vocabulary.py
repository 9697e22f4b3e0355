"""Texts as sets of features, which are stems and pairs of neighbouring stems."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import hstack, vstack

from medsift.annotation.terms.stop_list import NOT_IN_TERMS
from medsift.core.arrays import Floats, Ints, encode, find, owners
from medsift.genes.counts import split_words
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    row_of_cells,
    scale_columns,
    scale_rows,
    sorted_distinct,
)
from medsift.text.atoms import symbol_spellings
from medsift.text.spelling import americanise
from medsift.text.stems import stem

MIN_PAIR_COUNT = 3
MIN_COVERAGE = 0.7
SENTENCES_AT_ONCE = 250


@dataclass(frozen=True)
class Texts:
    """The words of several texts, end to end."""

    count: int
    text: Ints  # Per word: the number of its text.
    word: Ints  # Per word: its place in `words`.
    words: pa.Array  # Sorted.
    stems: pa.Array  # Of `words`.

    @classmethod
    def of(cls, texts: pa.Array) -> "Texts":
        lists = content_words(texts)
        coded = lists.flatten().dictionary_encode()
        words = coded.dictionary.sort()
        word = find(coded.dictionary, words)[coded.indices.to_numpy()]
        return cls(
            len(lists), owners(np.asarray(lists.value_lengths())), word, words, stems_of(words)
        )


def stems_of(words: pa.Array) -> pa.Array:
    """One stem for all spellings of a word: "α" and "alpha", "localised" and "localization"."""
    plain = symbol_spellings(words)  # Empty for a word in another alphabet.
    plain = americanise(pc.if_else(pc.equal(plain, ""), words, plain))
    # Porter's rules keep "meiosis" apart from "meiotic", and GO prefers the adjective.
    return pc.replace_substring_regex(stem(plain), "(...)(si|tic)$", r"\1t")


def content_words(texts: pa.Array) -> pa.ListArray:
    """Words of comment go too: they make poor evidence, and "important" stems to "import"."""
    return split_words(texts, NOT_IN_TERMS)


@dataclass(frozen=True)
class Vocabulary:
    """The features: first the stems, then the corpus's recurring pairs of stems, in any order."""

    stems: pa.Array  # Sorted.
    pairs: Ints  # Sorted: the lower stem's number times the number of stems, plus the higher's.
    spellings: pa.Array  # Each feature as the corpus most often writes it, or null.

    @classmethod
    def fit(cls, corpus: Texts, *others: Texts) -> "Vocabulary":
        stems = sorted_distinct(pa.chunked_array(texts.stems for texts in (corpus, *others)))
        stem_of_word = find(corpus.stems, stems)
        stem = stem_of_word[corpus.word]
        first, keys = _neighbours(corpus.text, stem, len(stems))
        pairs, counts = np.unique(keys, return_counts=True)
        pairs = pairs[counts >= MIN_PAIR_COUNT]

        pair, words = find(keys, pairs), corpus.words
        first, size = first[pair >= 0], max(len(words), 1)
        both = corpus.word[first].astype(np.int64) * size + corpus.word[first + 1]
        left, right = np.divmod(_commonest(pair[pair >= 0], both, len(pairs)), size)
        word = np.append(corpus.word, np.arange(len(words)))  # A sample may lack some words.
        singles = _commonest(stem_of_word[word], word, len(stems))
        spellings = [
            words.take(pa.array(singles, mask=singles < 0)),
            pc.binary_join_element_wise(words.take(left), words.take(right), " "),
        ]
        return cls(stems, pairs, pa.concat_arrays(spellings))

    def __len__(self) -> int:
        return len(self.spellings)

    def encode(self, texts: Texts) -> Matrix:
        """Texts by features: 1 where the text holds the feature."""
        stem = find(texts.stems, self.stems)[texts.word]
        first, keys = _neighbours(texts.text, stem, len(self.stems))
        pair = find(keys, self.pairs)
        blocks = [
            count_pairs(text[feature >= 0], feature[feature >= 0], (texts.count, len(known)))
            for text, feature, known in (
                (texts.text, stem, self.stems),
                (texts.text[first], pair, self.pairs),
            )
        ]
        return binary(hstack(blocks, format="csr"))

    def names(self) -> pa.Array:
        """A name for each feature, which is the same in every vocabulary."""
        left, right = map(self.stems.take, np.divmod(self.pairs, max(len(self.stems), 1)))
        return pa.concat_arrays([self.stems, pc.binary_join_element_wise(left, right, " ")])


def word_shares(phrases: Matrix) -> Matrix:
    """Each word's share of its phrase, which grows with its rarity among the phrases."""
    rarity: Floats = np.log((1 + phrases.shape[0]) / (0.5 + cells_per_column(phrases)))
    weights = scale_columns(phrases, rarity)
    return scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9))


def cover_phrases(sentences: Matrix, shares: Matrix) -> Matrix:
    """Sentences by phrases: the share of the phrase that the sentence holds, in any word order.

    A sentence must hold the phrase's rarest word, which spares comparing each with each. The other
    words are looked up from the rarest down, for as long as the phrase can reach MIN_COVERAGE.
    """
    used, word = np.unique(shares.indices, return_inverse=True)
    order = np.lexsort((word, -shares.data, row_of_cells(shares)))
    word, share, sentences = word[order].astype(np.int32), shares.data[order], sentences[:, used]
    phrase = np.flatnonzero(np.diff(shares.indptr))
    keys = count_pairs(word[shares.indptr[phrase]], phrase, (len(used), shares.shape[0]))
    is_last = np.diff(row_of_cells(shares), append=-1) != 0
    parts = []
    for first in range(0, max(sentences.shape[0], 1), SENTENCES_AT_ONCE):
        some = sentences[first : first + SENTENCES_AT_ONCE]
        absent, found = ~some.astype(bool).toarray().ravel(), some @ keys
        found.data[:] = 1
        open_cells = np.arange(found.nnz, dtype=np.int32)
        at, row = shares.indptr.take(found.indices), row_of_cells(found) * len(used)
        left, going = found.data, np.flatnonzero(~is_last.take(at))
        while len(going):
            open_cells, at, row = open_cells.take(going), at.take(going) + 1, row.take(going)
            left = left.take(going) - share.take(at) * absent.take(row + word.take(at))
            found.data[open_cells] = left
            going = np.flatnonzero((left >= MIN_COVERAGE) & ~is_last.take(at))
        found.data[found.data < MIN_COVERAGE] = 0
        found.eliminate_zeros()
        parts.append(found.sorted_indices())
    return vstack(parts, format="csr")


def _neighbours(text: Ints, stem: Ints, stems: int) -> tuple[Ints, Ints]:
    """Where each pair of neighbours starts, and its key. An unknown stem, -1, gives a key < 0."""
    first = np.flatnonzero(text[1:] == text[:-1])
    left, right = stem[first], stem[first + 1]
    return first, np.minimum(left, right, dtype=np.int64) * stems + np.maximum(left, right)


def _commonest(group: Ints, value: Ints, groups: int) -> Ints:
    """Each group's commonest value, or -1. A value occurs in one group only."""
    number, first = encode(value)
    ranked = first[np.lexsort((value[first], -np.bincount(number)))]
    found, best = np.unique(group[ranked], return_index=True)
    commonest = np.full(groups, -1)
    commonest[found] = value[ranked[best]]
    return commonest
