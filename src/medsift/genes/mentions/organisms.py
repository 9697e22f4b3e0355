"""Refuses the genes of other organisms, such as "yeast SNF1" in a corpus on plants."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.arrays import among
from medsift.genes.mentions.evidence import USE
from medsift.text.tokens import Tokens

# An organism is foreign to a corpus that names its main one this many times as often.
RARER = 6

_OWNER = r"(?P<word>[A-Za-z]+)\)? (?:(?:gene|protein|mutant|homolog\w*|ortholog\w*),? )?$"


def count_organisms(tokens: Tokens, organisms: Collection[str]) -> Counter[str]:
    words = pc.utf8_lower(tokens.words)
    places = np.flatnonzero(among(words, organisms))
    frequencies = np.bincount(tokens.word, minlength=len(words))[places].tolist()
    counts: Counter[str] = Counter()
    for word, frequency in zip(words.take(places).to_pylist(), frequencies, strict=True):
        counts[word] += frequency
    return counts


def owners_of(left: pa.StringArray, organisms: Collection[str]) -> pa.StringArray:
    """The organism named just before each name, or "". `left` is the text before the name."""
    word = pc.utf8_lower(pc.struct_field(pc.extract_regex(left, _OWNER), "word")).fill_null("")
    return pc.if_else(among(word, organisms), word, "")


def is_foreign(candidates: pd.DataFrame, counts: Counter[str]) -> pd.Series:
    """Per candidate. A name that its abstract gives only to other organisms is theirs throughout.

    That does not hold for a name that the abstract confirms as the gene's.
    """
    most = max(counts.values(), default=0)
    home = candidates["owner"].isin([word for word, n in counts.items() if RARER * n > most])
    foreign = (candidates["owner"] != "") & ~home
    uses = [candidates[column] for column in USE]
    throughout = foreign.groupby(uses).transform("any") & ~home.groupby(uses).transform("any")
    return foreign | (throughout & ~candidates["confirmed"])
