"""How words and terms behave in biomedical abstracts at large, which no small corpus can show.

A word of the subject matter recurs within its abstract and turns up in titles and in MeSH. A word
of scientific prose, such as "considerable" or "approach", is spread thinly over all abstracts
(Church and Gale 1995). `tools/count_background.py` builds the tables.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Floats, Ints, find
from medsift.core.bundled import DATA
from medsift.core.saving import load_model
from medsift.text.atoms import WORDS
from medsift.text.keys import Hashes, paired

BUNDLED = DATA / "background.zip"
KIND, FORMAT_VERSION = "term background", 1
# A word's counts, and how many phrases it opens or closes: MeSH's, and others of the abstracts.
WORD_COUNTS = (
    "frequency",
    "documents",
    "in_title",
    "opens_mesh",
    "closes_mesh",
    "opens_others",
    "closes_others",
)
UNSEEN = 1.0  # The documents assumed for a term that is too rare to be in the table.


@dataclass(frozen=True)
class Background:
    size: int  # The abstracts counted.
    words: pa.Table  # word, and each of `WORD_COUNTS`.
    terms: pa.Table  # term, documents, is_unit (a linked phrase, such as "mode of action").
    acronyms: pa.Table  # short, long: the senses that several abstracts define.

    def of_words(self, words: pa.StringArray) -> dict[str, Floats]:
        """Each of `WORD_COUNTS` for each word; zero for a word too rare to be listed."""
        place = find(WORDS.keys(words).value, self._word_keys)
        return {name: np.append(self.words[name].to_numpy(), 0.0)[place] for name in WORD_COUNTS}

    def documents(self, keys: Hashes) -> Floats:
        """How many of the background's documents have each term."""
        return np.append(self.terms["documents"].to_numpy(), UNSEEN)[find(keys, self._term_keys)]

    def specificity(self, known: Floats, documents: Ints, corpus_size: int) -> Floats:
        """log2 of how many times more documents have each term than its `known` ones predict.

        One document is added on both sides, so that a term seen once or twice stays near 0.
        """
        return np.asarray(np.log2((documents + 1) / (known * corpus_size / self.size + 1)))

    @cached_property
    def units(self) -> Hashes:
        return self._term_keys.compress(self.terms["is_unit"].to_numpy())

    def usual_sense(self, short: Hashes, long: Hashes) -> Ints:
        """1 for a known sense of a short form, -1 if only others are known, and otherwise 0."""
        shorts, longs = self._acronym_keys
        is_known = find(paired(short, long), paired(shorts, longs)) >= 0
        return np.where(is_known, 1, -(find(short, shorts) >= 0).astype(int))

    @cached_property
    def _word_keys(self) -> Hashes:
        return _keys(self.words["word"])

    @cached_property
    def _term_keys(self) -> Hashes:
        return _keys(self.terms["term"])

    @cached_property
    def _acronym_keys(self) -> tuple[Hashes, Hashes]:
        return _keys(self.acronyms["short"]), _keys(self.acronyms["long"])


@cache
def bundled_background() -> Background:
    return Background(**load_model(BUNDLED, KIND, FORMAT_VERSION))


def _keys(names: pa.ChunkedArray) -> Hashes:
    return WORDS.keys(names.combine_chunks()).value
