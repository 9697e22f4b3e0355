"""How words behave in Medline at large, which a corpus of 200 abstracts is too small to show.

A word of the subject matter recurs within its abstract and turns up in titles and in MeSH. A word
of scientific prose, such as "considerable" or "approach", is spread thinly over all abstracts
(Church and Gale 1995). `tools/profile_words.py` counts this in two of NLM's files.
"""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.arrays import Floats, find
from medsift.core.bundled import DATA
from medsift.text.atoms import Phrases
from medsift.text.keys import Hashes

PROFILES = DATA / "word_profiles.parquet"
COUNTS = ("frequency", "documents", "in_title", "opens_mesh", "closes_mesh")


def look_up(words: pa.StringArray) -> dict[str, Floats]:
    """Each of `COUNTS` for each word; zero for a word too rare to be listed."""
    keys, counts = _profiles()
    distinct = words.dictionary_encode()
    place = find(Phrases.of(distinct.dictionary).keys().value, keys).take(distinct.indices)
    return {name: column[place] for name, column in counts.items()}


@cache
def _profiles() -> tuple[Hashes, dict[str, Floats]]:
    table = pq.ParquetFile(PROFILES).read()
    keys = Phrases.of(table["word"].combine_chunks()).keys().value
    return keys, {name: np.append(table[name].to_numpy(), 0.0) for name in COUNTS}
