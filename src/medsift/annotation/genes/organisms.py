"""Refuses the genes of other organisms, such as "yeast SNF1" in a corpus on plants."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.evidence import USE
from medsift.annotation.genes.spans import locate
from medsift.core.arrays import among
from medsift.text.tokens import Tokens

# An organism is foreign to a corpus that names its main one this many times as often.
RARER = 6
# An abstract can be about an organism only if it names it this many times.
SUBJECT = 3

_OWNER = r"(?P<word>[A-Za-z]+)\)? (?:(?:gene|protein|mutant|homolog\w*|ortholog\w*),? )?$"


def find_organisms(tokens: Tokens, organisms: Collection[str]) -> pd.DataFrame:
    """A row per place that names one: row, sentence and organism."""
    words = pc.utf8_lower(tokens.words)
    places = np.flatnonzero(among(words, organisms)[tokens.word])
    named = pd.Series(words.take(tokens.word[places]), dtype=str)
    return pd.DataFrame(locate(tokens, places)).assign(organism=named)


def owners_of(left: pa.StringArray, organisms: Collection[str]) -> pa.StringArray:
    """The organism named just before each name, or "". `left` is the text before the name."""
    word = pc.utf8_lower(pc.struct_field(pc.extract_regex(left, _OWNER), "word")).fill_null("")
    return pc.if_else(among(word, organisms), word, "")


def initials(named: Counter[str]) -> list[str]:
    """The likely prefixes of a corpus's species: yeast, Saccharomyces and cerevisiae give y, sc."""
    letters = [word[0] for word in _home_names(named)[:3]]
    return [*letters[:1], *map("".join, permutations(letters, 2))]


def _home_names(named: Counter[str]) -> list[str]:
    """The commonest first."""
    ranked = sorted(named, key=lambda word: (-named[word], word))
    return [word for word in ranked if RARER * named[word] > named[ranked[0]]]


class Species(NamedTuple):
    """The species whose genes are looked for, as its corpus shows it."""

    prefix: str  # The "at" of AtMYB2, where the listed names have one. Else "".
    names: list[str]
    kin: list[str]  # The rest of its kingdom. A pathogen's or a host's genes have other names.

    @classmethod
    def of(cls, prefix: str, named: Counter[str], kingdoms: Mapping[str, str]) -> "Species":
        names = _home_names(named)
        kin = [word for word in named if word not in names and kingdoms[word] == kingdoms[names[0]]]
        return cls(prefix, names, kin)

    def is_foreign(self, candidates: pd.DataFrame) -> pd.Series:
        """A name that its abstract gives only to other organisms is theirs throughout.

        That does not hold for a name that the abstract confirms as the gene's.
        """
        home = candidates["owner"].isin(self.names)
        foreign = (candidates["owner"] != "") & ~home
        uses = [candidates[column] for column in USE]
        throughout = foreign.groupby(uses).transform("any") & ~home.groupby(uses).transform("any")
        return foreign | (throughout & ~candidates["confirmed"])

    def is_namesake(self, candidates: pd.DataFrame, organisms: pd.DataFrame) -> pd.Series:
        """In an abstract about a relative, a name needs our prefix, or our name in its sentence.

        One that never names our species is left alone: the study chose it, as a model of ours.
        """
        counts = organisms.groupby(["row", "organism"]).size().reset_index(name="count")
        ours, theirs = (
            counts[counts["organism"].isin(words)].groupby("row")["count"].max()
            for words in (self.names, self.kin)
        )
        about_kin = theirs.index[(theirs >= SUBJECT) & (theirs > ours.reindex(theirs.index))]
        sentences = organisms[organisms["organism"].isin(self.names)].set_index(["row", "sentence"])
        beside_ours = candidates.set_index(["row", "sentence"]).index.isin(sentences.index)
        prefixed = candidates["species"] != ""
        if self.prefix:
            prefixed |= candidates["key"].str.startswith(self.prefix)
        return candidates["row"].isin(about_kin) & ~prefixed & ~beside_ours
