"""Finds the acronyms that titles and abstracts define.

Each bracket or glossary entry is read in every way that could be a definition. The short form is
aligned with the words beside it, as in Schwartz and Hearst (2003), but several long forms are
proposed and letters may go unmatched. A linear scorer then takes the best one, or none.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.alignment import align
from medsift.annotation.acronyms.candidates import REACH, Candidates, Layout, find_candidates
from medsift.annotation.acronyms.features import Evidence, Features, context_features
from medsift.annotation.acronyms.short_forms import letters_of
from medsift.annotation.acronyms.windows import read_characters, read_windows
from medsift.core.arrays import Column, Ints, encode, matches, substitute
from medsift.core.bundled import DATA
from medsift.text.transliteration import transliterate

# Offsets count the characters of `title + " " + abstract`, as those of spans do.
SCHEMA = pa.schema(
    {
        "row": pa.int32(),  # The text's number.
        "short": pa.string(),
        "long": pa.string(),  # As written: "heavy and light chains".
        "meaning": pa.string(),  # Without the words of another short form: "heavy chains".
        "fit": pa.int8(),  # A `Fit`.
    }
    | dict.fromkeys(("start", "end", "long_start", "long_end"), pa.int32())
)
BUNDLED = DATA / "acronym_weights.json"
TEXTS_AT_ONCE = 10_000
SCALE = 100  # Weights are log odds times this: whole numbers add up alike in any order.

Weights = Mapping[str, int]

_ODD_SPACE = r"[\s\pZ]{2,}|[^ \PZ]|\t"
_INDEX = r"[-‐‑–](\d+|[α-ω]|alpha|beta|gamma)$"


class Fit(IntEnum):
    """How much of the short form's letters and digits the long form explains."""

    CUT = 0  # Not the last, so it may name something broader: "heme oxygenase (HO3)".
    LOOSE = 1  # The last, but not all: "cryptochrome 1 (OsCRY1)".
    WHOLE = 2


@dataclass(frozen=True)
class Proposals:
    """Every plausible long form of some candidates. The arrays have a value per proposal."""

    texts: Sequence[str]
    candidates: Candidates
    features: Features
    site: Ints  # Equal for the proposals that compete, and numbered from 0.
    candidate: Ints
    length: Ints  # The long form is this many characters, up to the candidate's `stop`.

    def definitions(self, chosen: Ints) -> pa.Table:
        candidates, candidate, length = self.candidates, self.candidate[chosen], self.length[chosen]
        row, start, stop = (
            each[candidate] for each in (candidates.row, candidates.site, candidates.stop)
        )
        end = start + np.array([len(candidates.short[at]) for at in candidate.tolist()], int)
        short, long = cut(self.texts, row, start, end), cut(self.texts, row, stop - length, stop)
        shares = candidates.layout[candidate] == Layout.COORDINATED.value
        own = zip(candidate[shares], length[shares], strict=True)
        phrases = pa.array([candidates.phrase[at][-size:] for at, size in own], pa.string())
        meaning = substitute(pc.replace_with_mask(long, shares, phrases), _ODD_SPACE, " ")
        fit = self._fit()[chosen]
        columns = [row, short, long, _with_index(short, meaning, fit), fit]
        return pa.table([*columns, start, end, stop - length, stop], SCHEMA.names).cast(SCHEMA)

    def _fit(self) -> Ints:
        feature = self.features
        missing = feature["missing capital"] + feature["missing small"] + feature["missing digit"]
        partial = np.where(feature["last letter missing"], Fit.CUT, Fit.LOOSE)
        return np.where(missing, partial, Fit.WHOLE)


def find_definitions(titles: Column, abstracts: Column) -> pa.Table:
    """Each document's distinct pairs of short and long form, as written and in text order."""
    tables = [SCHEMA.empty_table()]
    for first in range(0, len(titles), TEXTS_AT_ONCE):
        texts = join_parts(*(column.slice(first, TEXTS_AT_ONCE) for column in (titles, abstracts)))
        found = definitions_in(texts, _bundled_weights())
        tables.append(found.set_column(0, "row", pc.add(found["row"], np.int32(first))))
    return pa.concat_tables(tables).combine_chunks()


