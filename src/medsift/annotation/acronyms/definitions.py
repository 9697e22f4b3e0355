"""Finds the acronyms that titles and abstracts define.

Each bracket or glossary entry is read in every way that could be a definition. A short form that
is just the initials of the words before it needs nothing more. Any other is aligned with the words
beside it, as in Schwartz and Hearst (2003), but several long forms are proposed and letters may go
unmatched. A linear scorer then takes the best one, or none.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.alignment import align
from medsift.annotation.acronyms.candidates import REACH, Candidate, Layout, find_candidates
from medsift.annotation.acronyms.features import Evidence, Features, context_features
from medsift.annotation.acronyms.short_forms import initials_length, letters_of
from medsift.annotation.acronyms.windows import read_characters, read_windows
from medsift.core.arrays import Column, Ints
from medsift.core.bundled import DATA
from medsift.text.transliteration import transliterate

SCHEMA = pa.schema(
    {"row": pa.int32()}
    | dict.fromkeys(("short", "long", "meaning"), pa.string())
    | {"fit": pa.int8()}
    | dict.fromkeys(("start", "end", "long_start", "long_end"), pa.int32())
)
BUNDLED = DATA / "acronym_weights.json"
TEXTS_AT_ONCE = 10_000
SCALE = 100  # Weights are log odds times this: whole numbers add up alike in any order.

Weights = Mapping[str, int]

_INDEX = re.compile(r"[-‐‑–](\d+|[α-ω]|alpha|beta|gamma)$")


class Fit(IntEnum):
    """How much of the short form's letters and digits the long form explains."""

    CUT = 0  # Not the last, so it may name something broader: "heme oxygenase (HO3)".
    LOOSE = 1  # The last, but not all: "cryptochrome 1 (OsCRY1)".
    WHOLE = 2


class Definition(NamedTuple):
    """Offsets count the characters of `title + " " + abstract`, as those of spans do."""

    row: int  # The text's number.
    short: str
    long: str  # As written: "heavy and light chains".
    meaning: str  # Without the words of another short form: "heavy chains".
    fit: int  # A `Fit`.
    start: int  # Of the short form.
    end: int
    long_start: int
    long_end: int


@dataclass(frozen=True)
class Proposals:
    """Every plausible long form of some candidates. The arrays have a value per proposal."""

    texts: Sequence[str]
    candidates: list[Candidate]
    features: Features
    site: Ints  # Equal for the proposals that compete, and numbered from 0.
    candidate: Ints
    length: Ints  # The long form is this many characters, up to the candidate's `stop`.

    def definitions(self, chosen: Ints) -> Iterator[Definition]:
        columns = (column[chosen].tolist() for column in (self.candidate, self.length, self._fit()))
        for candidate, length, fit in zip(*columns, strict=True):
            yield _definition(self.texts, self.candidates[candidate], length, fit)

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
        tables.append(definition_table(definitions_in(texts, _bundled_weights()), first))
    return pa.concat_tables(tables).combine_chunks()


def join_parts(titles: Column, abstracts: Column) -> list[str]:
    """Each title with its abstract. No definition crosses the line break between them."""
    texts: list[str] = pc.binary_join_element_wise(titles, abstracts, "\n").to_pylist()
    return texts


def definition_table(definitions: Iterable[Definition], first_row: int = 0) -> pa.Table:
    rows, *others = list(zip(*definitions, strict=True)) or [()] * len(SCHEMA)
    return pa.table([np.array(rows, np.int32) + first_row, *others], schema=SCHEMA)


def definitions_in(texts: Sequence[str], weights: Weights) -> list[Definition]:
    """The definitions in text order. One that a text repeats is given where it first stands."""
    found, unsettled = [], []
    for candidate in find_candidates(texts):
        _, layout, _, short, phrase, _ = candidate
        if layout is Layout.BRACKETED and (length := initials_length(short, phrase)):
            found.append(_definition(texts, candidate, length, Fit.WHOLE))
        else:
            unsettled.append(candidate)
    found += _choose(propose(texts, unsettled), weights)
    distinct: dict[tuple[object, ...], Definition] = {}
    for each in sorted(found, key=itemgetter(0, 5)):
        distinct.setdefault(each[:3], each)
    return list(distinct.values())


def propose(texts: Sequence[str], candidates: list[Candidate]) -> Proposals:
    candidate, length, features = _align_all(candidates)
    features |= context_features(candidates, texts, candidate, features)
    kept = length > np.array([len(each.short) for each in candidates], int)[candidate]
    # "SLE" is not "lupus erythematosus", though "OsPIL1" may be "PIF-like 1".
    kept &= ~(features["first letter missing"] & features["short: all capitals"])
    rows = np.flatnonzero(kept)
    features = {name: values.take(rows) for name, values in features.items()}
    places = np.array([each.row << 32 | each.site for each in candidates], np.int64)
    site = np.unique(places[candidate[rows]], return_inverse=True)[1]
    return Proposals(texts, candidates, features, site, candidate[rows], length[rows])


def _align_all(candidates: list[Candidate]) -> tuple[Ints, Ints, Features]:
    """Each proposal's candidate, length and features.

    Short forms with as many letters are aligned together, so that every array is a rectangle.
    """
    letters = [letters_of(each.short) for each in candidates]
    sizes = np.array(list(map(len, letters)), int)
    chosen, lengths, groups = [], [], []
    for size in np.unique(sizes).tolist() or [1]:
        members = np.flatnonzero(sizes == size)
        width = min(32 + 18 * size, REACH)
        keys, kinds = read_characters([letters[at] for at in members.tolist()], size)
        windows = read_windows([candidates[at].phrase for at in members.tolist()], width)
        found = align(keys, windows)
        chosen.append(members[found.window])
        lengths.append(width - 1 - windows.pieces.start[found.first] % width)
        groups.append(Evidence(keys, kinds, windows, found).features())
    features: Features = {
        name: np.concatenate([group[name] for group in groups]) for name in groups[0]
    }
    return np.concatenate(chosen), np.concatenate(lengths), features


def _choose(proposals: Proposals, weights: Weights) -> Iterator[Definition]:
    """At each site, the proposal that is likelier than all others and no definition together."""
    score = np.zeros(len(proposals.site), np.int32)
    for name, values in proposals.features.items():
        score += values * np.int32(weights[name])
    odds = np.exp(score / SCALE)
    rivals = np.bincount(proposals.site, odds)[proposals.site]
    return proposals.definitions(np.flatnonzero(2 * odds > rivals + 1))


def _definition(texts: Sequence[str], candidate: Candidate, length: int, fit: int) -> Definition:
    row, layout, start, short, phrase, stop = candidate
    text, end = texts[row], start + len(short)
    long = text[stop - length : stop]
    meaning = " ".join((phrase[-length:] if layout is Layout.COORDINATED else long).split())
    if index := _INDEX.search(short):
        meaning += index[0] if _is_omitted(index[1], meaning, fit) else ""
    return Definition(row, text[start:end], long, meaning, fit, start, end, stop - length, stop)


def _is_omitted(index: str, long: str, fit: int) -> bool:
    """As the 6 is from "interleukin (IL-6)", which does not stand for every interleukin."""
    if fit != Fit.CUT and index.isdecimal():  # "two" and "II" explain a 2.
        return False
    return transliterate(index) not in transliterate(long).lower()


@cache
def _bundled_weights() -> Weights:
    weights: Weights = json.loads(BUNDLED.read_text(encoding="utf-8"))
    return weights
