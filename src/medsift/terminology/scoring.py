"""`score`: how likely a candidate is to be a term, and how much it matters to this corpus.

The likelihood is the log-odds of a logistic regression on counts and shares, none of which names
a word. Single words and phrases have their own weights, learned by `tools/train_term_scorer.py`.
"""

import json
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, Ints, among, in_one_piece, matches
from medsift.core.bundled import DATA
from medsift.terminology import selection
from medsift.terminology.background import Background
from medsift.terminology.general_words import HEADS, MODIFIERS, SOURCES
from medsift.terminology.occurrences import CONTEXTS
from medsift.text.plurals import singulars

DIGITS = 6
WEIGHTS = DATA / "term_weights.json"

# Gold sets count "cells" and "patients" as terms, and any rare term as much as a central one.
# A vocabulary should open with what is frequent here and specific, so these are set by hand.
PROMINENCE = 0.25
GENERALITY = 0.8
PIECE = 0.5  # Against a term that mostly stands inside a longer name.
# MeSH has most of the ordinary words that matter, so these count against what it lacks.
GENERAL_HEAD, GENERAL_MODIFIER, PLAIN_WORD, CODE, REFUSED = 2.5, 1.2, 1.2, 2.0, 2.0
_LABELS = "type|group|stage|grade|phase|class|level|study|experiment|model|degrees?"

_SHARES = (*CONTEXTS, "alone", "in_name", "reworded")


def score_terms(terms: pa.Table, documents: int, background: Background) -> Floats:
    evidence = gather_evidence(terms, documents, background)
    single = terms["words"].to_numpy() == 1
    own = 1 - evidence["share_in_name"]
    score: Floats = PROMINENCE * np.log(terms["documents"].to_numpy()) + np.log(own) * PIECE
    for name, (phrase_weight, word_weight) in _weights().items():
        score += np.where(single, word_weight, phrase_weight) * evidence[name]
    generality = (1 + evidence["last_common"] + evidence["last_mesh"]) / 2
    score -= GENERALITY * single * generality
    score -= (1 - evidence["in_mesh"]) * _dullness(terms, evidence)
    return score.round(DIGITS)  # As it is written, so that ties are listed alphabetically.


def _dullness(terms: pa.Table, evidence: dict[str, Floats]) -> Floats:
    """How little a term would interest an indexer, if MeSH lacks it."""
    shown = in_one_piece(terms["term"])
    is_word = matches(shown, "^[A-Za-z][a-z-]*$")
    is_code = matches(shown, f"^.{{1,3}}$|^(?i:{_LABELS}) \\w{{1,3}}$")
    is_code |= matches(shown, SOURCES)
    dullness = (
        GENERAL_HEAD * evidence["general_head"] + GENERAL_MODIFIER * evidence["general_modifier"]
    )
    return np.asarray(
        dullness
        + PLAIN_WORD * is_word
        + CODE * is_code
        + REFUSED * (terms["concept"].to_numpy() == selection.REFUSED)
    )


def gather_evidence(terms: pa.Table, documents: int, background: Background) -> dict[str, Floats]:
    """Named columns of evidence, from the merged counts and the MeSH link."""

    def column(name: str) -> Floats:
        return np.asarray(terms[name].to_numpy(), np.float64)

    shown, frequency = in_one_piece(terms["term"]), column("frequency")
    words = pc.split_pattern(shown, " ")
    offsets, distinct = words.offsets.to_numpy(), words.values.dictionary_encode()
    word, profiles = distinct.indices.to_numpy(), background.of_words(distinct.dictionary)
    singular = singulars(pc.utf8_lower(distinct.dictionary))
    evidence = {
        "constant": np.ones(len(terms)),
        "frequency": np.log(frequency),
        "c_value": np.log1p(column("c_value").clip(0)),
        "length": np.log(column("words")),
        "longer_terms": np.log1p(column("longer_terms")),
        "spread": np.sqrt(column("documents") / max(documents, 1)),
        "recurrence": np.log(frequency / column("documents")),
        "whole": np.log1p(column("whole")),
        "never_whole": column("whole") == 0,
        "free": np.log1p(column("whole") + column("qualified")),
        "nested": np.log1p(frequency - column("whole")),
        "specificity": column("specificity"),
        **{f"share_{name}": column(name) / (frequency + 1) for name in _SHARES},
        "in_mesh": terms["concept"].to_numpy() >= 0,
        "symbol": matches(shown, "[A-Za-z].*[A-Z0-9]"),
        "numbered": matches(shown, r" \d+$"),
        "general_head": among(singular, HEADS)[word[offsets[1:] - 1]],
        "general_modifier": among(singular, MODIFIERS)[word[offsets[:-1]]] & (np.diff(offsets) > 1),
        "slash": matches(shown, "/"),
        **_word_evidence("first", profiles, word[offsets[:-1]], "opens"),
        **_word_evidence("last", profiles, word[offsets[1:] - 1], "closes"),
    }
    return {name: np.asarray(values, np.float64) for name, values in evidence.items()}


def _word_evidence(
    place: str, profiles: dict[str, Floats], word: Ints, end: str
) -> dict[str, Floats]:
    """The added constants draw a rare word's shares towards those of a typical technical word."""
    counts = {name: column.take(word) for name, column in profiles.items()}
    return {
        f"{place}_common": np.log1p(counts["documents"] / 20),
        f"{place}_recurrence": np.log((counts["frequency"] + 10) / (counts["documents"] + 5)),
        f"{place}_in_title": (counts["in_title"] + 1) / (counts["documents"] + 8),
        f"{place}_mesh": np.log1p(counts[f"{end}_mesh"]),
        f"{place}_phrases": np.log1p(counts[f"{end}_others"]),
    }


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
