from itertools import product
from string import ascii_lowercase

import pyarrow as pa
from nltk.stem.porter import PorterStemmer

from medsift.text.stems import stem

SUFFIXES = """sses ies eed ing ational tional enci anci izer abli alli entli eli ousli ization ation
    ator alism iveness fulness ousness aliti iviti biliti icate ative alize iciti ical ful ness ance
    ence able ible ant ement ment ent sion tion ism ate iti ous ive ize"""


def test_the_words_that_skip_the_stemmer_have_no_other_stem():
    endings = [*SUFFIXES.split(), *map("".join, product(ascii_lowercase + "2", repeat=2))]
    words = [start + ending for start in ("", "Regulat", "gener") for ending in endings]
    porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    assert stem(pa.array(words)).to_pylist() == [porter.stem(word) for word in words]
