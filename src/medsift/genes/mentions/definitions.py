"""Compares what an abstract says an acronym stands for with the names of a gene."""

import re

from medsift.genes.mentions.lexicon import Lexicon
from medsift.genes.mentions.spelling import key_of

AGREES, DIFFERS = 0.5, 0.3  # Likeness at or above the first, or below the second.

_LIKE_A_GENE = re.compile(r"[A-Z]{4}|\d$|(?i:(protein|gene|locus|factor|receptor|ase)\b)")


def fit(short: str, long: str, gene: str, lexicon: Lexicon) -> float:
    """Above 0 if the long form is the gene's, the more the closer; -1 if it is not; else 0.

    `short` is the key of the acronym. A difference counts only where the gene has a full name to
    differ from, or where the long form is nothing like the name of a gene.
    """
    names = [key for key in lexicon.keys_of[gene] if len(key) >= len(short) + 3]
    defined = _trigrams(key_of(long))
    likeness = max((_dice(defined, _trigrams(name)) for name in names), default=0)
    if likeness >= AGREES:
        return likeness
    letters = re.compile(".*?".join(re.sub(r"[\d.]", "", short)))
    spelled_out = any(letters.match(name) and short not in name for name in names)
    foreign = short.isalpha() and not _LIKE_A_GENE.search(long)
    return -1 if (spelled_out and likeness < DIFFERS) or foreign else 0


def _trigrams(key: str) -> set[str]:
    return {key[start : start + 3] for start in range(len(key) - 2)}


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))
