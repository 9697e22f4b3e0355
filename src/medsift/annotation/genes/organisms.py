"""Gathers the signs of whose gene a name is: the study's species', or another's namesake."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from medsift.annotation.genes.names import GeneNames
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.arrays import Bools, Ints, among, find
from medsift.core.species import SPECIES
from medsift.text.tokens import Tokens

# Where the names do not show their species, it is any that the corpus names this often, as a
# share of the commonest.
MAIN_SHARE = 1 / 6

SUBJECT = 3  # An abstract can be about other organisms only if it names them this many times.
FEW_WORDS = 30  # A corpus that names organisms less often than this shows little of its subject.

_BETWEEN = (")", "gene", "protein", "mutant", "homolog", "homologue", "ortholog", "orthologue", ",")


def find_organisms(pieces: Tokens, vocabulary: Vocabulary) -> pd.DataFrame:
    """A row per word that names one. `reach` is the last piece that it can own: "yeast gene X"."""
    organism = find(pc.utf8_lower(pieces.words), vocabulary.organisms["word"])
    organism[np.asarray(pc.ascii_is_upper(pieces.words))] = -1  # RAT and PEA are symbols.
    places = np.flatnonzero((organism >= 0)[pieces.word])
    # A "yeast two-hybrid" screen says nothing of whose genes are studied.
    places = places[~among(pieces.words, ["one", "two"])[pieces.word.take(places + 1, mode="clip")]]
    following = [pieces.word.take(places + step, mode="clip") for step in (1, 2)]
    between, comma = among(pieces.words, _BETWEEN[:-1]), among(pieces.words, [","])
    passed = between[following[0]] * (1 + (between | comma)[following[1]])
    return pd.DataFrame(
        {
            "piece": places,
            "reach": places + 1 + passed,
            "row": pieces.document[places],
            "sentence": pieces.sentence_in_document(places),
            "word": organism[pieces.word[places]],
        }
    )


class Home(NamedTuple):
    """The species whose genes are looked for."""

    ours: Bools  # Per word of the vocabulary's organisms.
    kin: Bools  # The rest of its kingdom. A pathogen's or a host's genes have other names.
    cellular: Bools  # Not a virus, whose abstracts are mostly about its host's genes.
    lead: float  # The log of how much more often the corpus names ours than its kin.
    prefixes: list[str]  # The "at" of AtMYB2.

    @classmethod
    def of(
        cls, names: GeneNames, vocabulary: Vocabulary, named: Ints, prefixed: Counter[str]
    ) -> "Home":
        """`named` counts each organism's word in the corpus, and `prefixed` each prefix."""
        words = vocabulary.organisms.to_pandas().assign(count=named)
        if names.species:
            main = [names.species.words.split()[0]]
        else:
            counts = words.groupby("organism")["count"].sum()
            main = counts.index[counts > MAIN_SHARE * counts.max()].tolist()
        ours = words["organism"].isin(main).to_numpy()
        kin = words["kingdom"].isin(words["kingdom"][ours]).to_numpy() & ~ours
        known = [it.prefixes for it in SPECIES if it.words.split()[0] in main]
        prefixes = " ".join([names.prefix, *known]).split()
        if not names.species and not names.prefix:
            prefixes += [it for it, count in prefixed.items() if 2 * count > prefixed.total() > 1]
        lead = np.log((named[ours].sum() + 1.5 * FEW_WORDS) / (named[kin].sum() + FEW_WORDS))
        cellular = (words["kingdom"] != "virus").to_numpy()
        return cls(ours, kin, cellular, float(np.clip(lead, -0.3, 1.3)), prefixes)

    def signs(self, places: pd.DataFrame, organisms: pd.DataFrame) -> pd.DataFrame:
        """Per place, given with its `name`, its `prefix`, and the `opening` that may be one."""
        word = organisms["word"].to_numpy()
        ours, kin = self.ours[word], self.kin[word]
        row, piece = places["row"].to_numpy(), places["piece"].to_numpy()
        rows = int(max(row.max(initial=0), organisms["row"].to_numpy().max(initial=0))) + 1
        sentence, theirs = (
            table["row"].to_numpy(np.int64) << 32 | table["sentence"].to_numpy()
            for table in (places, organisms)
        )
        last = np.searchsorted(organisms["piece"], piece) - 1
        follows = np.append(theirs, -1)[last] == sentence
        owned = follows & (np.append(organisms["reach"], -1)[last] >= piece)
        last_ours, last_kin = (np.append(flags, False)[last] for flags in (ours, kin))

        def count(chosen: Bools) -> Ints:
            return np.bincount(organisms["row"][chosen], minlength=rows)[row]

        own_prefix = places["prefix"].isin(self.prefixes) | places["opening"].isin(self.prefixes)
        claims = pd.DataFrame({"ours": (owned & last_ours) | own_prefix})
        claims["foreign"] = ((owned & ~last_ours) | (places["prefix"] != "")) & ~claims["ours"]
        # "The human and mouse XYZ1" is ours too.
        before_last = np.append(organisms["piece"], [-9, -9])[last - 1]
        shared = owned & np.append(ours, [False, False])[last - 1] & (piece - before_last <= 4)
        claims = claims.assign(ours=claims["ours"] | shared, foreign=claims["foreign"] & ~shared)
        elsewhere = claims.groupby([places["row"], places["name"]]).transform("any")
        others = ~ours & ~kin & self.cellular[word]  # Beside ours, they are its pathogens or hosts.
        in_title = organisms["sentence"].to_numpy() == 0
        return claims.assign(
            corpus_lead=self.lead,
            as_listed=places["as_listed"],
            ours_elsewhere=elsewhere["ours"],
            foreign_elsewhere=elsewhere["foreign"],
            follows_ours=follows & last_ours,
            follows_kin=follows & last_kin,
            beside_ours=np.isin(sentence, theirs[ours]),
            beside_kin=np.isin(sentence, theirs[kin]),
            ours_named=count(ours) > 0,
            kin_named=count(kin) > 0,
            ours_count=np.log1p(count(ours).clip(0, 10)),
            kin_count=np.log1p(count(kin).clip(0, 10)),
            others_count=np.log1p(count(others).clip(0, 10)) * (count(ours) == 0),
            others_in_title=(count(others & in_title) > 0) & (count(ours) == 0),
            ours_in_title=count(ours & in_title) > 0,
            kin_in_title=count(kin & in_title) > 0,
        )


def about_a_relative(signs: pd.DataFrame) -> pd.Series:
    """In an abstract that is mostly about a relative, a name needs ours in its own sentence."""
    mostly = (signs["kin_count"] > signs["ours_count"]) & (
        np.expm1(signs["kin_count"]).round() >= SUBJECT
    )
    theirs: pd.Series = mostly & ~signs[["ours_elsewhere", "beside_ours"]].any(axis=1)
    return theirs


def of_a_microbe(signs: pd.DataFrame, written: pd.Series) -> pd.Series:
    """For a mammal's list: a name in the style of yeast's Ulp1 or Neo1p, and no mammal in sight."""
    style = written.str.fullmatch(r"[A-Z][a-z]{2}\d+") & (signs["others_count"] > 0)
    style |= written.str.fullmatch(r"[A-Z][a-z]{2}\d+p")
    theirs: pd.Series = style & ~signs[["ours_named", "kin_named", "ours_elsewhere"]].any(axis=1)
    return theirs
