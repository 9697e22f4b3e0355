"""Turns the model's probabilities into mentions, and gives each refusal its reason.

A few rules overrule the model. Its training sets often pin a family's name on one member, and
they are too small to show how far a large corpus can be trusted.
"""

import numpy as np
import pandas as pd

from medsift.annotation.genes.context import FAMILY, MATERIAL
from medsift.annotation.genes.evidence import best_other
from medsift.core.arrays import Bools, Floats

LIKELY = 0.5  # The probability that a mention needs.
VERY_LIKELY = 0.75  # That for a name which may be a class's, or a mere description.
CLEAR_LEAD = 0.25  # Over another gene of that name that is likely too.
SUBUNITS = 3  # More genes than this with one protein's name make it a complex's.
OURS = 0.3  # The probability that the gene is the study's species'.

USUAL = 0.4  # The share of the other abstracts with a name that can vouch for it.
# Of the other abstracts with a name, the share that makes it doubtful by using it otherwise;
OPPOSED = 0.3
# and the share of several abstracts that must show a word to be the gene.
SEVERAL, BACKED = 0.7, 0.12


def choose_genes(options: pd.DataFrame, usage: pd.DataFrame, chance: Floats) -> pd.DataFrame:
    """Per use: its likeliest gene, and the first reason to doubt it, or ""."""
    options = options.assign(
        confirmed=usage["corpus_confirmed"].to_numpy(),
        rival_confirmed=usage["corpus_rival_confirmed"].to_numpy(),
        backed=(usage["corpus_confirmed"] + usage["corpus_cued"]).to_numpy(),
        opposed=(usage["corpus_family"] + usage["corpus_redefined"]).to_numpy(),
        weight=usage["weight"].to_numpy(),
    )
    chance = np.where(_is_vouched_for(options), np.maximum(chance, VERY_LIKELY), chance)
    chance = np.where(options["pinned"] + options["database_id"] > 0, 1.0, chance)
    best = options.assign(
        probability=chance, second=best_other(chance, options["use"].to_numpy(), 0)
    )
    best = best.iloc[np.argsort(-chance, kind="stable")].drop_duplicates("use").set_index("use")
    doubts = _doubts(best)
    chosen = best[["gene", "entry", "probability"]].assign(loose=best["loose"] > 0)
    doubt = np.select(list(doubts.values()), list(doubts), "")
    return chosen.assign(doubt=doubt, pinned=best["pinned"] > 0)


def _is_vouched_for(options: pd.DataFrame) -> pd.Series:
    """What holds in any species, though the model has seen too little of it in ours."""
    has = options > 0
    sole = has["symbol"] & ~has["rivals"] & has["no_new_space"] & ~has["loose"]
    code = sole & has["code"] & has["same_letters"] & (has["no_new_hyphen"] | has["identical"])
    called_a_gene = (
        sole & has["ever_cued"] & has["identical"] & has["capitals"] & ~has["has_family"]
    )
    unique = sole & has["identical"] & has["capitals"] & ~has["has_family"] & ~has["two_letters"]
    unique &= ~has[["in_capitals", "word_in_capitals", "as_other", "defined"]].any(axis=1)
    usual = sole & (options["backed"] >= USUAL) & (has["ever_cued"] | ~has["common_word"])
    settled = (options["confirmed"] >= USUAL) & (
        options["confirmed"] > 9 * options["rival_confirmed"]
    )
    doubted = has["defined"] & (options["definition_covered"] < 0.5) & ~has["defined_like_a_gene"]
    doubted |= has["defined_as_other_gene"] | has["names_another"] | has["within_long_form"]
    protein = has["full_name"] & has["own_protein"] & has["seen_right"]
    protein &= ~has["loose"] & ~has["grouped"]
    return (code | protein | unique | called_a_gene | usual | (settled & has["code"])) & ~doubted


def _doubts(best: pd.DataFrame) -> dict[str, pd.Series]:
    has, chance = best > 0, best["probability"]
    unlikely, unsure = chance < LIKELY, chance < VERY_LIKELY
    official = has["symbol"] | has["full_name"]
    vague = ~has["has_digit"] & ~has["specified"]
    confirmed = has["also_code"] | has["also_official"] | has["defined_as_gene"]
    attested = has["mesh_alias"] | (has["own_protein"] & has["seen_right"])

    family = has["protein_class"] & (has["has_relative"] | has["rivals"] | unsure)
    # One protein to MeSH, and a name of several genes: AP-1.
    shared = (
        has["protein"] & (np.exp(best["rivals"]).round() > SUBUNITS) & ~has["letter_and_number"]
    )
    family |= shared & ~official & ~confirmed
    explained = has["bracket_agrees"] & has["also_official"]
    family |= vague & has["has_family"] & ~official & ~attested & ~explained
    family |= vague & has["shortened"] & (has["has_relative"] | ~has["phrase"]) & ~explained
    opposed = (best["opposed"] >= OPPOSED) & (best["opposed"] > best["backed"])
    unbacked = (best["weight"] >= SEVERAL) & (best["backed"] < BACKED)
    plain = (vague | (has["phrase"] & (best["modified"] == 1))) & has["no_capital"] & ~confirmed
    contested = (best["second"] >= LIKELY) & (chance - best["second"] < CLEAR_LEAD)
    contested |= (
        has["rival_also_alias"]
        & has["also_alias"]
        & ~official
        & ~has["defined"]
        & ~has["bracket_agrees"]
    )
    contested |= (best["rival_confirmed"] >= np.maximum(USUAL, 9 * best["confirmed"])) & ~confirmed
    hinted = has["grouped"] | has["called_family"] | (has["has_family"] & has["protein"])
    return {
        FAMILY: family | (unlikely & hinted & ~has["definition_unlike"] & ~has["common_word"]),
        MATERIAL: has["cell_line"] & ~confirmed & ~(official & has["identical"]),
        "the abstract defines it as something else": unlikely & has["definition_unlike"],
        "a common word or a description": (unlikely & has["common_word"])
        | (plain & ~attested & (unsure | unbacked))
        | (plain & ~has["identical"] & unbacked),
        "the corpus mostly uses it for something else": opposed & ~has["code"] & ~confirmed,
        "shared by several genes": (has["crowded"] & ~official)
        | contested
        | (unlikely & (2 * best["second"] > chance)),
        "too little shows that it is the gene": unlikely,
    }


def overlapped(found: pd.DataFrame) -> Bools:
    """Of two mentions that overlap, the one inside the other, or else the less likely one.

    `found` is in text order with the longest first. The names of a list such as PIN1/2 all stay.
    """
    rows = np.flatnonzero((found["refusal"] == "") & ~found["sibling"])
    document = found["row"].to_numpy(np.int64)[rows] << 32
    start, end = (document + found[at].to_numpy()[rows] for at in ("start", "end"))
    # A loose match adds nothing to a name of its own gene inside it: "p53 tumor" to "p53".
    gene, loose = found["gene"].to_numpy()[rows], found["loose"].to_numpy()[rows]
    padded = np.flatnonzero(loose[:-1] & (gene[1:] == gene[:-1]) & (end[1:] <= end[:-1]))
    end[padded] = 0

    outer = end > np.maximum.accumulate(np.append(0, end))[:-1]
    chance = found["probability"].to_numpy()[rows[outer]]
    clash = np.flatnonzero(start[outer][1:] < end[outer][:-1])
    hidden = np.zeros(len(found), bool)
    hidden[rows[~outer]] = True
    hidden[rows[outer][clash + (chance[clash + 1] <= chance[clash])]] = True
    return hidden
