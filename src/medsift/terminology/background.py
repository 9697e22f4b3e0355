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
KIND, FORMAT_VERSION = "term background", 2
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
    words: pa.Table  # word, its key, and each of `WORD_COUNTS`.
    terms: pa.Table  # term, key, documents, is_unit (a linked phrase, such as "mode of action").
    acronyms: pa.Table  # short, long and their keys: the senses that several abstracts define.

    @classmethod
    def of(cls, size: int, words: pa.Table, terms: pa.Table, acronyms: pa.Table) -> "Background":
        """From tables without keys. The keys are saved, as they take a while to work out."""

        def keyed(table: pa.Table, name: str, key: str) -> pa.Table:
            return table.append_column(key, [WORDS.keys(table[name].combine_chunks()).value])

        acronyms = keyed(keyed(acronyms, "short", "short_key"), "long", "long_key")
        return cls(size, keyed(words, "word", "key"), keyed(terms, "term", "key"), acronyms)

    def of_words(self, words: pa.StringArray) -> dict[str, Floats]:
        """Each of `WORD_COUNTS` for each word; zero for a word too rare to be listed."""
        place = find(WORDS.keys(words).value, self.words["key"].to_numpy())
        return {name: np.append(self.words[name].to_numpy(), 0.0)[place] for name in WORD_COUNTS}

    def documents(self, keys: Hashes) -> Floats:
        """How many of the background's documents have each term."""
        place = find(keys, self.terms["key"].to_numpy())
        return np.append(self.terms["documents"].to_numpy(), UNSEEN)[place]

    def specificity(self, known: Floats, documents: Ints, corpus_size: int) -> Floats:
        """log2 of how many times more documents have each term than its `known` ones predict.

        One document is added on both sides, so that a term seen once or twice stays near 0.
        """
        return np.asarray(np.log2((documents + 1) / (known * corpus_size / self.size + 1)))

    @cached_property
    def units(self) -> Hashes:
        return np.asarray(self.terms["key"].filter(self.terms["is_unit"]))

    def usual_sense(self, short: Hashes, long: Hashes) -> Ints:
        """1 for a known sense of a short form, -1 if only others are known, and otherwise 0."""
        shorts, longs = (self.acronyms[name].to_numpy() for name in ("short_key", "long_key"))
        is_known = find(paired(short, long), paired(shorts, longs)) >= 0
        return np.where(is_known, 1, -(find(short, shorts) >= 0).astype(int))


@cache
def bundled_background() -> Background:
    return Background(**load_model(BUNDLED, KIND, FORMAT_VERSION))
