"""Every phrase that fits the part-of-speech pattern, nested ones too."""

from typing import NamedTuple

import numpy as np

from medsift.annotation.terms.roles import CLOSING, Role
from medsift.annotation.terms.runs import Runs
from medsift.core.arrays import Ints, among, any_of, matches, offsets_of
from medsift.text.keys import Hashes
from medsift.text.transliteration import GREEK_LETTERS


class Spans(NamedTuple):
    """Spans of the members of runs, each with the key of the term that it stands for."""

    starts: Ints
    stops: Ints
    key: Hashes


def concatenate(*parts: Spans) -> Spans:
    starts, stops, keys = zip(*parts, strict=True)
    return Spans(np.concatenate(starts), np.concatenate(stops), np.concatenate(keys))


def find_candidates(runs: Runs, max_words: int, variants: bool) -> Spans:
    """In order of start, then of length."""
    whole = ~runs.splits_acronym()
    opens = any_of(runs.role, (Role.ADJECTIVE, Role.NOUN)) & whole[:-1]
    closes = any_of(runs.role, CLOSING) & whole[1:]
    fits = np.zeros((len(opens), max_words), bool)
    words = runs.tokens.words
    is_name = matches(words, r"\pL.|.\pL") & ~among(words, GREEK_LETTERS)
    fits[:, 0] = opens & closes & is_name.take(runs.tokens.word.take(runs.position))
    starts = np.flatnonzero(opens)
    for extra in range(1, max_words):
        starts = starts[runs.linked[starts + extra]]
        fits[starts, extra] = closes[starts + extra]
    starts, extras = np.divmod(np.flatnonzero(fits), max_words)
    stops = starts + extras + 1
    spans = Spans(starts, stops, runs.keys(starts, stops).value)
    if any_of(runs.role, [Role.PREPOSITION]).any():
        return _with_prepositions(runs, spans, variants)
    return spans


def _with_prepositions(runs: Runs, spans: Spans, variants: bool) -> Spans:
    """Allow one preposition, and key "expression of genes" as "gene expression"."""
    prepositions = np.flatnonzero(runs.role == Role.PREPOSITION)
    seen = offsets_of(runs.role == Role.PREPOSITION)
    held = seen[spans.stops] - seen[spans.starts]
    one = np.flatnonzero(held == 1)
    at = prepositions[seen[spans.starts[one]]]
    turn = among(runs.tokens.words, ["of"])[runs.tokens.word[runs.position[at]]] & variants
    one, at = one[turn], at[turn]
    spans.key[one] = (runs.keys(at + 1, spans.stops[one]) + runs.keys(spans.starts[one], at)).value
    return Spans(spans.starts[held <= 1], spans.stops[held <= 1], spans.key[held <= 1])