def join_parts(titles: Column, abstracts: Column) -> list[str]:
    """Each title with its abstract. No definition crosses the line break between them."""
    texts: list[str] = pc.binary_join_element_wise(titles, abstracts, "\n").to_pylist()
    return texts


def cut(texts: Sequence[str], row: Ints, start: Ints, end: Ints) -> pa.StringArray:
    """The stretch of text at each place."""
    places = zip(row.tolist(), start.tolist(), end.tolist(), strict=True)
    return pa.array([texts[at][first:last] for at, first, last in places], pa.string())


def definitions_in(texts: Sequence[str], weights: Weights) -> pa.Table:
    """The definitions in text order. One that a text repeats is given where it first stands."""
    proposals = propose(texts)
    found = proposals.definitions(_choose(proposals, weights))
    pairs = pc.binary_join_element_wise(
        found["row"].cast(pa.string()), found["short"], found["long"], "\n"
    )
    return found.take(encode(pairs.combine_chunks())[1])


def propose(texts: Sequence[str]) -> Proposals:
    candidates = find_candidates(texts)
    candidate, length, features = _align_all(candidates)
    features |= context_features(candidates, texts, candidate, features)
    kept = length > np.fromiter(map(len, candidates.short), int)[candidate]
    # "SLE" is not "lupus erythematosus", though "OsPIL1" may be "PIF-like 1".
    kept &= ~(features["first letter missing"] & features["short: all capitals"])
    rows = np.flatnonzero(kept)
    features = {name: values.take(rows) for name, values in features.items()}
    places = candidates.row.astype(np.int64) << 32 | candidates.site
    site = np.unique(places[candidate[rows]], return_inverse=True)[1]
    return Proposals(texts, candidates, features, site, candidate[rows], length[rows])


def _align_all(candidates: Candidates) -> tuple[Ints, Ints, Features]:
    """Each proposal's candidate, length and features.

    Short forms with as many letters are aligned together, so that every array is a rectangle.
    """
    letters = list(map(letters_of, candidates.short))
    sizes = np.array(list(map(len, letters)), int)
    chosen, lengths, groups = [], [], []
    for size in np.unique(sizes).tolist() or [1]:
        members = np.flatnonzero(sizes == size)
        width = min(32 + 18 * size, REACH)
        keys, kinds = read_characters([letters[at] for at in members.tolist()], size)
        windows = read_windows([candidates.phrase[at] for at in members.tolist()], width)
        found = align(keys, windows)
        chosen.append(members[found.window])
        lengths.append(width - 1 - windows.pieces.start[found.first] % width)
        groups.append(Evidence(keys, kinds, windows, found).features())
    features: Features = {
        name: np.concatenate([group[name] for group in groups]) for name in groups[0]
    }
    return np.concatenate(chosen), np.concatenate(lengths), features


def _choose(proposals: Proposals, weights: Weights) -> Ints:
    """At each site, the proposal that is likelier than all others and no definition together."""
    score = np.zeros(len(proposals.site), np.int32)
    for name, values in proposals.features.items():
        score += values * np.int32(weights[name])
    odds = np.exp(score / SCALE)
    rivals = np.bincount(proposals.site, odds)[proposals.site]
    chosen = np.flatnonzero(2 * odds > rivals + 1)
    return chosen[np.argsort(proposals.site[chosen])]


def _with_index(shorts: pa.StringArray, longs: pa.StringArray, fit: Ints) -> pa.StringArray:
    """Adds the "-6" of "interleukin (IL-6)", which does not stand for every interleukin."""
    # Unless a letter is left over, "two" or "II" has explained a 2.
    which = matches(shorts, _INDEX) & ((fit == Fit.CUT.value) | ~matches(shorts, r"\d$"))
    whole = []
    for short, long in zip(
        *(each.filter(which).to_pylist() for each in (shorts, longs)), strict=True
    ):
        stem, index, _ = re.split(_INDEX, short)
        is_there = transliterate(index) in transliterate(long).lower()
        whole.append(long if is_there else long + short.removeprefix(stem))
    return pc.replace_with_mask(longs, which, pa.array(whole, pa.string()))


@cache
def _bundled_weights() -> Weights:
    weights: Weights = json.loads(BUNDLED.read_text(encoding="utf-8"))
    return weights
