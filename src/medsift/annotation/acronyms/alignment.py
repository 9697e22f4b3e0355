"""Aligns many short forms with their phrases at once."""

from dataclasses import dataclass

import numpy as np

from medsift.annotation.acronyms.windows import Windows
from medsift.core.arrays import Ints, offsets_of

# These only propose alignments; the fitted weights choose among them. Arrays follow `Piece`.
INITIAL_GAIN = np.array([12, 10, 9, 7, 6, 5])  # For a letter matched at a piece's start.
INNER_GAIN = 4  # For a letter matched anywhere else.
PIECE_COST = np.array([4, 2, 1, 1, 6, 0])  # For each piece in the long form.
INNER_START_COST = 2  # For a long form that starts inside a word.
PROPOSALS = 4
MARGIN = 7  # How far a proposal may fall behind its window's best.
_BYTE = 255  # Neither a window's width nor a short form's whole gain passes this.


@dataclass(frozen=True)
class Alignments:
    """A row per proposed long form, which runs from its first piece to the end of its window."""

    window: Ints
    first: Ints  # Its first piece.
    column: Ints  # Per letter of the short form: where it matched, or 0 for nowhere.
    shortfall: Ints  # How far its score is behind the best of its window.


def align(letters: Ints, windows: Windows) -> Alignments:
    """The few best starts in each window, each with its best alignment."""
    pieces = windows.pieces
    gain: Ints = np.full(windows.key.shape, INNER_GAIN, np.uint16)
    gain.put(pieces.start, INITIAL_GAIN[pieces.kind])
    best, choices = _best_gains(letters, windows, gain)

    costs = offsets_of(PIECE_COST[pieces.kind])
    score = best.take(pieces.start) - (costs[pieces.stop] - costs[:-1])
    score -= INNER_START_COST * ~pieces.opens_word
    first, shortfall = _best_starts(score * pieces.may_start, pieces.window)
    window, start = np.divmod(pieces.start[first], gain.shape[1])
    return Alignments(window, first, _trace(choices, window, start), shortfall)


def _best_gains(letters: Ints, windows: Windows, gain: Ints) -> tuple[Ints, list[Ints]]:
    """A weighted longest common subsequence, from every column at once.

    Letters are taken last to first. `best` is the most that the letters so far can gain from each
    column onwards, and a letter's choice is the column where it then matches.
    """
    # Each window is a column here, so that every step runs along a contiguous row.
    key, symbol, gain = (
        np.ascontiguousarray(each.T) for each in (windows.key, windows.symbol, gain)
    )
    best = np.zeros((len(gain) + 1, gain.shape[1]), gain.dtype)
    leftness = _BYTE - np.arange(len(gain), dtype=np.uint16)[:, None]
    choices = []
    for letter in np.ascontiguousarray(letters.T[::-1]):
        # With the place in the low byte, one running maximum gives the gain and its place.
        packed = ((best[1:] + gain) << 8 | leftness) * ((key == letter) | (symbol == letter))
        for step in 1 << np.arange((len(packed) - 1).bit_length()):
            packed[:-step] = np.maximum(packed[:-step], packed[step:])
        taken = packed >> 8
        choices.append((~packed.astype(np.uint8) * ((taken >= best[:-1]) & (taken > 0))).T)
        np.maximum(best[:-1], taken, out=best[:-1])
    return best[:-1].T, choices[::-1]


def _best_starts(score: Ints, window: Ints) -> tuple[Ints, Ints]:
    top = np.zeros(window.max(initial=0) + 1, score.dtype)
    np.maximum.at(top, window, score)
    shortfall = top[window] - score
    close = np.flatnonzero((score > 0) & (shortfall <= MARGIN))
    ranked = close[np.lexsort((-close, shortfall[close], window[close]))]
    rank = np.arange(len(close)) - np.searchsorted(window[close], window[close])
    chosen = ranked[rank < PROPOSALS]
    return chosen, shortfall[chosen]


def _trace(choices: list[Ints], window: Ints, start: Ints) -> Ints:
    columns = []
    for choice in choices:
        columns.append(choice[window, start].astype(np.intp))
        start = np.maximum(start, columns[-1] + 1)
    return np.column_stack(columns)
