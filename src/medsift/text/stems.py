"""Stems by the original algorithm of Porter (1980)."""

import pyarrow as pa
from nltk.stem.porter import PorterStemmer


def stem(words: pa.StringArray) -> pa.StringArray:
    """Each word's lower-case stem. Pass distinct words: each costs some microseconds."""
    stemmer = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    return pa.array([stemmer.stem(word) for word in words.to_pylist()], pa.string())
