"""Every plausible long form in some texts, with the features that it is scored on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from medsift.annotation.acronyms.alignment import align
from medsift.annotation.acronyms.candidates import REACH, Candidate, Layout, find_candidates
from medsift.annotation.acronyms.context import context_features
from medsift.annotation.acronyms.features import Evidence, Features
from medsift.annotation.acronyms.fit import Fit
from medsift.annotation.acronyms.short_forms import letters_of
from medsift.annotation.acronyms.windows import read_characters, read_windows
from medsift.core.arrays import Ints, owners
from medsift.text.transliteration import transliterate

_INDEX = re.compile(r"[-‐‑–](\d+|[α-ω]|alpha|beta|gamma)$")


class Definition(NamedTuple):
    row: int  # The text's number.
    short: str
    long: str  # As written: "heavy and light chains".
    meaning: str  # Without the words of another short form: "heavy chains".
    fit: int  # A `Fit`.


@dataclass(frozen=True)
class Proposals:
    """The arrays have a row per proposal."""

    texts: Sequence[str]
    candidates: list[Candidate]
    names: list[str]  # The columns of `features`.
    features: Ints
    row: Ints  # Its place in `texts`.
    site: Ints  # Equal for the proposals that compete, and rising through the texts.
    candidate: Ints
    length: Ints  # The long form is this many characters, up to the candidate's `stop`.

    def definitions(self, chosen: Ints) -> Iterator[Definition]:
        columns = (self.row, self.candidate, self.length, self._fits())
        rows = zip(*(column[chosen].tolist() for column in columns), strict=True)
        for row, candidate, length, fit in rows:
            layout, site, short, phrase, stop = self.candidates[candidate]
            text = self.texts[row]
            long = text[stop - length : stop]
            meaning = " ".join((phrase[-length:] if layout == Layout.COORDINATED else long).split())
            meaning += _omitted_index(short, meaning, fit)
            yield Definition(row, text[site : site + len(short)], long, meaning, fit)

    def _fits(self) -> Ints:
        feature = dict(zip(self.names, self.features.T, strict=True))
        missing = feature["missing capital"] + feature["missing small"] + feature["missing digit"]
        partial = np.where(feature["last letter missing"], Fit.CUT, Fit.LOOSE)
        return np.where(missing, partial, Fit.WHOLE)


def _omitted_index(short: str, long: str, fit: int) -> str:
    """The "-6" of "interleukin (IL-6)", which does not stand for every interleukin."""
    index = _INDEX.search(short)
    if not index or (fit != Fit.CUT and index[1].isdecimal()):  # "two" and "II" explain a 2.
        return ""
    return "" if transliterate(index[1]) in transliterate(long).lower() else index[0]


def propose(texts: Sequence[str]) -> Proposals:
    per_text = [list(find_candidates(text)) for text in texts]
    candidates = [candidate for found in per_text for candidate in found]
    row = owners(np.array([len(found) for found in per_text], int))
    site = row.astype(np.int64) << 32 | np.array([each.site for each in candidates], int)

    candidate, length, features = _align_all(candidates)
    features |= context_features(
        candidates, [texts[at] for at in row.tolist()], candidate, features
    )
    kept = length > np.array([len(each.short) for each in candidates], int)[candidate]
    # "SLE" is not "lupus erythematosus", though "OsPIL1" may be "PIF-like 1".
    kept &= ~(features["first letter missing"] & features["short: all capitals"])
    matrix = np.array(list(features.values()), np.int8).T[kept]
    candidate, length = candidate[kept], length[kept]
    names = list(features)
    return Proposals(
        texts, candidates, names, matrix, row[candidate], site[candidate], candidate, length
    )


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
