"""How a whole corpus uses each name. It settles what one abstract leaves in doubt."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsift.annotation.genes.evidence import best_other
from medsift.annotation.genes.model import probability
from medsift.annotation.genes.names import GeneNames
from medsift.core.arrays import Floats, Ints

SURE = 0.8  # An abstract vouches for a gene when the gene's probability is this high.
UNIT = 1000  # Sums are of whole thousandths, so that their order does not matter.

# The abstract's own features that are read again beside the corpus's.
CARRIED = [
    *("lower", "code", "phrase", "loose", "symbol", "full_name", "crowded", "pinned", "prefixed"),
    *("defined", "definition_covered", "definition_unlike", "also_alias", "ever_cued", "repeats"),
    *("grouped", "called_family", "objected", "has_family", "protein_class", "cell_line"),
    *(
        "common_word",
        "two_letters",
        "context_mean",
        "specified",
        "has_relative",
        "rivals",
        "own_protein",
    ),
]
_FOR_RULES = [
    *("has_digit", "no_capital", "identical", "mesh_alias", "shortened", "seen_right"),
    *("database_id", "no_new_space", "no_new_hyphen", "same_letters", "capitals", "names_another"),
    *("defined_like_a_gene", "defined_as_other_gene", "within_long_form"),
    *("modified", "rival_also_alias", "in_capitals", "word_in_capitals", "as_other"),
    *(
        "protein",
        "letter_and_number",
        "viral",
        "relatives",
        "class_name",
        "listed_alias",
        "seen_family",
        "other_concept",
    ),
    *("also_code", "also_official", "bracket_agrees", "defined_as_gene"),
]
_OF_SENSE = ["held", "score", "sure", "confirmed", "redefined", "cued", "family", "repeated"]


def scored_options(features: pd.DataFrame, uses: pd.DataFrame, score: Floats) -> pd.DataFrame:
    """What the second pass needs of each option."""
    use = uses.iloc[features["use"]]
    return features[["use", "gene", "entry", *CARRIED, *_FOR_RULES]].assign(
        row=use["row"].to_numpy(), name=use["name"].to_numpy(), score=score
    )


@dataclass(frozen=True)
class Usage:
    """Its size is set by the names, not by the corpus."""

    senses: Ints  # By case, first entry of a name's gene, and `_OF_SENSE`: a sum over abstracts.
    genes: Ints  # By gene: the uses that vouch for it.
    sense_of: Ints  # Per entry: the first entry of its name and gene.

    @classmethod
    def empty(cls, names: GeneNames) -> "Usage":
        opens = ~names.entries.duplicated(["name", "gene"]).to_numpy()
        senses = np.zeros((2, opens.sum(), len(_OF_SENSE)), np.int64)
        return cls(senses, np.zeros(len(names.genes), np.int64), np.cumsum(opens) - 1)

    def add(self, options: pd.DataFrame) -> None:
        votes = _votes(options)
        np.add.at(self.senses, self._places(options), votes)
        np.add.at(self.genes, options["gene"].to_numpy(), votes[:, _OF_SENSE.index("sure")])

    def features(self, options: pd.DataFrame, alone: bool = False) -> pd.DataFrame:
        """What the other abstracts say of each option, which must have been added.

        `alone` treats each abstract as if it were the whole corpus.
        """
        own, use = _votes(options), options["use"].to_numpy()
        total = self.senses[self._places(options)]
        others = pd.DataFrame((total - own) / UNIT * (not alone), columns=_OF_SENSE)
        held = others.pop("held").to_numpy()
        shares = others.div(held + 2, axis=0).add_prefix("corpus_")
        # The gene's standing under its other names, beyond this abstract.
        of_gene = [options["row"].to_numpy(), options["gene"].to_numpy()]
        sure = pd.Series(own[:, _OF_SENSE.index("sure")])
        elsewhere = self.genes[of_gene[1]] - sure.groupby(of_gene).transform("sum").to_numpy()
        renown = np.log1p((elsewhere / UNIT * (not alone) - others["sure"].to_numpy()).clip(0))

        score = options["score"].to_numpy().clip(-6, 6)
        chance = probability(score)
        group = pd.Series(chance).groupby(of_gene).ngroup().to_numpy()
        confirmed = shares["corpus_confirmed"].to_numpy()
        return pd.concat([options[CARRIED].reset_index(drop=True), shares], axis=1).assign(
            score=score / 2,
            rival=best_other(chance, use, 0),
            ally=best_other(chance, group, 0),
            weight=held / (held + 2),
            held=np.log1p(held.clip(0, 50)) / 2,
            corpus_rival=best_other(shares["corpus_score"].to_numpy(), use, 0),
            corpus_rival_confirmed=best_other(confirmed, use, 0),
            renown=renown.clip(0, 4) / 2,
            rival_renown=(best_other(renown, use, 0) - renown).clip(0, 4) / 2,
        )

    def _places(self, options: pd.DataFrame) -> tuple[Ints, Ints]:
        return options["lower"].to_numpy(np.intp), self.sense_of[options["entry"]]


def _votes(options: pd.DataFrame) -> Ints:
    chance = probability(options["score"].to_numpy())
    free = options["objected"] < 1
    agrees = options["definition_covered"] >= 0.5
    named_otherwise = options[["also_code", "also_official", "bracket_agrees"]].any(axis=1)
    named_otherwise &= options["rival_also_alias"] == 0
    votes = [
        np.ones(len(options)),
        chance * free,
        (chance >= SURE) & free,
        agrees | (named_otherwise & (chance >= 0.5)),
        (options["defined"] > 0) & ~agrees,
        options["ever_cued"],
        (options["grouped"] + options["called_family"]).clip(0, 1),
        options["repeats"] > 0,
    ]
    counted = options["prefixed"].to_numpy() == 0
    table = np.column_stack([np.asarray(vote, float) for vote in votes])
    units: Ints = np.round(UNIT * table * counted[:, None]).astype(np.int64)
    return units
