"""Accepts or refuses each use of a name, on its abstract's evidence and the corpus's."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsift.annotation.genes.forms import FAMILY, PHRASE, Trust

NAME = ["key", "lower"]

# The corpus uses a name for a gene when this share of its abstracts shows so, and at least two do.
USUAL = 0.4
# It uses the name for something else when, of this many abstracts or more, this share at most does.
MANY, RARE = 10, 0.2
# It settles a shared name when this many abstracts, and this share of those that choose, agree.
FEW, SETTLED = 5, 0.9


@dataclass(frozen=True)
class Usage:
    """How the whole corpus uses each name. Its size is bounded by the lexicon's."""

    names: pd.DataFrame  # By NAME: the abstracts that hold it, back it and oppose it.
    senses: pd.Series  # By key and gene: the abstracts that confirm it.
    prefixes: pd.Series  # By species prefix: the uses that have it.

    @classmethod
    def of(cls, uses: pd.DataFrame) -> "Usage":
        counted = uses[(uses["species"] == "") & (uses["trust"] > Trust.NONE)]
        names = counted.assign(held=1).groupby(NAME)[["held", "backed", "opposed"]].sum()
        prefixed = uses[(uses["species"] != "") & (uses["trust"] >= Trust.FAIR)]
        senses = counted[counted["confirmed"] & (counted["gene"] != "")].groupby(["key", "gene"])
        return cls(names, senses["row"].nunique(), prefixed["species"].value_counts())

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.names.add(other.names, fill_value=0),
            self.senses.add(other.senses, fill_value=0),
            self.prefixes.add(other.prefixes, fill_value=0),
        )

    def usual_genes(self, holders: Mapping[str, str]) -> dict[str, str]:
        """The gene that a shared name stands for where its abstract does not choose.

        That is the one that nearly all the abstracts that do choose take. Failing that it is the
        one whose official symbol the name is, unless any of those abstracts takes another.
        """
        totals = self.senses.groupby(level="key").transform("sum")
        main = self.senses[(self.senses >= SETTLED * totals) & (self.senses >= FEW)]
        contested = set(totals.index.get_level_values("key"))
        held = set(self.senses.index[self.senses == totals])
        official = {
            k: gene for k, gene in holders.items() if k not in contested or (k, gene) in held
        }
        return official | dict(main.index)

    def own_prefixes(self, genes: Collection[str], initials: list[str]) -> list[str]:
        """The species prefix that starts most of the genes' ids.

        Failing that, the `initials` of the corpus's species, and any that most prefixed names have.
        """
        starts = Counter(gene[:2].lower() for gene in genes)
        by_id = [prefix for prefix in self.prefixes.index if 2 * starts[prefix] > len(genes)]
        return by_id or [*initials, *self.prefixes.index[2 * self.prefixes >= self.prefixes.sum()]]


def refusals(
    uses: pd.DataFrame, usage: Usage, species: Iterable[str], excluded: Collection[str]
) -> pd.Series:
    """Per use, "" or the first reason to refuse it. `species` are the genes' own prefixes."""
    corpus = uses[NAME].join(usage.names, on=NAME).fillna(0)
    held, backed, opposed = corpus["held"], corpus["backed"], corpus["opposed"]
    usual = (backed >= np.maximum(2, USUAL * held)) & (backed > 2 * opposed)
    unusual = (opposed > backed) | ((held >= MANY) & (backed <= RARE * held))
    trust, here = uses["trust"], uses["backed"]
    # A phrase or a family's name stands beside the gene's symbol by chance, now and then.
    vague = uses["doubt"].isin([PHRASE, FAMILY])
    credible = (backed >= USUAL * held).where(vague, ~unusual | uses["confirmed"])
    reasons: list[tuple[pd.Series, str | pd.Series]] = [
        (uses["key"].isin(excluded), "excluded by the study"),
        (trust == Trust.NONE, uses["doubt"]),
        (~uses["species"].isin(["", *species]), "has another species' prefix"),
        (uses["redefined"], "the abstract defines it as something else"),
        (uses["opposed"], "the abstract uses it for a family"),
        ((trust == Trust.LOW) & ~(here & usual), uses["doubt"]),
        ((trust == Trust.SOME) & ~(usual | (here & credible)), uses["doubt"]),
        (
            (trust == Trust.FAIR) & unusual & ~uses["confirmed"],
            "the corpus mostly uses it for something else",
        ),
        (uses["gene"] == "", "shared by several genes"),
    ]
    return pd.Series("", uses.index, str).case_when(reasons)
