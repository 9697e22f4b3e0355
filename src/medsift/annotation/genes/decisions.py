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
LIKELY_ELSEWHERE = 0.7  # The same in an unfamiliar species, where the model is too sure.
VERY_LIKELY = 0.75  # That for a name which may be a class's, or a mere description.
SURE = 0.9  # That for a name which many genes have, or have with a number added.
CLEAR_LEAD = 0.25  # Over another gene of that name that is likely too.
SEVERAL_GENES = 3  # A name that more genes have, or have with a number, may be a group's.
OURS = 0.35  # The probability that the gene is the study's species'.

USUAL = 0.4  # The share of the other abstracts with a name that can vouch for it.
# Of the other abstracts with a name, the share that makes it doubtful by using it otherwise;
OPPOSED = 0.3
# and the share of several abstracts that must show a word to be the gene.
SEVERAL, BACKED = 0.7, 0.12


def choose_genes(
    options: pd.DataFrame, usage: pd.DataFrame, chance: Floats, unfamiliar: bool
) -> pd.DataFrame:
    """Per use: its likeliest gene, and the first reason to doubt it, or "".

    An `unfamiliar` species names its genes otherwise than the mammals that the model learned from.
    """
    options = options.assign(
        confirmed=usage["corpus_confirmed"].to_numpy(),
        rival_confirmed=usage["corpus_rival_confirmed"].to_numpy(),
        backed=(usage["corpus_confirmed"] + usage["corpus_cued"]).to_numpy(),
        opposed=(usage["corpus_family"] + usage["corpus_redefined"]).to_numpy(),
        weight=usage["weight"].to_numpy(),
        unfamiliar=unfamiliar,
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
    has = _positive(options)
    sole = has["symbol"] & ~has["rivals"] & has["no_new_space"] & ~has["loose"]
    code = sole & has["code"] & has["same_letters"] & (has["no_new_hyphen"] | has["identical"])
    as_listed = sole & has["identical"] & has["capitals"] & ~has["has_family"]
    other_uses = ["two_letters", "in_capitals", "word_in_capitals", "as_other", "defined"]
    symbol = as_listed & (has["ever_cued"] | ~has[other_uses].any(axis=1))
    protein = has["full_name"] & has["own_protein"] & has["seen_right"] & ~has["loose"]
    usual = sole & (options["backed"] >= USUAL) & (has["ever_cued"] | ~has["common_word"])
    settled = has["code"] & _prevails(options["confirmed"], options["rival_confirmed"])

    doubted = has["defined"] & (options["definition_covered"] < 0.5) & ~has["defined_like_a_gene"]
    doubted |= has[["defined_as_other_gene", "names_another", "within_long_form"]].any(axis=1)
    doubted |= options["grouped"] >= 0.5
    return (code | symbol | protein | usual | settled) & ~doubted


def _positive(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(table.to_numpy(np.float32) > 0, table.index, table.columns)


def _prevails(share: pd.Series, other: pd.Series) -> pd.Series:
    return (share >= USUAL) & (share > 9 * other)


def _doubts(best: pd.DataFrame) -> dict[str, pd.Series]:
    has, chance = _positive(best), best["probability"]
    has = has.assign(
        official=has["symbol"] | has["full_name"],
        vague=~has["has_digit"] & ~has["specified"],
        confirmed=has["also_code"] | has["also_official"] | has["defined_as_gene"],
        attested=has["mesh_alias"] | (has["own_protein"] & has["seen_right"]),
        unbacked=(best["weight"] >= SEVERAL) & (best["backed"] < BACKED),
        unsure=chance < VERY_LIKELY,
    )
    plainly_listed = (
        has["official"] & ~has["rivals"] & (has["code"] | (has["capitals"] & has["phrase"]))
    )
    plainly_listed |= has["official"] & has["defined_as_gene"]
    unlikely = chance < np.where(has["unfamiliar"] & ~plainly_listed, LIKELY_ELSEWHERE, LIKELY)
    unconfirmed = ~has["confirmed"]
    as_listed = has["official"] & has["identical"]
    grouped = has["grouped"] | has["called_family"] | (has["has_family"] & has["protein"])
    grouped &= ~has["definition_unlike"] & ~has["common_word"]
    concept = has["other_concept"] & has["vague"]
    concept &= ~has[["capitals", "official", "protein", "ever_cued", "also_code"]].any(axis=1)
    # GA3 is also a hormone, and PP1 a kind of enzyme.
    short = has["unfamiliar"] & has["two_letters"] & unconfirmed & ~has["ever_cued"]
    short &= (best["weight"] >= SEVERAL) & (best["backed"] < USUAL)
    opposed = (best["opposed"] >= OPPOSED) & (best["opposed"] > best["backed"])
    return {
        "a disease or another concept": concept & ~has["common_word"] & ~has["protein_class"],
        FAMILY: _is_family(best, has) | (unlikely & grouped),
        MATERIAL: has["cell_line"] & unconfirmed & ~as_listed,
        "the abstract defines it as something else": unlikely & has["definition_unlike"],
        "a common word or a description": _is_plain(best, has)
        | ((unlikely | concept) & has["common_word"]),
        "a virus's protein": has["viral"] & unconfirmed & ~has["seen_right"] & ~as_listed,
        "the corpus mostly uses it for something else": opposed & ~has["code"] & unconfirmed,
        "shared by several genes": _is_shared(best, has),
        "too little shows that it is the gene": unlikely | short,
    }


def _is_family(best: pd.DataFrame, has: pd.DataFrame) -> pd.Series:
    # MeSH has it for a class, and the list does not give it to one gene alone: NF-κB, MAPK.
    in_mesh = has["protein_class"] & has[["has_relative", "rivals", "phrase", "unsure"]].any(axis=1)
    one_member = has["has_digit"] & has["mesh_alias"] & ~has["has_family"] & ~has["phrase"]
    in_mesh &= has["unfamiliar"] | ~one_member
    in_mesh &= ~(has["phrase"] & has["listed_alias"] & ~has["has_relative"] & ~has["rivals"])
    # One protein to MeSH, and a name of several genes: AP-1.
    subunits = (np.exp(best["rivals"]).round() > SEVERAL_GENES) & (best["probability"] < SURE)
    subunits &= has["protein"] & ~has["official"] & ~has["letter_and_number"]
    # Other genes have it with a number added: "cryptochrome".
    stem = has["has_family"] & ~has[["official", "attested", "protein"]].any(axis=1)
    stem &= ~has["seen_right"] | has["seen_family"]
    stem |= has["shortened"] & (has["has_relative"] | ~has["phrase"])
    stem &= has["vague"]
    stem |= has["unfamiliar"] & has["has_family"] & has["code"] & ~has["official"]  # SnRK1.
    stem &= ~(has["bracket_agrees"] & has["also_official"])
    # A list may even give the family's name to one member as its symbol: PP2A, bHLH.
    symbol = has[["class_name", "grouped", "called_family", "unbacked"]].any(axis=1)
    symbol |= (np.expm1(best["relatives"]).round() > SEVERAL_GENES) & ~has["also_official"]
    symbol &= has["has_family"] & ~has["seen_right"]
    family: pd.Series = in_mesh | subunits | stem | (symbol & (best["probability"] < SURE))
    return family


def _is_plain(best: pd.DataFrame, has: pd.DataFrame) -> pd.Series:
    """Lists of plants and flies hold names such as "late flowering" and "pepper"."""
    plain = has["vague"] | (has["phrase"] & (best["modified"] == 1))
    plain &= (has["no_capital"] | (has["lower"] & has["unfamiliar"])) & ~has["confirmed"]
    doubtful = ~has["attested"] & (has["unsure"] | has["unbacked"])
    return plain & (doubtful | (~has["identical"] & has["unbacked"]))


def _is_shared(best: pd.DataFrame, has: pd.DataFrame) -> pd.Series:
    chance, second = best["probability"], best["second"]
    close = ((second >= LIKELY) & (chance - second < CLEAR_LEAD)) | (
        (chance < LIKELY) & (2 * second > chance)
    )
    both_named = has["rival_also_alias"] & has["also_alias"]
    both_named &= ~has[["official", "defined", "bracket_agrees"]].any(axis=1)
    outvoted = _prevails(best["rival_confirmed"], best["confirmed"]) & ~has["confirmed"]
    return close | both_named | outvoted | (has["crowded"] & ~has["official"])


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
