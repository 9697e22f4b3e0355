"""Stems by the original algorithm of Porter (1980)."""

import pyarrow as pa
import pyarrow.compute as pc
from Stemmer import Stemmer


def stem(words: pa.StringArray) -> pa.StringArray:
    """Each word's lower-case stem. Pass distinct words: each costs a call."""
    stemmer = Stemmer("porter", maxCacheSize=0)
    return pa.array(stemmer.stemWords(pc.utf8_lower(words).to_pylist()), pa.string())
