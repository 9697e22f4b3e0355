"""Stems by the original algorithm of Porter (1980)."""

import pyarrow as pa
import pyarrow.compute as pc
from nltk.stem.porter import PorterStemmer

from medsift.core.arrays import matches, rewrite

# Every rule needs one of these endings. Most distinct words, such as symbols, have none.
STEMMABLE = "([esy]|ed|ing|[alu]l|[clt]i|[eo]r|ion|ism|ic|nt|ou)$"


def stem(words: pa.StringArray) -> pa.StringArray:
    """Each word's lower-case stem. Pass distinct words: each costs some microseconds."""
    words = pc.utf8_lower(words)
    return rewrite(words, matches(words, STEMMABLE), _porter)


def _porter(words: pa.StringArray) -> pa.StringArray:
    stemmer = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    return pa.array([stemmer.stem(word) for word in words.to_pylist()], pa.string())
