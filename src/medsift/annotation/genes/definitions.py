"""Compares what an abstract says an acronym stands for with the names of a gene."""

import re
from functools import lru_cache

from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.spelling import key_of

AGREES, DIFFERS = 0.5, 0.2  # The share of letter trigrams in common: at least, and less than.

_LIKE_A_GENE = re.compile(r"[A-Z]{4}|\d$|(?i:(protein|gene|locus|factor|receptor|ase)\b)")


def fit(short: str, long: str, gene: str, lexicon: Lexicon) -> float:
    """Above 0 if the long form is the gene's, the more the closer; -1 if it is not; else 0.

    `short` is the key of the acronym. A difference counts only where the gene has a full name to
    differ from, or where the long form is nothing like the name of a gene.
    """
    names = [key for key in lexicon.keys_of[gene] if len(key) >= len(short) + 3]
    if short in lexicon.families and not long[-1].isdigit():  # The family's name, not a member's.
        names = [name for name in names if not name[-1].isdigit()]
    defined = _trigrams(key_of(long))
    likeness = max((_overlap(defined, _trigrams(name)) for name in names), default=0)
    if likeness >= AGREES:
        return likeness
    spelled_out = any(_spells_out(name, short) for name in names)
    foreign = short.isalpha() and not _LIKE_A_GENE.search(long)
    return -1 if (spelled_out and likeness < DIFFERS) or foreign else 0


def _spells_out(name: str, short: str) -> bool:
    rest = iter(name)
    in_order = all(letter in rest for letter in short if letter.isalpha())
    return in_order and name[0] == short[0] and short not in name


@lru_cache(maxsize=1 << 14)
def _trigrams(key: str) -> set[str]:
    return {key[start : start + 3] for start in range(len(key) - 2)}


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first), len(second))
