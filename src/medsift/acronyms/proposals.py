"""Every plausible long form in some texts, with the features that it is scored on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from medsift.acronyms.alignment import align
from medsift.acronyms.candidates import REACH, Candidate, find_candidates
from medsift.acronyms.context import Context
from medsift.acronyms.features import Evidence, Features
from medsift.acronyms.short_forms import letters_of
from medsift.acronyms.windows import read_characters, read_windows
from medsift.arrays import Ints, owners

Definition = tuple[int, str, str]  # The text's number, the short form and the long form.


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
        columns = (column[chosen].tolist() for column in (self.row, self.candidate, self.length))
        for row, candidate, length in zip(*columns, strict=True):
            _, site, short, _, stop = self.candidates[candidate]
            text = self.texts[row]
            yield row, text[site : site + len(short)], text[stop - length : stop]


def propose(texts: Sequence[str]) -> Proposals:
    """Short forms of one length are aligned together, so that every array is a rectangle."""
    per_text = [list(find_candidates(text)) for text in texts]
    candidates = [candidate for found in per_text for candidate in found]
    row = owners(np.array([len(found) for found in per_text], int))
    site = row.astype(np.int64) << 32 | np.array([each.site for each in candidates], int)
    letters = [letters_of(each.short) for each in candidates]
    sizes = np.array([len(each) for each in letters], int)
    context = Context(candidates, [texts[at] for at in row.tolist()])

    names: list[str] = []
    matrices, chosen, lengths = [], [], []
    for size in np.unique(sizes).tolist() or [1]:
        members = np.flatnonzero(sizes == size).tolist()
        phrases = [candidates[at].phrase for at in members]
        window, length, features = _aligned([letters[at] for at in members], phrases, size)
        chosen.append(np.array(members, int)[window])
        lengths.append(length)
        features |= context.features(chosen[-1], features)
        names = list(features)
        matrices.append(np.array(list(features.values()), np.int8))
    candidate = np.concatenate(chosen)
    return Proposals(
        texts,
        candidates,
        names,
        np.hstack(matrices).T,
        row[candidate],
        site[candidate],
        candidate,
        np.concatenate(lengths),
    )


def _aligned(letters: list[str], phrases: list[str], size: int) -> tuple[Ints, Ints, Features]:
    """Each proposal's phrase, its length in characters, and its features."""
    width = min(32 + 18 * size, REACH)
    keys, kinds = read_characters(letters, size)
    windows = read_windows(phrases, width)
    found = align(keys, windows)
    length = width - 1 - windows.pieces.start[found.first] % width
    return found.window, length, Evidence(keys, kinds, windows, found).features()
