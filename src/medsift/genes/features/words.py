"""The single-word features of Nenadic et al. (2003), section 3.1.

A word is an alphanumeric run that is neither a bare number nor a stop word, so the token
"light-induced" holds two. Each distinct token is split once, and one sparse product turns counts
of tokens into counts of words.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Ints, among, find, matches, offsets_of
from medsift.genes.features.counts import Counts
from medsift.genes.features.sparse import count_pairs, grouping, sorted_distinct
from medsift.text.lemmas import lemmatise
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tokens import Tokens


def split_words(texts: pa.Array, stop_words: frozenset[str] = STOP_WORDS) -> pa.ListArray:
    """The lower-case words of each text, in order."""
    pieces = pc.split_pattern_regex(pc.utf8_lower(texts), r"[^\pL\pN]+")
    runs = pieces.flatten()
    is_word = matches(runs, r"\pL") & ~among(runs, stop_words)
    words_before = offsets_of(is_word).astype(np.int32)
    return pa.ListArray.from_arrays(words_before[pieces.offsets], runs.filter(is_word))


def count_words(tokens: Tokens) -> Counts:
    return _count(tokens, tokens.word, tokens.words)


def count_lemmas(tokens: Tokens) -> Counts:
    lemmas = lemmatise(tokens)
    return _count(tokens, np.asarray(lemmas.indices), lemmas.dictionary)


def merge_stems(words: Counts) -> Counts:
    from medsift.text.stems import stem  # NLTK takes a second to import.

    stems = stem(words.columns)
    distinct = sorted_distinct(stems)
    merge = grouping(find(stems, distinct), len(distinct)).T
    return Counts(words.rows, distinct, words.matrix @ merge)


def _count(tokens: Tokens, form: Ints, forms: pa.Array) -> Counts:
    """Count the words in each token's form. A stop word is skipped whatever its form."""
    kept = np.asarray(split_words(tokens.words).value_lengths()).astype(bool)[tokens.word]
    by_form = count_pairs(tokens.document[kept], form[kept], (len(tokens.ids), len(forms)))
    parts = split_words(forms)
    words = pc.dictionary_encode(parts.flatten())
    owner, word = np.asarray(parts.value_parent_indices()), np.asarray(words.indices)
    contents = count_pairs(owner, word, (len(forms), len(words.dictionary)))
    return Counts(tokens.ids, words.dictionary, by_form @ contents)
